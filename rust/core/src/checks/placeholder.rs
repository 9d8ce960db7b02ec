//! A variable, tag or address of the source is lost, added or changed, so that a program would fail.

use super::check::{Check, Needs};
use super::format_rules;
use super::issue::Found;
use super::segment::{DECIDING_SHARE, Segment};
use crate::analysis::message::{Choice, Kind, Message, Variable};
use crate::analysis::{Text, spelt_out};
use crate::format_strings::Format;
use crate::language::Language;

pub(super) const CHECK: Check = Check {
    kind: "placeholder",
    finds: "A variable differs in name, position or type, or a tag or address is lost, added or out of order. Each plural form counts by itself",
    example: ["%1$s has %2$d files.", "%2$s hat %1$d Dateien."],
    needs: Needs::SourceOrOthers,
    find_broken: |_| None,
    find,
};

/// More issues than this in one segment tell a reader nothing new.
const MOST_SHOWN: usize = 5;
const PLURAL_SELECTORS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];
/// HTML's tags that need no closing one.
const LONE_TAGS: [&str; 6] = ["br", "hr", "img", "p", "li", "wbr"];

/// What two texts are compared by.
struct Comparison<'a, 'b> {
    language: Option<Language>,
    /// The names of the tags that either text closes.
    closed: Vec<&'b str>,
    lost: Vec<&'b Variable<'a>>,
    added: Vec<&'b Variable<'a>>,
}

fn is_same(one: &Variable, other: &Variable) -> bool {
    let is_untyped =
        one.kind == Kind::Argument && (one.value_type.is_empty() || other.value_type.is_empty());
    one.kind == other.kind
        && one.name == other.name
        && (one.value_type == other.value_type || is_untyped)
}

fn all_variables<'a, 'b>(text: &'b Text<'a>) -> impl Iterator<Item = &'b Variable<'a>> {
    text.forms.iter().flat_map(|(form, _)| form.all_variables())
}

/// Those that are shown whatever the count is, or for the counts that no other form takes.
fn required<'a, 'b>(message: &'b Message<'a>) -> Vec<&'b Variable<'a>> {
    let defaults = message.choices.iter().filter_map(|choice| {
        choice.forms.iter().find(|(selector, _)| *selector == "other").or(choice.forms.last())
    });
    message.variables.iter().chain(defaults.flat_map(|(_, form)| required(form))).collect()
}

impl<'a, 'b> Comparison<'a, 'b> {
    /// Words in angle brackets, such as `<No title>`, are text.
    fn counts(&self, variable: &Variable) -> bool {
        let Variable { kind, name, written, .. } = variable;
        *kind != Kind::Tag
            || name.starts_with(|c: char| c == '/' || c.is_ascii_digit())
            || written.contains('=')
            || written.ends_with("/>")
            || LONE_TAGS.contains(&&**name)
            || self.closed.contains(&&**name)
    }

    /// Whether a message shows a variable in each of its forms that needs it.
    fn always_has(&self, message: &Message, variable: &Variable, source: &Message) -> bool {
        let in_each_form = |choice: &Choice| {
            let theirs = source.all_choices().find(|it| it.variable.name == choice.variable.name);
            choice.forms.iter().all(|(selector, form)| {
                let is_for_one = selector.starts_with(|c: char| c == '=' || c.is_ascii_digit())
                    || Language::is_for_one_count(self.language, selector);
                let is_count = choice.variable.name == variable.name;
                let twin = theirs.and_then(|it| it.forms.iter().find(|(own, _)| own == selector));
                let twin_lacks_it = twin
                    .is_some_and(|(_, twin)| !twin.all_variables().any(|it| is_same(it, variable)));
                let may_lack = if is_count && choice.is_plural {
                    is_for_one
                } else {
                    twin_lacks_it && *selector != "other"
                };
                may_lack || self.always_has(form, variable, source)
            })
        };
        let in_any_form = |choice: &&Choice| {
            choice
                .forms
                .iter()
                .any(|(_, form)| form.all_variables().any(|it| is_same(it, variable)))
        };
        message.variables.iter().any(|it| is_same(it, variable))
            || message.choices.iter().filter(in_any_form).any(in_each_form)
    }

    /// Adds what one form of the translation lacks. It may leave out its count if it `spells` that.
    fn add_lost(&mut self, own: &'b Message<'a>, source: &'b Message<'a>, mut spells: bool) {
        let (required, mut seen) = (required(source), Vec::<&Variable>::new());
        for variable in required.iter().copied().filter(|it| it.kind != Kind::StrayPercent) {
            // A tag comes in pairs, so its number counts. A variable may be named once or often.
            let earlier = seen.iter().filter(|it| is_same(it, variable)).count();
            let is_plain_tag =
                variable.kind == Kind::Tag && own.choices.is_empty() && source.choices.is_empty();
            let is_there = match is_plain_tag {
                true => own.variables.iter().filter(|it| is_same(it, variable)).count() > earlier,
                false => earlier > 0 || self.always_has(own, variable, source),
            };
            seen.push(variable);
            let is_count = variable.kind == Kind::Argument
                && !["s", "@"].contains(&variable.value_type.as_str())
                || required.len() == 1;
            if is_there || !self.counts(variable) {
                continue;
            }
            let is_spelt_out =
                is_count && variable.kind == Kind::Argument && std::mem::take(&mut spells);
            if !is_spelt_out && !self.lost.iter().any(|it| std::ptr::eq(*it, variable)) {
                self.lost.push(variable);
            }
        }
    }

    fn add_extras(&mut self, own: &'b Text<'a>, source: &'b Text<'a>) {
        let selectors = |text: &'b Text<'a>| {
            text.forms.iter().flat_map(|(form, _)| form.all_choices()).map(|it| &it.variable)
        };
        let known: Vec<_> = all_variables(source).chain(selectors(source)).collect();
        let is_simple = |text: &Text| text.forms.len() == 1 && text.message().choices.is_empty();
        let mut seen = Vec::<&Variable>::new();
        for variable in all_variables(own).chain(selectors(own)) {
            let earlier = seen.iter().filter(|it| is_same(it, variable)).count();
            let allowed = known.iter().filter(|it| is_same(it, variable)).count();
            seen.push(variable);
            let is_extra = if variable.kind == Kind::Tag && is_simple(own) && is_simple(source) {
                earlier >= allowed
            } else {
                allowed + earlier == 0
            };
            // A colon before a word is only a variable where the source has that one.
            if is_extra && self.counts(variable) && !variable.name.starts_with(':') {
                self.added.push(variable);
            }
        }
    }
}

/// The first closing tag that does not close the last one opened.
fn misplaced_tag<'a>(text: &Text<'a>) -> Option<&'a str> {
    let tags = text
        .message()
        .variables
        .iter()
        .filter(|it| it.kind == Kind::Tag && !it.written.ends_with("/>"));
    let is_closed = |name: &str| tags.clone().any(|it| it.name.strip_prefix('/') == Some(name));
    let mut open = Vec::new();
    for tag in tags.clone() {
        match tag.name.strip_prefix('/') {
            Some(name) if open.pop() != Some(name) => return Some(tag.written),
            None if is_closed(&tag.name) => open.push(&*tag.name),
            _ => {}
        }
    }
    None
}

/// A form that the program would never pick, or a lack of one that it needs.
fn bad_selector(own: &Text, source: &Text) -> Option<Found> {
    own.message().all_choices().find_map(|choice| {
        let theirs =
            source.message().all_choices().find(|it| it.variable.name == choice.variable.name);
        let has = |choice: &Choice, wanted: &str| {
            choice.forms.iter().any(|(selector, _)| *selector == wanted)
        };
        let is_valid = |selector: &str| match choice.is_plural {
            true => {
                PLURAL_SELECTORS.contains(&selector)
                    || selector.starts_with(|c: char| c == '=' || c.is_ascii_digit())
            }
            false => theirs.is_none() || selector == "other",
        };
        let mut selectors = choice.forms.iter().map(|(selector, _)| *selector);
        if let Some(selector) =
            selectors.find(|it| !is_valid(it) && !theirs.is_some_and(|theirs| has(theirs, it)))
        {
            return Some(
                Found::new(format!(
                    "“{selector:.40}” selects no form; such keywords are not translated"
                ))
                .at(own.text, selector),
            );
        }
        // A translator may make plural forms of a source that has none.
        let has_named_forms = || PLURAL_SELECTORS.iter().any(|it| has(choice, it));
        let needs_default = theirs.map_or_else(has_named_forms, |it| has(it, "other"));
        let lacks_default = needs_default && !has(choice, "other");
        lacks_default.then(|| {
            Found::new("A choice lacks its form “other”").at(own.text, choice.variable.written)
        })
    })
}

fn find(segment: &Segment) -> Vec<Found> {
    let (pair, general) = (segment.pool.pair(), by_general_rules(segment));
    // These have read an ICU message too, and say more exactly what is wrong with it.
    if pair.context.syntax.formats.has(Format::Icu) && !general.is_empty() {
        return general;
    }
    format_rules::find(pair).into_iter().take(MOST_SHOWN).chain(general).collect()
}

/// Compares tags and addresses, and the variables of a message whose format is not named.
fn by_general_rules(segment: &Segment) -> Vec<Found> {
    let (Some(source), own) = (segment.counterpart(), segment.own) else { return Vec::new() };
    let is_bare = |text: &Text| {
        text.forms.iter().all(|(form, _)| form.variables.is_empty() && form.choices.is_empty())
    };
    if is_bare(own) && is_bare(source) {
        return Vec::new();
    }
    let closing = all_variables(own).chain(all_variables(source)).filter(|it| it.kind == Kind::Tag);
    let closed = closing.filter_map(|it| it.name.strip_prefix('/')).collect();
    let mut comparison =
        Comparison { language: own.language, closed, lost: Vec::new(), added: Vec::new() };
    let plural = segment.pool.context.metadata.spells_count;
    for (place, (form, is_for_one)) in own.forms.iter().enumerate() {
        let is_last = place + 1 == own.forms.len();
        let twin = if is_last {
            None
        } else {
            source.forms.get(place).filter(|_| place + 1 < source.forms.len())
        };
        // Without a word for it, a count that the source's first form shows has been lost.
        let may_have_word = || {
            place > 0
                || !own.data().knows_small_numbers()
                || spelt_out(&Text::of(&form.prose.concat(), Default::default(), own.language))
                    .contains(&1.into())
        };
        let spells = *is_for_one
            || plural == Some(true) && may_have_word()
            || !is_last
                && Language::is_for_one_count(own.language, &place.to_string())
                && may_have_word();
        comparison.add_lost(form, twin.map_or(source.message(), |(twin, _)| twin), spells);
    }
    comparison.add_extras(own, source);
    let Comparison { mut lost, mut added, .. } = comparison;
    // A plural form may show the count that the source's singular says in a word.
    if plural.is_some() && lost.is_empty() && added.len() == 1 && added[0].kind == Kind::Argument {
        added.clear();
    }
    // An address may be glued to the words around it, and code may get other quotation marks.
    lost.retain(|it| it.kind != Kind::Literal || !own.text.contains(it.written.trim_matches('`')));
    let may_be_variable = |it: &Variable| {
        it.written.starts_with(['$', '{']) && !segment.pool.context.syntax.has_own_variables()
    };
    added.retain(|it| {
        it.kind != Kind::Literal
            || !source.text.contains(it.written) && (!lost.is_empty() || may_be_variable(it))
    });
    if segment.source.is_none() {
        let share = |variable: &Variable| {
            segment.share(|other| all_variables(other).any(|it| is_same(it, variable)))
        };
        lost.retain(|variable| share(variable) >= Some(DECIDING_SHARE));
        added.retain(|variable| share(variable) < Some(DECIDING_SHARE));
    }
    let has = segment.counterpart_has();
    let differences = (0..added.len().max(lost.len()).min(MOST_SHOWN)).map(|at| match (lost.get(at), added.get(at)) {
        (None, Some(ours)) if ours.kind == Kind::StrayPercent => Found::new("A lone % breaks the format; write %%").at(own.text, ours.written),
        (Some(theirs), Some(ours)) if theirs.name == ours.name && ours.kind == Kind::Argument && !ours.written.contains(['$', '(', '{']) => {
            let message = format!("{has} {:.80} where the translation has {:.80}; to move them, number them as in %2$s", theirs.written, ours.written);
            Found::new(message).at(own.text, ours.written)
        }
        (Some(theirs), Some(ours)) => Found::new(format!("{has} {:.80}; the translation has {:.80}", theirs.written, ours.written)).at(own.text, ours.written),
        (None, Some(ours)) => Found::extra(own.text, ours.written),
        _ => Found::lacking(has, lost[at].written),
    });
    let mut found: Vec<_> = differences.chain(bad_selector(own, source)).collect();
    if let Some(tag) =
        misplaced_tag(own).filter(|_| found.is_empty() && misplaced_tag(source).is_none())
    {
        found.push(
            Found::new(format!("{tag:.80} is out of place: it does not close the tag before it"))
                .at(own.text, tag),
        );
    }
    found
}
