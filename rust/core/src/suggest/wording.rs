//! A change of words, as a change of the user's text.

use std::ops::Range;

use serde::Serialize;

use super::changes::Change;
use crate::lists::Batch;
use crate::pool::Member;
use crate::text::range_in;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suggestion {
    /// In characters. They are equal where words are only added.
    pub start: usize,
    pub end: usize,
    /// What goes in their place, with any space that it needs.
    pub text: String,
    /// The outputs that have it. One with no name has its place in the list, from 1.
    pub systems: Vec<String>,
    pub message: String,
}

/// The bytes of some words, with the space up to their neighbours. At an end of the text, without it.
fn between(text: &str, spans: &[Range<usize>], words: &Range<usize>) -> Range<usize> {
    let whole = range_in(text, text.trim());
    let start = words.start.checked_sub(1).map_or(whole.start, |before| spans[before].end);
    start..spans.get(words.end).map_or(whole.end, |after| after.start).max(start)
}

/// Where both have space on one side, the translation keeps its own.
fn without_shared_space<'a>(mut old: &'a str, mut new: &'a str) -> (&'a str, &'a str) {
    let [old_end, new_end] = [old, new].map(|text| &text[text.trim_end().len()..]);
    // If one is only a space, it can be shared just once. A line break must stay on its side.
    if old_end == new_end && old_end.contains('\n') {
        (old, new) = (old.trim_end(), new.trim_end());
    }
    if old.starts_with(char::is_whitespace) && new.starts_with(char::is_whitespace) {
        (old, new) = (old.trim_start(), new.trim_start());
    }
    if old.ends_with(char::is_whitespace) && new.ends_with(char::is_whitespace) {
        (old, new) = (old.trim_end(), new.trim_end());
    }
    (old, new)
}

impl Suggestion {
    /// The first of the outputs that make the change gives the spelling.
    pub(super) fn of(batch: &Batch, own: &Member, others: &[&Member], agreed: &[Change]) -> Self {
        let (change, other) = (&agreed[0], others[agreed[0].other]);
        let (text, spans) = (own.text.text, batch.spans(own.output.passage));
        let theirs = between(other.text.text, &batch.spans(other.output.passage), &change.theirs);
        let (old, new) = without_shared_space(
            &text[between(text, &spans, &change.ours)],
            &other.text.text[theirs],
        );
        let last_shared =
            change.ours.start.checked_sub(1).map(|before| &text[spans[before].clone()]);
        let what = match (old.trim(), new.trim(), last_shared) {
            (old, "", _) => format!("lack “{old}”"),
            ("", new, Some(before)) => format!("have “{new}” after “{before}”"),
            ("", new, None) => format!("have “{new}” at the start"),
            (old, new, _) => format!("have “{new}” for “{old}”"),
        };
        let name = |member: &Member| match batch.system(member.output) {
            Some(system) => system.to_owned(),
            None => (member.output.place + 1).to_string(),
        };
        let start = text[..range_in(text, old).start].chars().count();
        Self {
            start,
            end: start + old.chars().count(),
            text: new.to_owned(),
            systems: agreed.iter().map(|change| name(others[change.other])).collect(),
            message: format!("{} of {} others {what}", agreed.len(), others.len()),
        }
    }

    /// The translation, with this suggestion taken.
    pub fn applied_to(&self, text: &str) -> String {
        let byte =
            |characters: usize| text.char_indices().nth(characters).map_or(text.len(), |it| it.0);
        [&text[..byte(self.start)], &self.text, &text[byte(self.end)..]].concat()
    }
}
