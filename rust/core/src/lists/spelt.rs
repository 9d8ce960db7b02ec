//! Lists as a decoder's token ids with a vocabulary: from its arrays, through text, to a batch.

use std::ops::Range;

use super::answer::Answer;
use super::answer_list::AnswerList;
use super::batch::Batch;
use super::ids::BadRow;
use super::options::Settings;
use super::piece::Piece;
use super::record::Record;
use super::vocabulary::Vocabulary;
use crate::error::Result;
use crate::simd::{ROWS_AHEAD, prefetch_row};
use crate::text::Texts;
use crate::text::marks::answer_start;

/// One hypothesis, where a decoder's arrays have it.
pub struct TokenRow<'a, Id> {
    pub ids: &'a [Id],
    /// One for each id.
    pub logprobs: Option<&'a [f64]>,
    pub score: Option<f64>,
    /// Whether it came to its end, if the decoder says.
    pub is_finished: Option<bool>,
    pub source: Option<&'a str>,
}

/// What is kept of a row, beside its text.
struct SpeltRow {
    /// Where its tokens and their log-probabilities lie, if it has those.
    scored: Option<Range<usize>>,
    score: Option<f64>,
    is_finished: Option<bool>,
    has_reasoning: bool,
    ids: u32,
    pads: bool,
}

/// Rows of ids that have been spelt out, as flat columns.
pub struct Spelt<'v> {
    rows: Vec<SpeltRow>,
    texts: Texts,
    /// Ids that are written in digits have none.
    tokens: Option<Vec<&'v str>>,
    logprobs: Vec<Option<f64>>,
    are_joined: bool,
}

/// Where the parts of a row lie.
struct Parts {
    /// It is empty where there is none.
    reasoning: Range<usize>,
    text: Range<usize>,
}

impl Parts {
    /// The `pieces` are those of a row's ids, up to its end token. The `room` is for working in.
    fn of(pieces: &[Option<&Piece>], source: Option<&str>, room: &mut String) -> Self {
        let start = pieces.iter().take_while(|it| it.is_some_and(|it| it.is_opening)).count();
        let has_end = pieces[start..].last().is_some_and(|it| it.is_some_and(|it| it.is_end));
        let end = pieces.len() - usize::from(has_end);
        // A source that has the marks of reasoning makes them text.
        let may_reason = pieces[start..end].iter().flatten().any(|it| it.has_bracket)
            && source.is_none_or(|it| answer_start(it.as_bytes()).is_none());
        let answer = start + if may_reason { reasoning(&pieces[start..end], room) } else { 0 };
        Self { reasoning: start..answer, text: answer..end }
    }
}

fn spelling<'v>(piece: &Option<&'v Piece>) -> &'v str {
    piece.map_or("", |piece| &piece.text)
}

/// How many of the first pieces are reasoning. Its marks may be special tokens, which no text
/// shows. Where a mark ends inside a piece, it is left to be cut from the text.
fn reasoning(pieces: &[Option<&Piece>], spelt: &mut String) -> usize {
    spelt.clear();
    spelt.extend(pieces.iter().map(spelling));
    let Some(start) = answer_start(spelt.as_bytes()) else { return 0 };
    let mut ends = pieces.iter().scan(0, |end, piece| {
        *end += spelling(piece).len();
        Some(*end)
    });
    ends.position(|end| end == start).map_or(0, |last| last + 1)
}

impl<'v> Spelt<'v> {
    /// Makes each row's text, and its tokens if it has their log-probabilities.
    pub fn of<Id: Copy + Into<i64>>(
        rows: &[TokenRow<Id>],
        vocabulary: &'v Vocabulary,
    ) -> std::result::Result<Self, BadRow> {
        let count = rows.iter().map(|row| row.ids.len()).sum();
        let scored = rows.iter().flat_map(|row| row.logprobs).map(<[f64]>::len).sum();
        let mut spelt = Self {
            rows: Vec::with_capacity(rows.len()),
            texts: Texts::default(),
            tokens: vocabulary.has_pieces().then(|| Vec::with_capacity(scored)),
            logprobs: Vec::with_capacity(scored),
            are_joined: !vocabulary.has_tokenizer(),
        };
        let mut speller = vocabulary.speller(rows.len(), count);
        let (mut pieces, mut room) = (Vec::new(), String::new());
        for (at, row) in rows.iter().enumerate() {
            if let Some(later) = rows.get(at + ROWS_AHEAD) {
                prefetch_row(later.ids);
                prefetch_row(later.logprobs.unwrap_or_default());
            }
            vocabulary.look_up(row.ids, &mut pieces).map_err(|error| BadRow { row: at, error })?;
            let parts = Parts::of(&pieces, row.source, &mut room);
            speller.add(&row.ids[parts.text.clone()], &pieces[parts.text.clone()]);
            spelt.add(row, &pieces, parts);
        }
        spelt.texts = speller.finish().map_err(|error| BadRow { row: 0, error })?;
        Ok(spelt)
    }

    fn add<Id>(&mut self, row: &TokenRow<Id>, pieces: &[Option<&'v Piece>], parts: Parts) {
        let (first, mut score) = (self.logprobs.len(), row.score);
        if let Some(logprobs) = row.logprobs {
            // The end token is scored too.
            let scored = parts.text.start..pieces.len();
            self.logprobs.extend(logprobs[scored.clone()].iter().copied().map(Some));
            if let Some(tokens) = &mut self.tokens {
                tokens.extend(pieces[scored].iter().map(spelling));
            }
            let reasoning: f64 = logprobs[parts.reasoning.clone()].iter().sum();
            if reasoning.is_finite() {
                score = score.map(|score| score - reasoning);
            }
        }
        self.rows.push(SpeltRow {
            scored: row.logprobs.map(|_| first..self.logprobs.len()),
            score,
            is_finished: row.is_finished,
            has_reasoning: !parts.reasoning.is_empty(),
            ids: parts.text.len() as u32,
            pads: row.ids.is_empty() && row.score == Some(f64::NEG_INFINITY),
        });
    }

    pub fn answers(&self) -> impl ExactSizeIterator<Item = Answer<'_, &str>> {
        (0..self.rows.len()).map(|at| self.answer(at))
    }

    fn answer(&self, at: usize) -> Answer<'_, &str> {
        let (row, text) = (&self.rows[at], &self.texts[at]);
        let text = if row.has_reasoning { text.trim_start() } else { text };
        let is_finished =
            if row.has_reasoning && text.is_empty() { Some(false) } else { row.is_finished };
        Answer {
            text,
            score: row.score.map(Some),
            tokens: self.tokens.as_ref().zip(row.scored.clone()).map(|(all, own)| &all[own]),
            token_logprobs: row.scored.clone().map(|own| &self.logprobs[own]),
            finish_reason: is_finished.map(|it| if it { "stop" } else { "length" }),
            ids: row.ids,
            is_joined: self.are_joined,
            pads: row.pads,
            ..Answer::default()
        }
    }
}

impl Batch {
    /// Makes a batch of these `sentences`, each of which has as many of the `spelt` rows.
    ///
    /// `fields` puts a sentence's other fields in the record, which is the same one each time, and
    /// gives the sentence's line.
    pub fn of_spelt(
        spelt: &Spelt,
        sentences: Range<usize>,
        settings: Settings,
        fields: &mut dyn FnMut(usize, &mut Record) -> usize,
    ) -> Result<Self> {
        let (mut batch, mut list) = (Self::new(settings), AnswerList::default());
        let rows = spelt.rows.len();
        let depth = rows / sentences.len().max(1);
        let token_bytes: usize = spelt.tokens.iter().flatten().map(|it| it.len()).sum();
        batch.reserve(sentences.len(), rows, spelt.texts.size() + token_bytes);
        batch.details.reserve_tokens(rows, spelt.logprobs.len());
        let mut record = Record::default();
        for (sentence, index) in sentences.enumerate() {
            record.warnings.clear();
            let line = fields(index, &mut record);
            let answers = (sentence * depth..(sentence + 1) * depth).map(|at| spelt.answer(at));
            let pushed = batch.push_answers(&mut record, answers, &mut list, (index, line));
            batch.or_reject(pushed, index, line)?;
        }
        Ok(batch)
    }
}
