//! What a check finds.

use std::ops::Range;

use serde::Serialize;

use crate::text::range_in;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Issue {
    pub kind: &'static str,
    pub message: String,
    /// In characters of the translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<usize>,
    /// In characters of the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_start: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_end: Option<usize>,
}

impl std::fmt::Display for Issue {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(to, "{}: {}", self.kind, self.message)
    }
}

/// An issue as a check gives it, before it has its kind.
pub(super) struct Found {
    pub message: String,
    /// The bytes of the translation that it is about.
    place: Option<Range<usize>>,
}

impl Found {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }

    /// For a variable or a tag of the translation's `text` that should not be there.
    pub fn extra(text: &str, written: &str) -> Self {
        Self::new(format!("The translation has an extra {written:.80}")).at(text, written)
    }

    /// For a variable or a tag that the translation lacks. `has` is such as "The source has".
    pub fn lacking(has: &str, written: &str) -> Self {
        Self::new(format!("{has} {written:.80}; the translation lacks it, or has broken it"))
    }

    /// Places it at a `part` of the translation's `text`. The part must be a slice of that very string.
    pub fn at(self, text: &str, part: &str) -> Self {
        Self { place: Some(range_in(text, part)), ..self }
    }

    pub fn issue(self, kind: &'static str, text: &str) -> Issue {
        let characters = |byte: usize| text[..byte].chars().count();
        let (start, end) = self.place.map(|it| (characters(it.start), characters(it.end))).unzip();
        Issue { kind, message: self.message, start, end, source_start: None, source_end: None }
    }
}

/// A text from the start of the first of some of its words to the end of the last.
pub(super) fn stretch<'a>(text: &'a str, words: &[&str]) -> &'a str {
    let ends = words.first().zip(words.last());
    ends.map_or(&text[..0], |(first, last)| {
        &text[range_in(text, first).start..range_in(text, last).end]
    })
}

/// Some of a user's text, short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    /// With the words around it, a message then fits on one line of a terminal.
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}
