//! One sentence of a batch: its list, and what lies beside it.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::error::{Input, Result, refuse};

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

/// One sentence's text in both of the tokenizer's forms. Often they are the same bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Passage {
    pub text: Span,
    pub keys: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "an id or group must be a whole number or a string")]
pub enum Id {
    Number(i64),
    Name(String),
}

impl std::fmt::Display for Id {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(to),
            Self::Name(name) => name.fmt(to),
        }
    }
}

/// What a decoder may say of a hypothesis besides its text and score.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub tokens: Vec<String>,
    /// One for each token, and perhaps one more for the end of the sentence.
    pub token_logprobs: Vec<f64>,
    /// The user's own columns.
    pub features: Vec<(String, f64)>,
    /// The engine that made it.
    pub system: Option<String>,
    /// The text with its file's own tags, where the judged text has placeholders for them.
    pub native: Option<String>,
}

pub fn check_logprobs<'a>(values: impl IntoIterator<Item = &'a f64>) -> Result<()> {
    // Arithmetic in half precision can leave a certain token a little above 0.
    match values.into_iter().find(|it| it.is_nan() || **it > 0.01) {
        Some(value) if value.is_nan() => refuse!("a token's log-probability is NaN"),
        Some(&value) => refuse!(
            "a token has {}, and log-probabilities are never above 0; are they logits or probabilities?",
            if value == f64::MAX { f64::INFINITY } else { value }
        ),
        None => Ok(()),
    }
}

impl Details {
    pub(super) fn fits(&self, tokens: usize) -> bool {
        (tokens..=tokens + 1).contains(&self.token_logprobs.len())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Hypothesis {
    pub passage: Passage,
    /// A natural log-probability up to a constant, or minus infinity.
    pub score: f64,
    /// The rest of a `|||` line, left unparsed until a job needs it.
    pub(crate) fields: Span,
    pub(crate) details: Option<Arc<Details>>,
    /// Where it stood in the list before sorting.
    pub place: u32,
    /// It came with WMT's `<EOS>`, which has a tag of its own.
    pub had_end: bool,
}

impl Hypothesis {
    /// The place of a `translation`, which has none in the list.
    pub const GIVEN: u32 = u32::MAX;

    pub fn system(&self) -> Option<&str> {
        self.details.as_ref()?.system.as_deref()
    }

    pub fn native(&self) -> Option<&str> {
        self.details.as_ref()?.native.as_deref()
    }

    pub fn own_features(&self) -> &[(String, f64)] {
        self.details.as_ref().map_or(&[], |details| &details.features)
    }
}

#[derive(Clone, Debug)]
pub struct Sentence {
    pub id: Id,
    /// The line of the source and reference files that goes with it, from 0.
    pub index: usize,
    /// Where its list starts in the input, from 1.
    pub line: usize,
    /// Best first.
    pub hypotheses: Vec<Hypothesis>,
    /// How many the input had, with those that are left out.
    pub offered: usize,
    pub is_scored: bool,
    /// Whether a decoder made the list, and may have left its marks in the texts.
    pub is_decoded: bool,
    /// Whether it is a line of Batch output, whose lines come in any order.
    pub is_request: bool,
    /// The input's JSON, if it has fields of the user's own.
    pub whole: Option<Span>,
    pub samples: bool,
    pub source: Option<Passage>,
    /// The source as it came, before the tokenizer cleaned it.
    pub raw_source: Option<Span>,
    /// The source with its file's own tags.
    pub native_source: Option<Span>,
    pub given: Option<Hypothesis>,
    /// Which hypothesis to judge, where each is judged in turn.
    pub member: Option<usize>,
    /// Work on the list, which the sentences of all its members share.
    pub(crate) memo: OnceLock<Arc<OnceLock<Box<dyn Any + Send + Sync>>>>,
    pub references: Vec<Passage>,
    /// The tags as written, with their input and line.
    pub tags: Option<(String, Input, usize)>,
    pub group: Option<Id>,
    /// The user's own columns, each with a value for each judged word.
    pub word_features: Vec<Vec<f64>>,
}

impl Sentence {
    pub(crate) fn new(id: Id, index: usize, line: usize, samples: bool) -> Self {
        Self {
            id,
            index,
            line,
            samples,
            hypotheses: Vec::new(),
            offered: 0,
            is_scored: false,
            is_decoded: false,
            is_request: false,
            native_source: None,
            whole: None,
            source: None,
            raw_source: None,
            given: None,
            member: None,
            memo: OnceLock::new(),
            references: Vec::new(),
            tags: None,
            group: None,
            word_features: Vec::new(),
        }
    }

    /// The hypothesis to judge.
    pub fn translation(&self) -> Option<&Hypothesis> {
        self.given.as_ref().or(self.hypotheses.get(self.member.unwrap_or(0)))
    }

    pub fn system(&self) -> Option<&str> {
        self.translation()?.system()
    }

    /// The passage to judge, which is empty where there is no translation.
    pub fn judged(&self) -> Passage {
        self.translation().map(|hypothesis| hypothesis.passage).unwrap_or_default()
    }
}
