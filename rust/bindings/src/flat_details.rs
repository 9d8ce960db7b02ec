//! What a decoder gives beside a hypothesis's text and score, copied end to end.

use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyString};
use wce_core::lists::Answer;
use wce_core::text::Texts;

#[derive(Default)]
pub struct FlatDetails {
    /// One for each hypothesis, up to the last that has any.
    rows: Vec<Row>,
    /// The tokens, with the reasons for finishing among them.
    strings: Texts,
    logprobs: Vec<Option<f64>>,
}

#[derive(Default)]
struct Row {
    tokens: Option<Range<usize>>,
    logprobs: Option<Range<usize>>,
    finish_reason: Option<usize>,
}

pub fn text_of<'a>(value: &'a Bound<PyAny>) -> Option<&'a str> {
    value.cast_exact::<PyString>().ok()?.to_str().ok()
}

pub fn float_of(value: &Bound<PyAny>) -> Option<f64> {
    value.cast::<PyFloat>().ok().map(|it| it.value())
}

impl FlatDetails {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.strings.clear();
        self.logprobs.clear();
    }

    /// Forgets those of the hypothesis with this number, and of any later one.
    pub fn forget_from(&mut self, hypothesis: usize) {
        self.rows.truncate(hypothesis);
    }

    pub fn has_any_from(&self, hypothesis: usize) -> bool {
        self.rows.len() > hypothesis
    }

    /// Copies a field of the hypothesis with this number. Any other name or type gives `None`.
    pub fn add(&mut self, hypothesis: usize, name: &str, value: &Bound<PyAny>) -> Option<()> {
        if self.rows.len() <= hypothesis {
            self.rows.resize_with(hypothesis + 1, Row::default);
        }
        let (row, first) = (&mut self.rows[hypothesis], self.strings.len());
        match name {
            "tokens" => {
                for token in value.cast_exact::<PyList>().ok()? {
                    self.strings.push(text_of(&token)?);
                }
                row.tokens = Some(first..self.strings.len());
            }
            "token_logprobs" => {
                let first = self.logprobs.len();
                for logprob in value.cast_exact::<PyList>().ok()? {
                    self.logprobs.push(Some(float_of(&logprob)?));
                }
                row.logprobs = Some(first..self.logprobs.len());
            }
            "finish_reason" => {
                self.strings.push(text_of(value)?);
                row.finish_reason = Some(first);
            }
            _ => return None,
        }
        Some(())
    }

    /// What `answer` needs, since an answer's tokens are a slice.
    pub fn strings(&self) -> Vec<&str> {
        self.strings.iter().collect()
    }

    /// The hypothesis with this number, but for its text and its score.
    pub fn answer<'a>(&'a self, hypothesis: usize, strings: &'a [&'a str]) -> Answer<'a, &'a str> {
        let mut answer = Answer::default();
        if let Some(row) = self.rows.get(hypothesis) {
            answer.tokens = row.tokens.clone().map(|own| &strings[own]);
            answer.token_logprobs = row.logprobs.clone().map(|own| &self.logprobs[own]);
            answer.finish_reason = row.finish_reason.map(|own| strings[own]);
        }
        answer
    }

    /// How many tokens have a log-probability.
    pub fn scored_tokens(&self) -> usize {
        self.logprobs.len()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.strings.size() + self.strings.len() * size_of::<&str>() + size_of_val(&*self.logprobs)
    }
}
