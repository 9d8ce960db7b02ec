//! From a text's directives to the arguments that its program must pass.

use std::collections::BTreeMap;

use super::format::Format;

/// How a directive says which argument it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot<'a> {
    Next,
    /// That of the directive before it, as in Java's `%<s`.
    Same,
    Number(usize),
    Name(&'a str),
}

pub(super) struct Directive<'a> {
    pub written: &'a str,
    /// Each argument that it takes, with its type. `%%` takes none, and `%*d` two.
    pub takes: Vec<(Slot<'a>, String)>,
}

impl<'a> Directive<'a> {
    pub fn text(written: &'a str) -> Self {
        Self { written, takes: Vec::new() }
    }

    pub fn of(written: &'a str, slot: Slot<'a>, value_type: &str) -> Self {
        Self { written, takes: vec![(slot, value_type.into())] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key<'a> {
    Number(usize),
    Name(&'a str),
}

#[derive(Clone, Debug)]
pub struct Argument<'a> {
    /// It is empty where any type will do.
    pub value_type: String,
    /// The directives that take it, of which there is at least one.
    pub written: Vec<&'a str>,
    /// Whether they say which argument they take, and so may come in any order.
    pub is_explicit: bool,
}

#[derive(Default)]
pub struct Parsed<'a> {
    pub arguments: BTreeMap<Key<'a>, Argument<'a>>,
    /// The stretches that apostrophes quote, with those apostrophes.
    pub quotations: Vec<&'a str>,
}

#[derive(Debug)]
pub struct Fault<'a> {
    pub message: String,
    /// The part of the text that it is about.
    pub part: &'a str,
}

impl<'a> Fault<'a> {
    /// For a `text` that starts with a mark, and with no directive.
    pub(super) fn unreadable(format: Format, text: &'a str) -> Self {
        let end = if text.starts_with('{') {
            text.find('}').map_or(1, |at| at + 1)
        } else {
            text.find(char::is_whitespace).unwrap_or(text.len())
        };
        let escaped = match format {
            Format::Java | Format::Icu => format!("'{}'", &text[..1]),
            _ => text[..1].repeat(2),
        };
        let (part, name) = (&text[..end], format.name());
        let message = match part {
            "%" | "{" | "}" => format!("A lone {part} breaks the format; write {escaped}"),
            _ => format!("{part:.40} is not valid in {name}-format"),
        };
        Self { message, part }
    }
}

/// Gives each directive its argument, unless they do not go together.
pub(super) fn resolved(
    format: Format,
    directives: Vec<Directive<'_>>,
) -> Result<BTreeMap<Key<'_>, Argument<'_>>, Fault<'_>> {
    let may_mix = matches!(format, Format::JavaPrintf | Format::Php | Format::Icu);
    let mut next = usize::from(format != Format::PythonBrace);
    let (mut arguments, mut last) = (BTreeMap::<Key, Argument>::new(), None::<(Key, &str, bool)>);
    for Directive { written, takes } in directives {
        let fault = |message: String| Fault { message, part: written };
        for (slot, value_type) in takes {
            let key = match slot {
                Slot::Next => {
                    next += 1;
                    Key::Number(next - 1)
                }
                Slot::Same => last.ok_or_else(|| Fault::unreadable(format, written))?.0,
                Slot::Number(number) => Key::Number(number),
                Slot::Name(name) => Key::Name(name),
            };
            let is_explicit = slot != Slot::Next;
            // Python's braces take names beside either kind of position.
            if format != Format::PythonBrace || matches!(key, Key::Number(_)) {
                if let Some((_, earlier, _)) = last.filter(|it| !may_mix && it.2 != is_explicit) {
                    let rule = "either all variables say which they are, or none does";
                    return Err(fault(format!(
                        "{written:.40} cannot stand with {earlier:.40}: {rule}"
                    )));
                }
                last = Some((key, written, is_explicit));
            }
            let new = || Argument { value_type: String::new(), written: Vec::new(), is_explicit };
            let argument = arguments.entry(key).or_insert_with(new);
            if argument.value_type.is_empty() {
                argument.value_type = value_type;
            } else if !value_type.is_empty()
                && value_type != argument.value_type
                && format != Format::Icu
            {
                let earlier = argument.written[0];
                return Err(fault(format!(
                    "{earlier:.40} and {written:.40} give one variable two types"
                )));
            }
            argument.written.push(written);
        }
    }
    check_gaps(format, &arguments).map(|()| arguments)
}

/// C finds an argument by the types of those before it. KDE lets a plural form skip its count.
fn check_gaps<'a>(
    format: Format,
    arguments: &BTreeMap<Key, Argument<'a>>,
) -> Result<(), Fault<'a>> {
    let allowed = match format {
        Format::C | Format::ObjectiveC => 0,
        Format::Kde => 1,
        _ => return Ok(()),
    };
    let is_late = |&(place, (key, _)): &(usize, (&Key, _))| *key > Key::Number(place + allowed);
    match (1..).zip(arguments).find(is_late) {
        Some((_, (_, Argument { written, .. }))) => Err(Fault {
            message: format!("{:.40} cannot be used without the variables before it", written[0]),
            part: written[0],
        }),
        None => Ok(()),
    }
}
