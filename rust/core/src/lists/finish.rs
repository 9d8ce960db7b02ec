//! The last step for any list: its order, its scores and its words.

use std::borrow::Cow;

use super::batch::Batch;
use super::details::fits;
use super::options::Convention;
use super::passages::Passage;
use super::sentence::Hypothesis;
use crate::error::{Result, refuse};
use crate::text::marks::{after_opening, is_opening};
use crate::text::{range_in, words};

/// Scores are kept below this, so that the difference of two cannot overflow.
const MOST_SCORE: f64 = f64::MAX / 2.0;

/// Whether what looks like a decoder's mark, such as the language token `de_DE`, is one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Marks<'a> {
    AreText,
    /// They are, unless this source has them too.
    UnlessIn(&'a str),
}

impl Batch {
    /// Sorts a list by the decoder's own scores, then makes log-probabilities of them.
    ///
    /// Each hypothesis comes in with its text untokenized, since lengths count the decoder's tokens.
    pub(crate) fn finish(
        &mut self,
        list: &mut [Hypothesis],
        convention: Convention,
        sort: bool,
        marks: Marks,
        line: usize,
    ) -> Result<()> {
        self.settings.limits.hypotheses.check(list.len())?;
        let sign = if convention.costs { -1.0 } else { 1.0 };
        let (mut is_sorted, mut before) = (true, f64::INFINITY);
        for hypothesis in list.iter_mut() {
            // Adding zero turns -0 into 0, so that the two tie.
            hypothesis.score = hypothesis.score * sign + 0.0;
            if hypothesis.score.is_nan() || hypothesis.score == f64::INFINITY {
                refuse!("a score is {}", hypothesis.score * sign);
            }
            is_sorted &= std::mem::replace(&mut before, hypothesis.score) >= hypothesis.score;
        }
        if sort && !is_sorted {
            list.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        if sort {
            self.demote_empty(list, line);
        }
        self.make_natural_logs(list, convention);
        if let Some(Passage::Text(_)) = list.first().map(|first| first.passage) {
            if self.have_openings(list, marks) {
                list.iter_mut().for_each(|hypothesis| self.drop_openings(hypothesis));
            }
            if self.settings.tokenizer.is_plain() {
                return list
                    .iter()
                    .try_for_each(|it| self.passages.check_length(it.passage, &self.settings));
            }
            let scheme =
                self.settings.tokenizer.scheme(list.iter().map(|it| self.text(it.passage)));
            for hypothesis in list {
                self.passages.tokenize(hypothesis.passage, scheme, &self.settings)?;
            }
        }
        Ok(())
    }

    /// Undoes the decoder's base of logarithms, and its division by the length.
    #[inline]
    fn make_natural_logs(&mut self, list: &mut [Hypothesis], convention: Convention) {
        let unit = convention.natural_log_unit();
        let is_plain = self.details.token_logprobs.is_empty() && convention.length_penalty == 0.0;
        let bounded = |score: f64| if score < MOST_SCORE { score } else { MOST_SCORE };
        if is_plain {
            return list.iter_mut().for_each(|it| it.score = bounded(it.score * unit));
        }
        for hypothesis in list {
            let mut score = hypothesis.score * unit;
            if !self.details.token_logprobs.get(hypothesis.row).is_empty() {
                self.keep_tokens(hypothesis);
                let logprobs = self.details.token_logprobs.get_mut(hypothesis.row);
                logprobs.iter_mut().for_each(|logprob| *logprob *= unit);
            }
            if convention.length_penalty != 0.0 {
                score *= (self.decoder_length(hypothesis) as f64).powf(convention.length_penalty);
            }
            hypothesis.score = bounded(score);
        }
    }

    /// Whether every hypothesis starts with a decoder's mark, such as a language token.
    fn have_openings(&self, list: &[Hypothesis], marks: Marks) -> bool {
        let Marks::UnlessIn(source) = marks else { return false };
        list.iter().all(|it| after_opening(self.text(it.passage)).is_some())
            && !source.contains(words(self.text(list[0].passage)).next().unwrap_or_default())
    }

    /// An empty text has few tokens to pay for, so it may have the best score. It goes last,
    /// unless the decoder was certain of it.
    fn demote_empty(&mut self, list: &mut [Hypothesis], line: usize) {
        let has_text = |it: &Hypothesis| it.ids > 0 || self.has_words(it.passage);
        if let Some(empty @ 1..) = list.iter().position(has_text)
            && (list[empty].score.next_up()..0.0).contains(&list[0].score)
        {
            list[..empty].iter_mut().for_each(|it| it.score = f64::NEG_INFINITY);
            list.rotate_left(empty);
            self.warnings.add("an empty hypothesis had the best score, and is put last", line);
        }
    }

    /// Cuts off language tokens, with their log-probabilities.
    fn drop_openings(&mut self, hypothesis: &mut Hypothesis) {
        while let Some(rest) = after_opening(self.text(hypothesis.passage)) {
            let rest = range_in(&self.passages.buffer, rest).into();
            self.passages.replace(hypothesis.passage, rest);
        }
        let marks = self.pieces(hypothesis).take_while(|it| is_opening(it) || *it == "<s>").count();
        self.details.tokens.drop_first(hypothesis.row, marks);
        self.details.token_logprobs.drop_first(hypothesis.row, marks);
    }

    /// Where scores are for the text's own pieces, keeps those before cleaning joins them.
    pub(crate) fn keep_tokens(&mut self, hypothesis: &mut Hypothesis) {
        if self.pieces(hypothesis).len() > 0 {
            return;
        }
        let logprobs = self.token_logprobs(hypothesis);
        if logprobs.is_empty() || !fits(&logprobs, words(self.text(hypothesis.passage)).count()) {
            return;
        }
        // Those of a `|||` line have been read from its fields.
        if let Cow::Owned(logprobs) = logprobs {
            let row = self.details.claim(&mut hypothesis.row);
            self.details.token_logprobs.set(row, logprobs);
        }
        let pieces = words(self.passages.text(hypothesis.passage));
        let pieces = pieces.map(|it| range_in(&self.passages.buffer, it).into());
        self.details.tokens.set(hypothesis.row, pieces);
    }

    /// The number of tokens that the decoder divided by, with the end of the sentence.
    fn decoder_length(&self, hypothesis: &Hypothesis) -> usize {
        let tokens = self.pieces(hypothesis).len().max(hypothesis.ids as usize);
        match (self.token_logprobs(hypothesis).len(), tokens) {
            (0, 0) => self.passages.count_words(hypothesis.passage) + 1,
            (0, tokens) => tokens + 1,
            (scored, _) => scored,
        }
    }
}
