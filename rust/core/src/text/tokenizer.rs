//! The text options, and the two forms of a text that follow from them.

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::clean;
use super::split::{self, Boundaries};
use super::words::is_space;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Tokenizer {
    pub tokenize: Boundaries,
    pub lowercase: bool,
    pub subwords: bool,
    pub unescape: bool,
    pub factors: bool,
    pub protect: bool,
}

/// Stands for white space inside a protected word, such as `<a href="x">`.
const INNER_SPACE: char = '\u{1f}';

impl Tokenizer {
    /// Whether any text is already its own clean form and its own keys.
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the nth word is still the decoder's nth token.
    pub fn keeps_positions(&self) -> bool {
        Self { lowercase: false, factors: false, ..*self }.is_plain()
    }

    /// Drops factors, joins subwords and undoes escapes, as far as each is asked for.
    pub fn clean<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        if self.factors {
            text = clean::drop_factors(&text).into();
        }
        if self.subwords {
            text = clean::join_subwords(&text).into();
        }
        if self.unescape {
            text = clean::unescape(&text).into();
        }
        text
    }

    /// Where the words of a clean text lie, in bytes.
    pub fn spans(&self, clean: &str) -> Vec<Range<usize>> {
        split::spans(clean, self.tokenize, self.protect)
    }

    /// The words of a clean text as they are compared.
    pub fn keys<'a>(&self, clean: &'a str) -> Cow<'a, str> {
        if self.tokenize == Boundaries::Whitespace && !self.protect {
            return if self.lowercase { clean.to_lowercase().into() } else { clean.into() };
        }
        let mut keys = String::with_capacity(2 * clean.len());
        for span in self.spans(clean) {
            keys.extend(clean[span].chars().map(|c| if is_space(c) { INNER_SPACE } else { c }));
            keys.push(' ');
        }
        keys.pop();
        // Raw text from two tools may spell an accent in two ways.
        if self.tokenize == Boundaries::Unicode && !is_nfc(&keys) {
            keys = keys.nfc().collect();
        }
        if self.lowercase { keys.to_lowercase().into() } else { keys.into() }
    }
}
