//! Why each translation is not good enough to keep. Only what the conditions need is computed.

use super::model::{Model, Request};
use super::report::{Report, rounded};
use super::risk::inspect;
use crate::checks::{Checks, Issue, kinds};
use crate::control::Control;
use crate::error::Result;
use crate::pool::Pools;

/// The reasons besides the kinds of issue.
#[derive(Clone, Copy)]
pub enum Reason {
    Risk,
    Confidence,
    WordConfidence,
    LowEvidence,
    Duplicate,
    Unreadable,
    Limit,
}

/// A bit for each of the [`reason_names`]. A sentence with none is kept.
pub type Reasons = u32;

pub fn reason_names() -> Vec<&'static str> {
    let own = [
        "risk",
        "confidence",
        "word_confidence",
        "low_evidence",
        "duplicate",
        "unreadable",
        "limit",
    ];
    [&kinds()[..], &own].concat()
}

impl Reason {
    /// Its bit, if it `holds`.
    pub fn when(self, holds: bool) -> Reasons {
        Reasons::from(holds) << (kinds().len() + self as usize)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub min_confidence: Option<f64>,
    pub min_word_confidence: Option<f64>,
    pub keep_low_evidence: bool,
    pub max_risk: Option<f64>,
    /// The kinds of issue that fail a sentence.
    pub without: Vec<String>,
}

impl Filter {
    /// The bit of a kind of issue, if that fails a sentence.
    fn of_kind(&self, kind: &str) -> Reasons {
        let place = kinds().iter().position(|known| *known == kind);
        place.filter(|_| self.without.iter().any(|it| it == kind)).map_or(0, |place| 1 << place)
    }

    fn of_issues(&self, issues: &[Issue]) -> Reasons {
        issues.iter().fold(0, |reasons, issue| reasons | self.of_kind(issue.kind))
    }

    fn of_report(&self, report: &Report) -> Reasons {
        let worst_word = report.words.iter().map(|word| word.confidence).reduce(f64::min);
        let is_below = |least: Option<f64>, value: f64| least.is_some_and(|least| value < least);
        Reason::Confidence.when(is_below(self.min_confidence, rounded(1.0 - report.expected_error)))
            | Reason::WordConfidence
                .when(is_below(self.min_word_confidence, worst_word.unwrap_or(0.0)))
            | Reason::Risk.when(self.max_risk.is_some_and(|most| report.risk() > most))
            | Reason::LowEvidence.when(report.low_evidence && !self.keep_low_evidence)
            | self.of_issues(report.issues())
    }

    /// Gives the reasons against each sentence, but for `Duplicate`, which takes the whole corpus.
    pub fn apply(
        &self,
        model: &Model,
        pools: &Pools,
        checks: Option<&Checks>,
        control: &Control,
    ) -> Result<Vec<Reasons>> {
        let batch = pools.batch;
        let needs_words =
            self.min_confidence.or(self.min_word_confidence).or(self.max_risk).is_some();
        let mut reasons: Vec<_> = if needs_words {
            let reports = model.judge(pools, Request { checks, ..Request::default() }, control)?;
            reports.iter().map(|report| self.of_report(report)).collect()
        } else if let Some(checks) = checks {
            // Without a memory, no check asks the pair model.
            let pairs = model.pairs().filter(|_| batch.pairs.get().is_some());
            inspect(pools, checks, pairs).iter().map(|it| self.of_issues(&it.issues)).collect()
        } else {
            vec![0; batch.sentences.len()]
        };
        // A review finds no fault in a row that is empty on both sides, but nobody wants to keep one.
        for (own, sentence) in reasons.iter_mut().zip(&batch.sentences) {
            if !batch.has_words(batch.judged(sentence)) {
                *own |= self.of_kind("omission");
            }
        }
        for (index, error) in batch.rows.faults.iter().rev() {
            let own = batch.sentences.partition_point(|it| it.index < *index)
                ..batch.sentences.partition_point(|it| it.index <= *index);
            reasons[own].fill(
                Reason::Limit.when(error.is_limit) | Reason::Unreadable.when(!error.is_limit),
            );
        }
        Ok(reasons)
    }
}
