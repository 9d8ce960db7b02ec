//! The parts of a message.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The program puts a value in its place.
    Argument,
    Tag,
    /// It must be copied as it is, as an address must.
    Literal,
    /// A `%` that starts nothing, in a message that goes through `printf`.
    StrayPercent,
}

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub kind: Kind,
    /// Its name or position, in a form that is the same however it is written.
    pub name: String,
    /// The type of its value, where the syntax gives one.
    pub value_type: String,
    pub written: &'a str,
}

impl<'a> Variable<'a> {
    pub(super) fn argument(name: &str, value_type: &str, written: &'a str) -> Self {
        Self { kind: Kind::Argument, name: name.into(), value_type: value_type.into(), written }
    }

    pub(super) fn literal(written: &'a str) -> Self {
        Self { kind: Kind::Literal, ..Self::argument(written, "", written) }
    }

    /// Its attributes may be translated, but for where it leads, which counts as its type.
    pub(super) fn tag(written: &'a str) -> Self {
        let name =
            written[1..].split([' ', '\n', '>']).next().unwrap_or_default().trim_end_matches('/');
        let address = [" href=", " src="].iter().find_map(|it| written.split_once(it));
        let address = address.and_then(|(_, rest)| {
            rest.split(['"', '\'', ' ', '>', '\\']).find(|it| !it.is_empty())
        });
        // The variables in an address are compared by themselves.
        let address = address.filter(|it| !it.contains(['%', '{'])).unwrap_or_default();
        Self { kind: Kind::Tag, ..Self::argument(&name.to_lowercase(), address, written) }
    }
}

/// Forms of which the program picks one, by a count or by another value.
#[derive(Clone, Debug)]
pub struct Choice<'a> {
    pub variable: Variable<'a>,
    pub is_plural: bool,
    /// Each with its selector.
    pub forms: Vec<(&'a str, Message<'a>)>,
}

#[derive(Clone, Debug, Default)]
pub struct Message<'a> {
    /// Those outside any choice.
    pub variables: Vec<Variable<'a>>,
    pub choices: Vec<Choice<'a>>,
    /// The text to translate, in order.
    pub prose: Vec<&'a str>,
}

impl<'a> Message<'a> {
    /// Itself, and each form of each choice at any depth.
    pub fn all_forms(&self) -> Vec<&Self> {
        let forms = self.choices.iter().flat_map(|choice| &choice.forms);
        [self].into_iter().chain(forms.flat_map(|(_, form)| form.all_forms())).collect()
    }

    pub fn all_variables(&self) -> impl Iterator<Item = &Variable<'a>> {
        self.all_forms().into_iter().flat_map(|form| &form.variables)
    }

    pub fn all_choices(&self) -> impl Iterator<Item = &Choice<'a>> {
        self.all_forms().into_iter().flat_map(|form| &form.choices)
    }
}
