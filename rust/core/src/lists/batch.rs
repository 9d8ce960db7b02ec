//! A batch of lists, laid out as Arrow would: one buffer of text, and flat columns that point into it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::annotations::{self, Links, Phrase};
use super::declared::Usual;
use super::details::{Details, fits};
use super::notes::Notes;
use super::options::Settings;
use super::recalled::Recalled;
use super::sentence::{Hypothesis, Passage, Sentence, Span};
use super::vectors::{Encoded, Vectors};
use crate::error::{Error, Result, refuse};
use crate::text::{Scheme, WordLogprobs, trim, word_logprobs, words};

#[derive(Debug)]
pub struct Batch {
    pub(crate) buffer: String,
    pub sentences: Vec<Sentence>,
    /// All the lists, one after another.
    pub(crate) hypotheses: Vec<Hypothesis>,
    pub details: Details,
    pub settings: Settings,
    pub notes: Notes,
    pub vectors: OnceLock<Arc<Vectors>>,
    /// What the opening of its corpus shows.
    pub usual: OnceLock<Usual>,
    /// For each sentence, if there is a memory.
    pub recalled: OnceLock<Vec<Option<Recalled>>>,
    /// Translations with a suggestion taken. Kept here, they can be read beside the rest of their pools.
    pub(crate) drafts: OnceLock<Vec<String>>,
}

impl Drop for Batch {
    fn drop(&mut self) {
        super::spare::give(std::mem::take(&mut self.buffer).into_bytes());
    }
}

impl Batch {
    pub fn new(settings: Settings) -> Self {
        let (buffer, sentences, hypotheses, details, notes, vectors, usual, recalled, drafts) =
            Default::default();
        Self {
            buffer,
            sentences,
            hypotheses,
            details,
            settings,
            notes,
            vectors,
            usual,
            recalled,
            drafts,
        }
    }

    /// A sentence's hypotheses, best first.
    #[inline]
    pub fn list(&self, sentence: &Sentence) -> &[Hypothesis] {
        &self.hypotheses[sentence.list.clone()]
    }

    pub(crate) fn set_list(&mut self, sentence: &mut Sentence, list: &[Hypothesis]) {
        sentence.list = self.hypotheses.len()..self.hypotheses.len() + list.len();
        self.hypotheses.extend(list);
    }

    /// The hypothesis to judge.
    #[inline]
    pub fn translation<'a>(&'a self, sentence: &'a Sentence) -> Option<&'a Hypothesis> {
        sentence.given.as_ref().or(self.list(sentence).get(sentence.member.unwrap_or(0)))
    }

    /// The passage to judge, which is empty where there is no translation.
    #[inline]
    pub fn judged(&self, sentence: &Sentence) -> Passage {
        self.translation(sentence).map(|hypothesis| hypothesis.passage).unwrap_or_default()
    }

    /// The name of the engine that made a hypothesis.
    pub fn system(&self, hypothesis: &Hypothesis) -> Option<&str> {
        self.details.systems.get(hypothesis.row).first().map(|name| self.get(*name))
    }

    pub fn judged_system(&self, sentence: &Sentence) -> Option<&str> {
        self.system(self.translation(sentence)?)
    }

    /// A hypothesis's text with its file's own tags, if it has any.
    pub fn native_text(&self, hypothesis: &Hypothesis) -> Option<&str> {
        self.details.native_texts.get(hypothesis.row).first().map(|text| self.get(*text))
    }

    pub fn tokens(&self, hypothesis: &Hypothesis) -> impl ExactSizeIterator<Item = &str> {
        self.details.tokens.get(hypothesis.row).iter().map(|token| self.get(*token))
    }

    /// All the text. Kernels load whole vectors from it, past the end of a span.
    pub fn buffer(&self) -> &str {
        &self.buffer
    }

    #[inline]
    pub fn get(&self, span: Span) -> &str {
        &self.buffer[span.start..span.end]
    }

    pub fn words(&self, passage: Passage) -> impl DoubleEndedIterator<Item = &str> + Clone {
        words(self.get(passage.keys))
    }

    /// What the memory says of the sentence at this place, if there is one and the sentence has a source.
    pub fn recalled(&self, place: usize) -> Option<&Recalled> {
        self.recalled.get()?.get(place)?.as_ref()
    }

    /// Its vectors, if it has been encoded and has any piece.
    pub fn encoded(&self, passage: Passage) -> Option<&Encoded> {
        let found = self.vectors.get()?.by_text.get(self.get(passage.text))?;
        (!found.pieces.is_empty()).then_some(found)
    }

    /// Where the words lie in a passage's text, in bytes.
    pub fn spans(&self, passage: Passage) -> Vec<Range<usize>> {
        self.settings.tokenizer.spans(self.get(passage.text))
    }

    /// The words as the text has them, before any change of case.
    pub fn written_words(&self, passage: Passage) -> impl Iterator<Item = &str> {
        let text = self.get(passage.text);
        self.spans(passage).into_iter().map(|span| &text[span])
    }

    pub fn source_words(&self, sentence: &Sentence) -> Result<Vec<&str>> {
        let missing =
            || Error::new("the features need the source sentence; give --source").at(sentence.line);
        Ok(self.words(sentence.source.ok_or_else(missing)?).collect())
    }

    pub fn token_logprobs(&self, hypothesis: &Hypothesis) -> Cow<'_, [f64]> {
        match self.details.token_logprobs.get(hypothesis.row) {
            [] => annotations::word_scores(self.get(hypothesis.fields)).into(),
            logprobs => logprobs.into(),
        }
    }

    pub fn feature_field(&self, hypothesis: &Hypothesis) -> &str {
        annotations::features(self.get(hypothesis.fields))
    }

    /// The decoder's word links and phrases, unless the tokenizer has moved the words' boundaries.
    pub fn alignment(&self, hypothesis: &Hypothesis) -> (Option<Links>, Option<Vec<Phrase>>) {
        let fields = self.get(hypothesis.fields);
        match self.settings.tokenizer.keeps_positions() {
            true => (annotations::links(fields), annotations::phrases(fields)),
            false => (None, None),
        }
    }

    /// For each judged word, the sum of its pieces' log-probabilities, if the decoder gave them.
    pub fn word_logprobs(&self, sentence: &Sentence) -> Option<WordLogprobs> {
        let judged = self.translation(sentence)?;
        let text = self.get(judged.passage.text);
        // A translation that is given as plain text may be one of the list's own.
        let twin = self.list(sentence).iter().find(|it| self.get(it.passage.text) == text);
        let (scored, logprobs) = [Some(judged), twin]
            .into_iter()
            .flatten()
            .map(|hypothesis| (hypothesis, self.token_logprobs(hypothesis)))
            .find(|(_, logprobs)| !logprobs.is_empty())?;
        let pieces: Vec<_> = match self.tokens(scored).len() {
            0 => words(text).collect(),
            _ => self.tokens(scored).collect(),
        };
        let scored_pieces = pieces.iter().copied().zip(logprobs.iter().copied());
        fits(&logprobs, pieces.len())
            .then(|| word_logprobs(self.written_words(judged.passage), scored_pieces))
    }

    pub(super) fn add_word_feature(&self, sentence: &mut Sentence, values: Vec<f64>) -> Result<()> {
        let words = self.words(self.judged(sentence)).count();
        if values.len() != words {
            refuse!("a word feature has {} values for {words} words", values.len());
        }
        if !values.iter().all(|&value| (value as f32).is_finite()) {
            refuse!("a word feature has a value that is not a finite number");
        }
        sentence.word_features.push(values);
        Ok(())
    }

    pub(super) fn set_source(&mut self, sentence: &mut Sentence, text: &str) -> Result<()> {
        let raw = self.append(text);
        (sentence.source, sentence.raw_source) = (Some(self.passage(raw, None)?), Some(raw));
        Ok(())
    }

    /// Whether the list has fewer than two different hypotheses.
    pub fn lacks_evidence(&self, sentence: &Sentence) -> bool {
        let ids = |hypothesis: &Hypothesis| self.details.token_ids.get(hypothesis.row);
        let same = |pair: &[Hypothesis]| match sentence.is_unspelt {
            true => ids(&pair[0]) == ids(&pair[1]),
            false => self.words(pair[0].passage).eq(self.words(pair[1].passage)),
        };
        self.list(sentence).windows(2).all(same)
    }

    #[inline]
    pub(crate) fn append(&mut self, text: &str) -> Span {
        let start = self.buffer.len();
        self.buffer.push_str(text);
        Span { start, end: self.buffer.len() }
    }

    pub(super) fn append_passage(&mut self, text: &str) -> Result<Passage> {
        let span = self.append(text);
        self.passage(span, None)
    }

    /// Tokenizes text that is already in the buffer.
    #[inline]
    pub(super) fn passage(&mut self, raw: Span, scheme: Option<Scheme>) -> Result<Passage> {
        let tokenizer = self.settings.tokenizer;
        if !tokenizer.is_plain()
            && let Cow::Owned(clean) = tokenizer.clean_as(trim(self.get(raw)), scheme)
        {
            let text = self.append(&clean);
            return self.keyed(text);
        }
        self.keyed(raw)
    }

    /// Finds the keys of clean text that is already in the buffer.
    #[inline]
    pub(super) fn keyed(&mut self, text: Span) -> Result<Passage> {
        let mut passage = Passage { text, keys: text };
        let tokenizer = self.settings.tokenizer;
        if !tokenizer.is_plain()
            && let Cow::Owned(keys) = tokenizer.keys(self.get(text))
        {
            passage.keys = self.append(&keys);
        }
        let limit = self.settings.limits.words;
        if passage.keys.end - passage.keys.start > limit.most {
            limit.check(self.words(passage).count())?;
        }
        Ok(passage)
    }
}
