//! A batch of lists, laid out as Arrow would: flat columns of sentences, hypotheses and tokens.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use super::annotations::{self, Links, Phrase};
use super::details::{Details, fits};
use super::json;
use super::options::Settings;
use super::pair_evidence::{MemoryScores, PairEvidence};
use super::passages::{Passage, Passages, Span, Tokens};
use super::profile::CorpusProfile;
use super::rows::Rows;
use super::sentence::{Hypothesis, Sentence};
use super::vectors::{Encoded, Vectors};
use super::warnings::Warnings;
use crate::error::{Error, Result, refuse};
use crate::text::{Tokenizer, WordLogprobs, word_logprobs, words};

#[derive(Debug)]
pub struct Batch {
    pub(crate) passages: Passages,
    pub sentences: Vec<Sentence>,
    /// All the lists, one after another.
    pub(crate) hypotheses: Vec<Hypothesis>,
    /// All the sentences' references, one after another.
    pub(super) references: Vec<Passage>,
    pub details: Details,
    pub settings: Settings,
    pub warnings: Warnings,
    pub rows: Rows,
    pub vectors: OnceLock<Arc<Vectors>>,
    /// What the opening of its corpus shows.
    pub profile: OnceLock<CorpusProfile>,
    /// For each sentence that has a source, once a memory or a pair model has read them.
    pub pairs: OnceLock<Vec<Option<PairEvidence>>>,
    /// Translations with a suggestion taken. Kept here, they can be read beside the rest of their pools.
    pub(crate) drafts: TextArena,
}

/// Texts that live as long as their batch. Each call that has some adds a link to a chain.
#[derive(Debug, Default)]
pub(crate) struct TextArena(OnceLock<(Vec<String>, Box<TextArena>)>);

impl TextArena {
    pub fn keep(&self, texts: Vec<String>) -> &[String] {
        let (mut link, mut texts) = (self, Some(texts));
        loop {
            let (kept, next) =
                link.0.get_or_init(|| (texts.take().unwrap_or_default(), Box::default()));
            if texts.is_none() {
                return kept;
            }
            link = next;
        }
    }
}

impl Batch {
    pub fn new(settings: Settings) -> Self {
        let (sentences, hypotheses, details, warnings, vectors, profile, pairs, drafts) =
            Default::default();
        Self {
            passages: Passages::new(settings.isa),
            sentences,
            hypotheses,
            references: Vec::new(),
            details,
            settings,
            warnings,
            rows: Rows::default(),
            vectors,
            profile,
            pairs,
            drafts,
        }
    }

    /// A copy of its lists and texts, which no sentence refers to yet.
    pub(super) fn without_sentences(&self) -> Self {
        Self {
            passages: self.passages.clone(),
            hypotheses: self.hypotheses.clone(),
            references: self.references.clone(),
            details: self.details.clone(),
            vectors: self.vectors.clone(),
            profile: self.profile.clone(),
            ..Self::new(self.settings)
        }
    }

    /// A copy for a model that splits words in another way. Its `tokenizer` must clean texts as
    /// this batch's does, since they are not cleaned again.
    pub fn split_by(&self, tokenizer: Tokenizer) -> Result<Self> {
        let mut copy = self.without_sentences();
        copy.sentences.clone_from(&self.sentences);
        copy.rows.faults.clone_from(&self.rows.faults);
        copy.settings.tokenizer = tokenizer;
        copy.passages.split_again(&copy.settings)?;
        Ok(copy)
    }

    /// Makes room for this many more sentences, hypotheses and bytes of text.
    pub fn reserve(&mut self, sentences: usize, hypotheses: usize, bytes: usize) {
        self.passages.buffer.reserve(bytes);
        self.sentences.reserve(sentences);
        self.hypotheses.reserve(hypotheses);
        self.passages.reserve(hypotheses);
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

    pub fn references(&self, sentence: &Sentence) -> &[Passage] {
        &self.references[sentence.references.start as usize..sentence.references.end as usize]
    }

    /// A sentence must get all its references before the next one gets any.
    pub(super) fn add_reference(&mut self, sentence: &mut Sentence, text: &str) -> Result<()> {
        let passage = self.append_passage(text)?;
        let next = self.references.len() as u32;
        if sentence.references.is_empty() {
            sentence.references = next..next;
        }
        assert_eq!(sentence.references.end, next, "a sentence's references lie together");
        self.references.push(passage);
        sentence.references.end += 1;
        Ok(())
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

    /// The judged text, with its file's own tags.
    pub fn original_text(&self, sentence: &Sentence) -> &str {
        let native = self.translation(sentence).and_then(|it| self.native_text(it));
        native.unwrap_or(self.text(self.judged(sentence)))
    }

    /// The source as it came, with its file's own tags.
    pub fn original_source(&self, sentence: &Sentence) -> &str {
        self.get(sentence.extras().native_source.or(sentence.raw_source).unwrap_or_default())
    }

    /// The fields of a sentence's record, if it had some that are not ours and the job keeps them.
    pub(crate) fn given_fields(&self, sentence: &Sentence) -> Map<String, Value> {
        let parsed =
            sentence.extras().whole.and_then(|it| json::object(self.get(it), &self.settings).ok());
        parsed.unwrap_or_default()
    }

    /// The decoder's own pieces of a hypothesis, if it gave them.
    pub fn pieces(&self, hypothesis: &Hypothesis) -> impl ExactSizeIterator<Item = &str> {
        self.details.tokens.get(hypothesis.row).iter().map(|token| self.get(*token))
    }

    /// Whether work on it may take long enough for someone to press Ctrl-C.
    ///
    /// Aligning takes longer for more bytes of hypotheses, and for a longer translation.
    pub fn is_long(&self) -> bool {
        const QUICK_BYTES: usize = 4 << 20;
        const USUAL_TRANSLATION: usize = 1 << 10;
        let ids = self.passages.ids.as_ref().map_or(0, |ids| ids.count);
        let bytes = self.sentences.iter().map(|sentence| match self.judged(sentence) {
            passage @ Passage::Ids(_) => size_of::<u32>() * self.passages.count_words(passage),
            passage => self.text(passage).len(),
        });
        let longest = bytes.fold(USUAL_TRANSLATION, usize::max);
        self.passages.buffer.len() + size_of::<u32>() * ids
            > QUICK_BYTES * USUAL_TRANSLATION / longest
    }

    #[inline]
    pub fn get(&self, span: Span) -> &str {
        self.passages.get(span)
    }

    /// A passage's text, as users get it back. Ids are written in digits.
    #[inline]
    pub fn text(&self, passage: Passage) -> &str {
        self.passages.text(passage)
    }

    /// A passage's words as they are compared, with white space between them.
    #[inline]
    pub fn keys(&self, passage: Passage) -> &str {
        self.passages.keys(passage)
    }

    /// The tokens of all hypotheses and translations. Text is numbered when this is first called.
    #[inline]
    pub fn tokens(&self) -> Tokens<'_> {
        self.passages.tokens()
    }

    /// A passage's words, as they are compared.
    #[inline]
    pub fn words(&self, passage: Passage) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.passages.words(passage)
    }

    /// The one of a passage's `words` at this position.
    #[inline]
    pub fn word(&self, passage: Passage, position: usize) -> &str {
        self.passages.word(passage, position)
    }

    /// For each word of a passage, whether the `other` has it too.
    pub fn shared_words(&self, passage: Passage, other: Passage) -> Vec<bool> {
        // A source is text, so it has no tokens in common with hypotheses that are ids.
        if self.passages.ids.is_some() {
            let theirs: foldhash::HashSet<_> = self.words(other).collect();
            return self.words(passage).map(|word| theirs.contains(word)).collect();
        }
        let (ours, theirs) = (self.tokens().of(passage), self.tokens().of(other));
        ours.iter().map(|token| theirs.contains(token)).collect()
    }

    #[inline]
    pub fn has_words(&self, passage: Passage) -> bool {
        !self.passages.is_empty(passage)
    }

    /// What the memory says of the sentence at this place, if there is one and the sentence has a source.
    pub fn memory_scores(&self, place: usize) -> Option<&MemoryScores> {
        self.pair_evidence(place)?.memory_scores.as_ref()
    }

    pub fn pair_evidence(&self, place: usize) -> Option<&PairEvidence> {
        self.pairs.get()?.get(place)?.as_ref()
    }

    /// Its vectors, if it has been encoded and has any piece.
    pub fn encoded(&self, passage: Passage) -> Option<&Encoded> {
        let found = self.vectors.get()?.by_text.get(self.text(passage))?;
        (!found.pieces.is_empty()).then_some(found)
    }

    /// Where the words lie in a passage's text, in bytes.
    pub fn spans(&self, passage: Passage) -> Cow<'_, [Range<usize>]> {
        self.passages.spans(passage)
    }

    /// The words as the text has them, before any change of case.
    pub fn written_words(&self, passage: Passage) -> impl Iterator<Item = &str> {
        let (text, spans) = (self.text(passage), self.spans(passage));
        (0..spans.len()).map(move |position| &text[spans[position].clone()])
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
        // A translation that is given as plain text may be one of the list's own.
        let is_twin = |it: &&Hypothesis| {
            it.passage == judged.passage || self.text(it.passage) == self.text(judged.passage)
        };
        let twin = self.list(sentence).iter().find(is_twin);
        let (scored, logprobs) = [Some(judged), twin]
            .into_iter()
            .flatten()
            .map(|hypothesis| (hypothesis, self.token_logprobs(hypothesis)))
            .find(|(_, logprobs)| !logprobs.is_empty())?;
        let pieces: Vec<_> = match self.pieces(scored).len() {
            0 => words(self.text(judged.passage)).collect(),
            _ => self.pieces(scored).collect(),
        };
        let scored_pieces = pieces.iter().copied().zip(logprobs.iter().copied());
        fits(&logprobs, pieces.len())
            .then(|| word_logprobs(self.written_words(judged.passage), scored_pieces))
    }

    pub(super) fn add_word_feature(&self, sentence: &mut Sentence, values: Vec<f64>) -> Result<()> {
        let words = self.passages.count_words(self.judged(sentence));
        if values.len() != words {
            refuse!("a word feature has {} values for {words} words", values.len());
        }
        if !values.iter().all(|&value| (value as f32).is_finite()) {
            refuse!("a word feature has a value that is not a finite number");
        }
        sentence.extras_mut().word_features.push(values);
        Ok(())
    }

    pub(super) fn set_source(&mut self, sentence: &mut Sentence, text: &str) -> Result<()> {
        let raw = self.append(text);
        (sentence.source, sentence.raw_source) = (Some(self.tokenized(raw)?), Some(raw));
        Ok(())
    }

    /// Whether any hypothesis differs from the text that is judged.
    pub fn has_rival(&self, sentence: &Sentence) -> bool {
        let (tokens, judged) = (self.tokens(), self.judged(sentence));
        self.list(sentence).iter().any(|it| tokens.of(it.passage) != tokens.of(judged))
    }

    /// Whether the list has fewer than two different hypotheses.
    pub fn lacks_evidence(&self, sentence: &Sentence) -> bool {
        let (list, tokens) = (self.list(sentence), self.tokens());
        list.windows(2).all(|pair| tokens.of(pair[0].passage) == tokens.of(pair[1].passage))
    }

    #[inline]
    pub(crate) fn append(&mut self, text: &str) -> Span {
        self.passages.append(text)
    }

    /// Makes a hypothesis of a text. `finish` tokenizes it, with the rest of its list.
    #[inline]
    pub(super) fn append_hypothesis(&mut self, text: &str) -> Hypothesis {
        let span = self.append(text);
        Hypothesis::of(self.passages.add(span))
    }

    pub(super) fn append_passage(&mut self, text: &str) -> Result<Passage> {
        let span = self.append(text);
        self.tokenized(span)
    }

    /// Makes a passage of text that is already in the buffer.
    fn tokenized(&mut self, raw: Span) -> Result<Passage> {
        let passage = self.passages.add(raw);
        self.passages.tokenize(passage, None, &self.settings).map(|()| passage)
    }
}

#[test]
fn long_sentences_make_a_batch_long_sooner_than_short_ones() {
    let batch = |hypotheses: usize, words: usize| {
        let texts = vec!["ab ".repeat(words); hypotheses];
        Batch::of_json(&[&serde_json::json!({ "hypotheses": texts }).to_string()])
    };
    assert!(!batch(2000, 50).is_long());
    assert!(batch(20, 5000).is_long());
}
