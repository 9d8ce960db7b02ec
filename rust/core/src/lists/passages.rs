//! The hypotheses, sources and references of a batch, as flat columns of tokens and offsets.
//!
//! A passage comes either as text or as a decoder's ids. Each form is made from the other only if
//! something asks for it: text is split and numbered once, and ids are written in digits.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use either::Either;

use super::ids::Ids;
use super::options::Settings;
use crate::error::Result;
use crate::simd::Isa;
use crate::text::{Numbered, Scheme, Texts, range_in, trim, words};

/// Some bytes of a batch's buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl From<Range<usize>> for Span {
    #[inline(always)]
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// One sentence's words: a row of a batch's texts, or of its ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    Text(u32),
    Ids(u32),
}

impl Passage {
    pub const EMPTY: Self = Self::Text(0);
}

impl Default for Passage {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// A text in both of the tokenizer's forms. Often they are the same bytes.
#[derive(Clone, Copy, Debug, Default)]
struct Forms {
    text: Span,
    keys: Span,
}

/// The tokens of a batch's hypotheses and translations. Equal words have equal tokens.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub values: &'a [u32],
    rows: &'a [Range<usize>],
    are_ids: bool,
    /// A power of two that is above every token.
    pub bound: usize,
}

impl<'a> Tokens<'a> {
    /// Where a passage lies among the `values`.
    #[inline(always)]
    pub fn range(&self, passage: Passage) -> Range<usize> {
        match (passage, self.are_ids) {
            (Passage::Text(row), false) | (Passage::Ids(row), true) => {
                self.rows[row as usize].clone()
            }
            (Passage::EMPTY, _) => 0..0,
            _ => unreachable!("ids that are compared with text are written as text first"),
        }
    }

    #[inline(always)]
    pub fn of(&self, passage: Passage) -> &'a [u32] {
        &self.values[self.range(passage)]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Passages {
    /// All of a batch's text, with that of its other fields.
    pub buffer: String,
    texts: Vec<Forms>,
    /// Where the words lie in their texts, for a tokenizer that has rules to find them by.
    word_spans: Vec<Range<usize>>,
    /// Where each text's words lie among those.
    word_rows: Vec<Range<usize>>,
    numbered: OnceLock<Numbered>,
    pub ids: Option<Ids>,
    isa: Isa,
}

impl Drop for Passages {
    fn drop(&mut self) {
        super::buffer_pool::give(std::mem::take(&mut self.buffer).into_bytes());
    }
}

impl Passages {
    pub fn new(isa: Isa) -> Self {
        Self {
            buffer: String::new(),
            texts: vec![Forms::default()],
            word_spans: Vec::new(),
            word_rows: Vec::new(),
            numbered: OnceLock::new(),
            ids: None,
            isa,
        }
    }

    pub fn reserve(&mut self, texts: usize) {
        self.texts.reserve(texts);
    }

    #[inline]
    pub fn get(&self, span: Span) -> &str {
        &self.buffer[span.start..span.end]
    }

    #[inline]
    pub fn append(&mut self, text: &str) -> Span {
        let start = self.buffer.len();
        self.buffer.push_str(text);
        Span { start, end: self.buffer.len() }
    }

    /// Makes a passage of text that is in the buffer. It still has to be tokenized.
    #[inline(always)]
    pub fn add(&mut self, text: Span) -> Passage {
        self.forget_numbers();
        self.texts.push(Forms { text, keys: text });
        Passage::Text(self.texts.len() as u32 - 1)
    }

    /// As `add` for each of some `texts`. Gives the first one's row, which the others follow.
    #[inline]
    pub fn add_all(&mut self, texts: impl Iterator<Item = Span>) -> u32 {
        self.forget_numbers();
        let first = self.texts.len() as u32;
        self.texts.extend(texts.map(|text| Forms { text, keys: text }));
        first
    }

    /// Gives a passage of text another text, before it is tokenized.
    pub fn replace(&mut self, passage: Passage, text: Span) {
        if let Passage::Text(row @ 1..) = passage {
            self.forget_numbers();
            self.texts[row as usize] = Forms { text, keys: text };
        }
    }

    #[inline(always)]
    fn forget_numbers(&mut self) {
        if self.numbered.get().is_some() {
            self.numbered.take();
        }
    }

    /// Cleans a passage's text, with subwords joined by this `scheme`, and finds its words.
    #[inline(always)]
    pub fn tokenize(
        &mut self,
        passage: Passage,
        scheme: Option<Scheme>,
        settings: &Settings,
    ) -> Result<()> {
        if !settings.tokenizer.is_plain() {
            self.clean(passage, scheme, settings);
        }
        self.find_words(passage, settings)
    }

    fn clean(&mut self, passage: Passage, scheme: Option<Scheme>, settings: &Settings) {
        if let Cow::Owned(clean) = settings.tokenizer.clean_as(trim(self.text(passage)), scheme) {
            let clean = self.append(&clean);
            self.replace(passage, clean);
        }
    }

    /// Finds the words of a text that is clean, and refuses one that has too many.
    #[inline(always)]
    pub fn find_words(&mut self, passage: Passage, settings: &Settings) -> Result<()> {
        let Passage::Text(row) = passage else { return Ok(()) };
        if !settings.tokenizer.is_plain() {
            self.write_keys(row as usize, settings);
        }
        self.check_length(passage, settings)
    }

    /// Finds the words of all its texts anew, by other `settings`. The texts stay as they are.
    pub fn split_again(&mut self, settings: &Settings) -> Result<()> {
        self.forget_numbers();
        self.word_spans.clear();
        self.word_rows.clear();
        self.texts.iter_mut().for_each(|forms| forms.keys = forms.text);
        (1..self.texts.len() as u32)
            .try_for_each(|row| self.find_words(Passage::Text(row), settings))
    }

    /// Refuses a text that has too many words. They are counted only if it has that many bytes.
    #[inline(always)]
    pub fn check_length(&self, passage: Passage, settings: &Settings) -> Result<()> {
        let Passage::Text(row) = passage else { return Ok(()) };
        let (keys, limit) = (self.texts[row as usize].keys, &settings.limits.words);
        if keys.end - keys.start > limit.most {
            limit.check(self.count_words(passage))?;
        }
        Ok(())
    }

    fn write_keys(&mut self, row: usize, settings: &Settings) {
        self.forget_numbers();
        let (tokenizer, text) = (settings.tokenizer, self.get(self.texts[row].text));
        let keys = if tokenizer.splits_at_spaces() {
            let Cow::Owned(keys) = tokenizer.keys(text) else { return };
            keys
        } else {
            let spans = tokenizer.spans(text);
            let keys = tokenizer.keys_at(text, &spans);
            self.word_rows.resize(self.word_rows.len().max(row + 1), 0..0);
            self.word_rows[row] = self.word_spans.len()..self.word_spans.len() + spans.len();
            self.word_spans.extend(spans);
            keys
        };
        self.texts[row].keys = self.append(&keys);
    }

    /// Whether any passage but the empty one came as text.
    pub fn has_texts(&self) -> bool {
        self.texts.len() > 1
    }

    #[inline]
    fn ids(&self) -> &Ids {
        self.ids.as_ref().expect("a passage of ids is from a batch that has them")
    }

    #[inline]
    pub fn text(&self, passage: Passage) -> &str {
        match passage {
            Passage::Text(row) => self.get(self.texts[row as usize].text),
            Passage::Ids(row) => self.ids().text(row as usize),
        }
    }

    #[inline]
    pub fn keys(&self, passage: Passage) -> &str {
        match passage {
            Passage::Text(row) => self.get(self.texts[row as usize].keys),
            Passage::Ids(row) => self.ids().text(row as usize),
        }
    }

    /// The number of its words, for a batch that is still being built and so is not yet numbered.
    #[inline(always)]
    pub fn count_words(&self, passage: Passage) -> usize {
        match passage {
            Passage::Text(_) => words(self.keys(passage)).count(),
            Passage::Ids(row) => self.ids().rows[row as usize].len(),
        }
    }

    #[inline]
    pub fn is_empty(&self, passage: Passage) -> bool {
        match passage {
            Passage::Text(_) => trim(self.keys(passage)).is_empty(),
            Passage::Ids(row) => self.ids().rows[row as usize].is_empty(),
        }
    }

    #[inline]
    fn numbered(&self) -> &Numbered {
        self.numbered.get_or_init(|| {
            let keys = self.texts.iter().map(|forms| forms.keys.start..forms.keys.end);
            Numbered::of(&self.buffer, keys, self.isa)
        })
    }

    #[inline]
    pub fn tokens(&self) -> Tokens<'_> {
        if let Some(ids) = &self.ids {
            return Tokens {
                values: ids.values(),
                rows: &ids.rows,
                are_ids: true,
                bound: ids.bound,
            };
        }
        let Numbered { tokens, rows, words } = self.numbered();
        Tokens { values: tokens, rows, are_ids: false, bound: words.len().next_power_of_two() }
    }

    /// The tokens of just `these`, with a row for each. Of its `words`, only the count is of use.
    ///
    /// They are copied if the batch has been numbered. Otherwise `these` are numbered by themselves,
    /// which leaves the rest of their lists unsplit, and lets ids be compared with text.
    pub fn numbered_apart(&self, these: &[Passage]) -> Numbered {
        let Some(all) = self.numbered.get().filter(|_| self.ids.is_none()) else {
            return Texts::from_iter(these.iter().map(|&it| self.keys(it))).numbered(self.isa);
        };
        let (mut apart, tokens) = (Numbered::default(), self.tokens());
        apart.words.clone_from(&all.words);
        for &passage in these {
            let start = apart.tokens.len();
            apart.tokens.extend(tokens.of(passage));
            apart.rows.push(start..apart.tokens.len());
        }
        apart
    }

    /// The word of each token of its texts.
    pub fn distinct_words(&self) -> impl Iterator<Item = &str> {
        self.numbered().words.iter().map(|word| &self.buffer[word.clone()])
    }

    /// Where each word of a passage of text stands among the `distinct_words`.
    #[inline]
    pub fn text_tokens(&self, passage: Passage) -> Option<&[u32]> {
        let Passage::Text(row) = passage else { return None };
        let numbered = self.numbered();
        Some(&numbered.tokens[numbered.rows[row as usize].clone()])
    }

    #[inline]
    pub fn words(&self, passage: Passage) -> impl DoubleEndedIterator<Item = &str> + Clone {
        let Some(tokens) = self.text_tokens(passage) else {
            return Either::Left(words(self.text(passage)));
        };
        let places = &self.numbered().words;
        Either::Right(tokens.iter().map(|&token| &self.buffer[places[token as usize].clone()]))
    }

    /// The word at this position.
    #[inline]
    pub fn word(&self, passage: Passage, position: usize) -> &str {
        let Some(tokens) = self.text_tokens(passage) else {
            return self.words(passage).nth(position).unwrap_or_default();
        };
        &self.buffer[self.numbered().words[tokens[position] as usize].clone()]
    }

    /// Where the words lie in the passage's text, in bytes.
    ///
    /// Places between white space are not stored. Few passages are ever asked for them, and
    /// storing them all would take four times the memory of the tokens.
    pub fn spans(&self, passage: Passage) -> Cow<'_, [Range<usize>]> {
        if let Passage::Text(row) = passage
            && let Some(own) = self.word_rows.get(row as usize)
        {
            return self.word_spans[own.clone()].into();
        }
        let text = self.text(passage);
        let mut spans = Vec::with_capacity(text.len() / 4);
        spans.extend(words(text).map(|word| range_in(text, word)));
        spans.into()
    }
}
