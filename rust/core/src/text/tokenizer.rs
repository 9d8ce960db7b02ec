//! The text options, and the two forms of a text that follow from them.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::script::{beyond_ascii, is_invisible};
use super::split::{self, Boundaries};
use super::subwords::Scheme;
use super::words::is_space;
use super::{clean, placeholders};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
/// Text with no character from this one on is composed already.
const FIRST_ACCENT: char = '\u{300}';

impl Tokenizer {
    /// Whether any text is already its own clean form and its own keys.
    #[inline]
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// One that cleans a text in the same way, and does no more work on it.
    pub fn without_splitting(self) -> Self {
        Self { tokenize: Boundaries::Whitespace, lowercase: false, protect: false, ..self }
    }

    /// Whether the nth word is still the decoder's nth token.
    pub fn keeps_positions(&self) -> bool {
        Self { lowercase: false, factors: false, ..*self }.is_plain()
    }

    /// How the pieces of a list's texts are joined, unless that is decided for each.
    pub fn scheme<'a>(&self, texts: impl Iterator<Item = &'a str> + Clone) -> Option<Scheme> {
        self.subwords.then(|| Scheme::of(texts))
    }

    /// Drops factors, joins subwords and undoes escapes, as far as each is asked for.
    pub fn clean<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.clean_as(text, None)
    }

    pub fn clean_as<'a>(&self, text: &'a str, scheme: Option<Scheme>) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        if self.factors {
            text = clean::drop_factors(&text).into();
        }
        if self.subwords {
            text = scheme.unwrap_or_else(|| Scheme::of([&*text].into_iter())).join(&text).into();
        }
        if self.unescape {
            text = clean::unescape(&text).into();
        }
        text
    }

    /// Where the words of a clean text lie, in bytes.
    pub fn spans(&self, clean: &str) -> Vec<Range<usize>> {
        let whole = match (self.protect, self.tokenize) {
            (true, _) => placeholders::find(clean),
            (false, Boundaries::Unicode) => placeholders::unknown_words(clean),
            (false, Boundaries::Whitespace) => Vec::new(),
        };
        split::spans(clean, self.tokenize, whole)
    }

    /// Whether the words are simply what lies between white space.
    pub fn splits_at_spaces(&self) -> bool {
        self.tokenize == Boundaries::Whitespace && !self.protect
    }

    /// The words of a clean text as they are compared.
    pub fn keys<'a>(&self, clean: &'a str) -> Cow<'a, str> {
        match (self.splits_at_spaces(), self.lowercase) {
            (true, true) => clean.to_lowercase().into(),
            (true, false) => clean.into(),
            (false, _) => self.keys_at(clean, &self.spans(clean)).into(),
        }
    }

    /// As `keys`, for a text whose `spans` have been found already.
    pub fn keys_at(&self, clean: &str, spans: &[Range<usize>]) -> String {
        let mut keys = String::with_capacity(clean.len() + spans.len());
        for span in spans {
            match &clean[span.clone()] {
                word if word.bytes().all(|it| it > b' ') => keys.push_str(word),
                word => {
                    keys.extend(word.chars().map(|c| if is_space(c) { INNER_SPACE } else { c }))
                }
            }
            keys.push(' ');
        }
        keys.pop();
        if self.tokenize == Boundaries::Unicode && !keys.is_ascii() {
            if beyond_ascii(&keys).any(is_invisible) {
                keys.retain(|c| !is_invisible(c));
            }
            // Raw text from two tools may spell an accent in two ways.
            if beyond_ascii(&keys).any(|c| c >= FIRST_ACCENT) && !is_nfc(&keys) {
                keys = keys.nfc().collect();
            }
        }
        if self.lowercase { keys.to_lowercase() } else { keys }
    }
}
