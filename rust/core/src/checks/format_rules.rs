//! The part of the `placeholder` check that goes by a named format's own rules, as `msgfmt` does.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use super::issue::Found;
use crate::analysis::Pair;
use crate::format_strings::{Argument, Fault, Format, Key, Parsed};

/// A translation beside the source that its program passes arguments for.
struct Comparison<'a> {
    format: Format,
    text: &'a str,
    ours: Parsed<'a>,
    theirs: Parsed<'a>,
    /// The singular source, if this is a plural form that need not show its count.
    singular: Option<Parsed<'a>>,
}

/// Whether gettext knows this kind of field. It then wants the very same, style and all.
fn is_gettexts_field(field: &str) -> bool {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        let word = "[A-Za-z_][A-Za-z0-9_]*";
        let name = format!(r"(?:{word}|[0-9]+)(?:[.]{word}|\[(?:{word}|[0-9]+)\])*");
        let style = r"(?:[\x00-\x7f]?[<>=^])?[-+ ]?#?[0-9]*(?:[.][0-9]*)?[bcdoxXneEfFgG%]?";
        Regex::new(&format!(r"^\{{{name}(?::(?:\{{{name}\}}|{style}))?\}}$"))
            .expect("a valid pattern")
    });
    FIELD.is_match(field)
}

impl<'a> Comparison<'a> {
    fn changed(&self, theirs: &str, ours: &'a str, advice: &str) -> Found {
        Found::new(format!("The source has {theirs:.80}; the translation has {ours:.80}{advice}"))
            .at(self.text, ours)
    }

    /// The source's arguments that the translation does not show, though it must.
    fn lost(&self) -> Vec<&Argument<'a>> {
        let lost =
            self.theirs.arguments.iter().filter(|it| !self.ours.arguments.contains_key(it.0));
        let mut lost: Vec<_> = lost.collect();
        // `%*d` takes two.
        lost.dedup_by_key(|it| it.1.written[0].as_ptr());
        // These fail if they are given an argument that the text has no place for.
        let needs_all = match self.format {
            Format::Python | Format::Ruby => lost.iter().any(|it| matches!(it.0, Key::Number(_))),
            Format::Kde => lost.len() > 1,
            format => format == Format::Qt,
        };
        if let Some(singular) = self.singular.as_ref().filter(|_| !needs_all) {
            // It may do without what the singular does without, and without one more for the count.
            lost.retain(|it| singular.arguments.contains_key(it.0));
            let is_number = |it: &Argument| {
                ["integer", "float", "number"].iter().any(|end| it.value_type.ends_with(end))
            };
            let may_be_count =
                |it: &Argument| is_number(it) || !self.theirs.arguments.values().any(is_number);
            if let Some(count) = lost.iter().position(|it| may_be_count(it.1)) {
                lost.remove(count);
            }
        }
        lost.into_iter().map(|(_, argument)| argument).collect()
    }

    /// The translation's arguments that the program does not pass.
    fn added(&self) -> Vec<&Argument<'a>> {
        // .NET is passed every argument up to the last that the source shows.
        let last =
            self.theirs.arguments.keys().next_back().filter(|_| self.format == Format::CSharp);
        let is_passed =
            |key: &Key| self.theirs.arguments.contains_key(key) || last.is_some_and(|it| key < it);
        self.ours.arguments.iter().filter(|it| !is_passed(it.0)).map(|it| it.1).collect()
    }

    /// The arguments that the two texts give other types.
    fn retyped(&self) -> impl Iterator<Item = Found> {
        let has_any_type =
            self.singular.is_some() && matches!(self.format, Format::Python | Format::JavaScript);
        self.ours.arguments.iter().filter_map(move |(key, ours)| {
            let theirs = self.theirs.arguments.get(key)?;
            let fits = ours.value_type == theirs.value_type
                || has_any_type && (ours.value_type.is_empty() || theirs.value_type.is_empty());
            let advice = match self.format {
                _ if ours.is_explicit || self.theirs.arguments.len() == 1 => "",
                Format::Python => "; variables with no name cannot be moved",
                _ => "; to move them, number them as in %2$s",
            };
            (!fits).then(|| self.changed(theirs.written[0], ours.written[0], advice))
        })
    }

    /// A directive that gettext refuses for how it is written, though its argument is right.
    fn respelt(&self) -> Option<Found> {
        let is_usual: fn(&str) -> bool = match self.format {
            Format::Qt => |written| written.len() == "%1".len(),
            Format::PythonBrace => is_gettexts_field,
            _ => return None,
        };
        if !self.theirs.arguments.values().flat_map(|it| &it.written).all(|it| is_usual(it)) {
            return None;
        }
        let must_be_same = self.format == Format::PythonBrace && self.singular.is_none();
        self.ours.arguments.iter().find_map(|(key, ours)| {
            let (ours, theirs) = (&ours.written, &self.theirs.arguments.get(key)?.written);
            let [own_kinds, their_kinds] = [ours, theirs].map(HashSet::from_iter);
            let new =
                ours.iter().find(|it| !is_usual(it) || must_be_same && !their_kinds.contains(it));
            let gone = theirs.iter().find(|it| must_be_same && !own_kinds.contains(it));
            new.or(gone)
                .map(|_| self.changed(gone.unwrap_or(&theirs[0]), new.unwrap_or(&ours[0]), ""))
        })
    }

    /// An apostrophe that hides a variable, or in Java one that was meant to show.
    fn misquoted(&self, lost: &[&Argument]) -> Option<Found> {
        let is_idle = |quotation: &&&str| **quotation != "''" && !quotation.contains(['{', '}']);
        let hides = |quotation: &&&str| {
            lost.iter().any(|it| {
                quotation.contains(it.written[0].split([',', '}']).next().unwrap_or_default())
            })
        };
        let (quotation, effect) = match self.ours.quotations.iter().find(hides) {
            Some(quotation) => (quotation, "quotes the variable after it"),
            None if self.theirs.quotations.iter().any(|it| is_idle(&it)) => return None,
            None => (self.ours.quotations.iter().find(is_idle)?, "is not shown"),
        };
        Some(
            Found::new(format!("A single apostrophe {effect}; write '' or ’"))
                .at(self.text, &quotation[..1]),
        )
    }

    fn differences(&self) -> Vec<Found> {
        let (lost, added) = (self.lost(), self.added());
        if let Some(found) = self.misquoted(&lost) {
            return vec![found];
        }
        // ICU's variables are compared with those of any other message, form by form.
        let count = if self.format == Format::Icu { 0 } else { lost.len().max(added.len()) };
        let unmatched = (0..count).map(|at| match (lost.get(at), added.get(at)) {
            (Some(theirs), Some(ours)) => self.changed(theirs.written[0], ours.written[0], ""),
            (None, Some(ours)) => Found::extra(self.text, ours.written[0]),
            _ => Found::lacking("The source has", lost[at].written[0]),
        });
        unmatched.chain(self.retyped()).chain(self.respelt()).collect()
    }
}

/// gettext refuses a line break at an end of only one of the two texts.
fn line_breaks(text: &str, source: &str) -> Option<Found> {
    let ends = [
        ("starts", source.starts_with('\n'), text.starts_with('\n')),
        ("ends", source.ends_with('\n'), text.ends_with('\n')),
    ];
    let (verb, source_has_it, _) = ends.into_iter().find(|(_, theirs, ours)| theirs != ours)?;
    let [one, other] =
        if source_has_it { ["source", "translation"] } else { ["translation", "source"] };
    Some(Found::new(format!("The {one} {verb} with a line break, and the {other} does not")))
}

pub(super) fn find(pair: Pair) -> Vec<Found> {
    let (text, source, context) = (pair.own.text, pair.source_text(), pair.context);
    if text.is_empty() || source.is_empty() {
        return Vec::new();
    }
    // The program passes the same arguments for every count: those of the plural.
    let other = context.other_source.unwrap_or(source);
    let (singular, plural) =
        if context.metadata.is_singular { (source, other) } else { (other, source) };
    let formats = if context.metadata.formats.is_empty() {
        context.syntax.formats
    } else {
        context.metadata.formats
    };
    let mut found =
        Vec::from_iter(context.metadata.is_gettext.then(|| line_breaks(text, source)).flatten());
    for format in formats.iter() {
        let Ok(theirs) = format.parse(plural) else { continue };
        match format.parse(text) {
            Err(Fault { message, part }) => found.push(Found::new(message).at(text, part)),
            Ok(ours) => {
                let is_for_few = context.metadata.spells_count == Some(true);
                let singular = is_for_few.then(|| format.parse(singular).unwrap_or_default());
                found.extend(Comparison { format, text, ours, theirs, singular }.differences());
            }
        }
    }
    found
}
