//! A list's hypotheses as a decoder gave them, and which of them count.
//!
//! They borrow their texts and tokens, so cutting one down to its translation copies nothing.

use compact_str::CompactString;
use serde_json::Value;

use super::details::check_logprobs;
use super::entry::Entry;
use super::generated::Letters;
use super::record::Record;
use super::scores::Scores;
use crate::error::Result;

pub const LEFT_OUT: &str = "hypotheses that were cut off, filtered or empty are left out";
const NONE_FINISHED: &str = "no hypothesis came to its end, so those that were cut off are used";
const ONLY_IDS: &str = "the tokens are only ids, so the words get no log-probabilities";

/// What servers call a hypothesis that did not come to its end.
const UNFINISHED: &[&str] = &[
    "length",
    "max_tokens",
    "max_output_tokens",
    "content_filter",
    "incomplete",
    "repetition",
    "abort",
    "error",
    "empty",
];

/// One hypothesis, borrowed from an `Entry` or from ids that have been spelt out.
#[derive(Default)]
pub struct Answer<'a, Token = CompactString> {
    pub text: &'a str,
    /// The inner `None` stands for minus infinity, as in an `Entry`.
    pub score: Option<Option<f64>>,
    pub tokens: Option<&'a [Token]>,
    pub token_logprobs: Option<&'a [Option<f64>]>,
    pub finish_reason: Option<&'a str>,
    pub(super) system: Option<&'a Value>,
    /// Where it stood in its list, before any was left out.
    pub(super) place: u32,
    /// How many token ids its text was made from, if any.
    pub(super) ids: u32,
    /// It is no hypothesis, and only fills its list up to the size of an array.
    pub(super) pads: bool,
}

impl Entry {
    pub fn answer(&self) -> Answer<'_> {
        Answer {
            text: &self.text,
            score: self.score,
            tokens: self.tokens.as_deref(),
            token_logprobs: self.token_logprobs.as_deref(),
            finish_reason: self.finish_reason.as_deref(),
            system: self.system.as_ref(),
            ..Answer::default()
        }
    }
}

impl From<Answer<'_>> for Entry {
    fn from(answer: Answer) -> Self {
        Self {
            score: answer.score,
            tokens: answer.tokens.map(Vec::from),
            token_logprobs: answer.token_logprobs.map(Vec::from),
            finish_reason: answer.finish_reason.map(CompactString::from),
            system: answer.system.cloned(),
            ..answer.text.to_owned().into()
        }
    }
}

impl<Token: AsRef<str>> Answer<'_, Token> {
    pub fn check_logprobs(&self) -> Result<()> {
        check_logprobs(self.token_logprobs.into_iter().flatten().flatten())
    }

    /// Whether it came with something that only a decoder knows.
    pub(super) fn is_decoded(&self) -> bool {
        self.score.is_some() || self.tokens.is_some() || self.finish_reason.is_some()
    }

    fn is_finished(&self) -> bool {
        self.finish_reason.is_none_or(|reason| {
            !self.text.trim().is_empty()
                && !UNFINISHED.iter().any(|it| it.eq_ignore_ascii_case(reason))
        })
    }

    /// A server can be told to write `token_id:7` in place of each token.
    fn has_only_ids(&self) -> bool {
        let tokens = self.tokens.unwrap_or_default();
        !tokens.is_empty() && tokens.iter().all(|it| it.as_ref().starts_with("token_id:"))
    }
}

/// One list's answers. It can be read into again, so that a batch allocates for it only once.
#[derive(Default)]
pub struct AnswerList<'a, Token = CompactString> {
    /// Those that count.
    pub kept: Vec<Answer<'a, Token>>,
    /// How many there were, with those that are left out.
    pub(super) offered: usize,
    letters: Letters,
}

impl<'a, Token: AsRef<str>> AnswerList<'a, Token> {
    /// Cuts each answer down to its translation, and keeps those that count.
    ///
    /// They take their scores from the `record`, if it has any, and it gets the warnings.
    pub fn read(
        &mut self,
        answers: impl ExactSizeIterator<Item = Answer<'a, Token>>,
        record: &mut Record,
    ) -> Result<()> {
        self.offered = answers.len();
        self.kept.clear();
        self.kept.reserve(self.offered);
        let scores = Scores::of(record.scores.take(), None, self.offered)?;
        for (place, mut answer) in answers.enumerate().filter(|(_, it)| !it.pads) {
            answer.place = place as u32;
            if scores.are_given() {
                answer.score = Some(scores.get(place));
            }
            if !record.verbatim {
                answer.keep_translation(record.source.as_deref(), &mut self.letters);
            }
            if answer.has_only_ids() {
                answer.check_logprobs()?;
                (answer.tokens, answer.token_logprobs) = (None, None);
                record.warnings.push(ONLY_IDS);
            }
            self.kept.push(answer);
        }
        let (count, any_finished) = (self.kept.len(), self.kept.iter().any(Answer::is_finished));
        self.kept.retain(|it| it.is_finished() || !any_finished && !it.text.trim().is_empty());
        record.warnings.extend((self.kept.len() < count).then_some(LEFT_OUT));
        record.warnings.extend((!any_finished && !self.kept.is_empty()).then_some(NONE_FINISHED));
        record.warnings.dedup();
        Ok(())
    }
}
