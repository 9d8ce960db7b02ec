//! Which translations are good enough to keep. Only what the conditions need is computed.

use super::model::{Model, Wanted};
use super::report::{Report, rounded};
use crate::checks::{Checks, Issue};
use crate::control::Control;
use crate::error::Result;
use crate::meaning::Coverage;
use crate::pool::Pools;

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub min_confidence: Option<f64>,
    pub min_word_confidence: Option<f64>,
    pub keep_low_evidence: bool,
    pub max_risk: Option<f64>,
    /// The kinds of issue that fail a sentence.
    pub without: Vec<String>,
}

pub struct Sifted {
    pub passes: Vec<bool>,
    /// How many had too few alternatives to pass.
    pub unjudged: usize,
}

impl Filter {
    fn cannot_judge(&self, report: &Report) -> bool {
        report.low_evidence && !self.keep_low_evidence
    }

    fn allows(&self, issues: &[Issue]) -> bool {
        issues.iter().all(|issue| self.without.iter().all(|kind| kind != issue.kind))
    }

    fn passes(&self, report: &Report) -> bool {
        let worst_word = report.words.iter().map(|word| word.confidence).reduce(f64::min);
        self.min_confidence.is_none_or(|least| rounded(1.0 - report.expected_error) >= least)
            && self.min_word_confidence.is_none_or(|least| worst_word.unwrap_or(0.0) >= least)
            && self.max_risk.is_none_or(|most| report.risk() <= most)
            && !self.cannot_judge(report)
            && self.allows(report.issues())
    }

    pub fn apply(
        &self,
        model: &Model,
        pools: &Pools,
        checks: Option<&Checks>,
        control: &Control,
    ) -> Result<Sifted> {
        let needs_words =
            self.min_confidence.or(self.min_word_confidence).or(self.max_risk).is_some();
        if let Some(checks) = checks.filter(|_| !needs_words) {
            let batch = pools.batch;
            let passes = batch.sentences.iter().enumerate().map(|(place, sentence)| {
                let pool = pools.get(place);
                let coverage = Coverage::of(batch, sentence, pool);
                self.allows(&checks.run(pool, batch, place, coverage.as_ref()))
            });
            return Ok(Sifted { passes: passes.collect(), unjudged: 0 });
        }
        let reports = model.judge(pools, Wanted { checks, ..Wanted::default() }, control)?;
        Ok(Sifted {
            passes: reports.iter().map(|report| self.passes(report)).collect(),
            unjudged: reports.iter().filter(|report| self.cannot_judge(report)).count(),
        })
    }
}
