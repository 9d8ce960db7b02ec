//! A line of Sockeye's JSON output.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::Result;
use crate::lists::{Convention, Id, Record, Settings, json};

/// With target factors, the first number is the hypothesis's own.
#[derive(Deserialize)]
#[serde(untagged)]
enum Cost {
    One(Option<f64>),
    WithFactors(Vec<Option<f64>>),
}

#[derive(Deserialize)]
struct Output {
    hypotheses: Option<IgnoredAny>,
    sentence_id: Option<Id>,
    text: Option<String>,
    translation: Option<String>,
    score: Option<IgnoredAny>,
    translations: Option<Vec<String>>,
    scores: Option<Vec<Cost>>,
}

/// `None` if the line is in our own format, or in none.
pub(super) fn record(line: &str, settings: &Settings) -> Option<Result<Record>> {
    line.trim_start()
        .starts_with('{')
        .then(|| json::parse(line, settings).ok().and_then(Output::into_record).map(Ok))?
}

impl Output {
    fn into_record(self) -> Option<Record> {
        let first = |cost| match cost {
            Cost::One(cost) => cost,
            Cost::WithFactors(costs) => costs.first().copied().flatten(),
        };
        let (texts, costs) = match (self.hypotheses, self.translations) {
            (Some(_), _) => return None,
            (None, Some(texts)) => (texts, self.scores),
            // An empty line's score is minus infinity, which reads as none.
            (None, None) if self.score.is_none() && self.sentence_id.is_none() => return None,
            (None, None) => (vec![self.translation?], None),
        };
        Some(Record {
            id: self.sentence_id,
            source: self.text,
            hypotheses: Some(texts.into_iter().map(Into::into).collect()),
            scores: costs.map(|costs| costs.into_iter().map(first).collect()),
            convention: Convention { costs: true, length_penalty: 1.0, ..Convention::default() },
            ..Record::default()
        })
    }
}
