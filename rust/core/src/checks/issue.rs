//! What a check finds.

use std::ops::Range;

use serde::Serialize;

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

/// A message, and the bytes of the translation that it is about.
pub(super) struct Found(pub String, pub Option<Range<usize>>);

impl Found {
    pub fn issue(self, kind: &'static str, text: &str) -> Issue {
        let characters = |byte: usize| text[..byte].chars().count();
        let (start, end) = self.1.map(|it| (characters(it.start), characters(it.end))).unzip();
        Issue { kind, message: self.0, start, end, source_start: None, source_end: None }
    }
}

/// Some of a user's text, short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}
