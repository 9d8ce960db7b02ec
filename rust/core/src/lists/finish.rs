//! The last step for any list: its order, its scores and its words.

use super::batch::Batch;
use super::details::fits;
use super::options::Convention;
use super::sentence::{Hypothesis, Passage, Span};
use crate::error::{Result, refuse};
use crate::text::marks::{after_opening, is_opening};
use crate::text::{range_in, trim, words};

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
        for hypothesis in list.iter_mut() {
            // Adding zero turns -0 into 0, so that the two tie.
            hypothesis.score = hypothesis.score * sign + 0.0;
            if hypothesis.score.is_nan() || hypothesis.score == f64::INFINITY {
                refuse!("a score is {}", hypothesis.score * sign);
            }
        }
        if sort && !list.is_sorted_by(|better, worse| better.score >= worse.score) {
            list.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        if sort {
            self.demote_empty(list, line);
        }
        let opens = |it: &Hypothesis| after_opening(self.get(it.passage.text)).is_some();
        let first = || words(self.get(list[0].passage.text)).next().unwrap_or_default();
        let have_openings = matches!(marks, Marks::UnlessIn(source)
            if !list.is_empty() && list.iter().all(opens) && !source.contains(first()));
        let scheme =
            self.settings.tokenizer.scheme(list.iter().map(|it| self.get(it.passage.text)));
        let unit = convention.log_base.ln();
        let (plain, most) = (self.settings.tokenizer.is_plain(), self.settings.limits.words.most);
        for hypothesis in list {
            hypothesis.score *= unit;
            if !self.details.token_logprobs.get(hypothesis.row).is_empty() {
                self.keep_tokens(hypothesis);
            }
            if convention.length_penalty != 0.0 {
                hypothesis.score *=
                    (self.decoder_length(hypothesis) as f64).powf(convention.length_penalty);
            }
            hypothesis.score = hypothesis.score.min(f64::MAX / 2.0);
            for logprob in self.details.token_logprobs.get_mut(hypothesis.row) {
                *logprob *= unit;
            }
            if have_openings {
                self.drop_openings(hypothesis);
            }
            let Passage { text, keys } = hypothesis.passage;
            if !plain || text != keys || text.end - text.start > most {
                hypothesis.passage = self.passage(text, scheme)?;
            }
        }
        Ok(())
    }

    /// An empty text has few tokens to pay for, so it may have the best score. It goes last,
    /// unless the decoder was certain of it.
    fn demote_empty(&mut self, list: &mut [Hypothesis], line: usize) {
        let has_text = |it: &Hypothesis| {
            !trim(self.get(it.passage.text)).is_empty()
                || !self.details.token_ids.get(it.row).is_empty()
        };
        if let Some(empty @ 1..) = list.iter().position(has_text)
            && (list[empty].score.next_up()..0.0).contains(&list[0].score)
        {
            list[..empty].iter_mut().for_each(|it| it.score = f64::NEG_INFINITY);
            list.rotate_left(empty);
            self.notes.add("an empty hypothesis had the best score, and is put last", line);
        }
    }

    /// Cuts off language tokens, with their log-probabilities.
    fn drop_openings(&mut self, hypothesis: &mut Hypothesis) {
        while let Some(rest) = after_opening(self.get(hypothesis.passage.text)) {
            hypothesis.passage.text = range_in(self.buffer(), rest).into();
            hypothesis.passage.keys = hypothesis.passage.text;
        }
        let marks = self.tokens(hypothesis).take_while(|it| is_opening(it) || *it == "<s>").count();
        self.details.tokens.drop_first(hypothesis.row, marks);
        self.details.token_logprobs.drop_first(hypothesis.row, marks);
    }

    /// Where scores are for the text's own pieces, keeps those before cleaning joins them.
    pub(crate) fn keep_tokens(&mut self, hypothesis: &mut Hypothesis) {
        if self.tokens(hypothesis).len() > 0 {
            return;
        }
        let logprobs = self.token_logprobs(hypothesis).into_owned();
        let pieces = words(self.get(hypothesis.passage.text));
        let pieces: Vec<Span> = pieces.map(|it| range_in(self.buffer(), it).into()).collect();
        if !logprobs.is_empty() && fits(&logprobs, pieces.len()) {
            let row = self.details.claim(&mut hypothesis.row);
            self.details.tokens.set(row, pieces);
            self.details.token_logprobs.set(row, logprobs);
        }
    }

    /// The number of tokens that the decoder divided by, with the end of the sentence.
    fn decoder_length(&self, hypothesis: &Hypothesis) -> usize {
        let tokens =
            self.tokens(hypothesis).len().max(self.details.token_ids.get(hypothesis.row).len());
        match (self.token_logprobs(hypothesis).len(), tokens) {
            (0, 0) => words(self.get(hypothesis.passage.text)).count() + 1,
            (0, tokens) => tokens + 1,
            (scored, _) => scored,
        }
    }
}
