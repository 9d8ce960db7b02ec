//! One hypothesis as a decoder gave it.
//!
//! It borrows its text and tokens, so cutting it down to its translation copies nothing.

use compact_str::CompactString;
use serde_json::Value;

use super::details::check_logprobs;
use super::entry::Entry;
use crate::error::Result;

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
    /// Its text is just its tokens, joined. A server's or a tokenizer's may leave some out.
    pub(super) is_joined: bool,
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

    pub(super) fn is_finished(&self) -> bool {
        self.finish_reason.is_none_or(|reason| {
            !self.text.trim().is_empty()
                && !UNFINISHED.iter().any(|it| it.eq_ignore_ascii_case(reason))
        })
    }

    /// A server can be told to write `token_id:7` in place of each token.
    pub(super) fn has_only_ids(&self) -> bool {
        let tokens = self.tokens.unwrap_or_default();
        !tokens.is_empty() && tokens.iter().all(|it| it.as_ref().starts_with("token_id:"))
    }
}
