//! Finds the boundaries of words.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};
use unicode_segmentation::UnicodeSegmentation;

use super::words::{range_in, words};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Boundaries {
    #[default]
    Whitespace,
    Unicode,
}

/// Every branch starts and ends with an ASCII byte, so a match never cuts a character.
static PROTECTED: LazyLock<Regex> = LazyLock::new(|| {
    let branches = [
        r"</?[A-Za-z0-9][\w:.-]*(\s[^<>]*)?/?>",
        r"&#?\w+;",
        r"\{\{[^{}]*\}\}",
        r"[$%]?\{[^{}\s]*\}",
        r"%(\d+\$|\(\w+\))?[-+0#]?\d*(\.\d+)?l{0,2}([sdifuxXeEgc]\b|@)",
    ];
    RegexBuilder::new(&branches.join("|")).unicode(false).build().expect("a valid pattern")
});

pub(super) fn spans(text: &str, boundaries: Boundaries, protect: bool) -> Vec<Range<usize>> {
    let mut spans = Vec::with_capacity(text.len() / 4);
    let mut done = 0;
    if protect {
        for found in PROTECTED.find_iter(text.as_bytes()) {
            split(text, done..found.start(), boundaries, &mut spans);
            spans.push(found.range());
            done = found.end();
        }
    }
    split(text, done..text.len(), boundaries, &mut spans);
    spans
}

fn split(text: &str, stretch: Range<usize>, boundaries: Boundaries, spans: &mut Vec<Range<usize>>) {
    for word in words(&text[stretch]) {
        // Most words need none of Unicode's rules, which are slow.
        if boundaries == Boundaries::Whitespace || word.bytes().all(|b| b.is_ascii_alphanumeric()) {
            spans.push(range_in(text, word));
        } else {
            let parts = word.split_word_bounds().filter(|part| !part.trim().is_empty());
            spans.extend(parts.map(|part| range_in(text, part)));
        }
    }
}
