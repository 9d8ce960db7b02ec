//! From a decoder's text to words.
//!
//! There are two steps. [`Tokenizer::clean`] gives the text that users get back.
//! [`Tokenizer::keys`] rewrites that as the words to compare, with a space between them, so that
//! every kernel needs to split on white space only.

mod clean;
mod pieces;
mod split;

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use clean::join_subwords;
pub use pieces::word_logprobs;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Boundaries {
    #[default]
    Whitespace,
    Unicode,
}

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

/// ASCII white space, with the vertical tab that `char::is_ascii_whitespace` leaves out.
#[inline(always)]
pub fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

#[inline(always)]
pub fn trim(text: &str) -> &str {
    let blank = |byte: &u8| is_space(char::from(*byte));
    let text = &text[text.bytes().take_while(blank).count()..];
    &text[..text.len() - text.bytes().rev().take_while(blank).count()]
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let words = text.as_bytes().split(|&byte| is_space(char::from(byte)));
    // SAFETY: UTF-8 that is cut at ASCII bytes is still UTF-8.
    words.filter(|word| !word.is_empty()).map(|word| unsafe { str::from_utf8_unchecked(word) })
}

/// Where `part`, which is a slice of `whole`, lies in it.
#[inline(always)]
pub(crate) fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}
