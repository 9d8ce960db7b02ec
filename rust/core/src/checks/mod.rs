//! Named checks for errors that are not one doubtful word. A check is a file, and a row in `CHECKS`.
//!
//! The thresholds in these files are not fitted. They were chosen by reading the false alarms on
//! rated translations and software catalogs, and `scripts/measure_checks.py` shows what a change
//! to one of them finds and costs. Lengths are in letters as `letter_count` has them, where one
//! Chinese character counts for several.

mod addition;
mod check;
mod format_rules;
mod garbled;
mod glossary;
mod issue;
mod mismatch;
mod negation;
mod number;
mod omission;
mod placeholder;
mod repetition;
mod segment;
mod terms;
#[cfg(test)]
mod tests;
mod untranslated;

pub use check::{Check, Needs};
pub use issue::Issue;
pub use segment::ModelOutputs;
use segment::Segment;
pub use terms::Glossary;

use crate::analysis::Pair;
use crate::lists::Batch;
use crate::pool::{Pool, Pools};

pub const CHECKS: &[Check] = &[
    omission::CHECK,
    addition::CHECK,
    untranslated::CHECK,
    garbled::CHECK,
    repetition::CHECK,
    number::CHECK,
    negation::CHECK,
    placeholder::CHECK,
    glossary::CHECK,
    mismatch::CHECK,
];

pub fn kinds() -> [&'static str; CHECKS.len()] {
    std::array::from_fn(|at| CHECKS[at].kind)
}

/// A batch's pools, in which an output has no vote if the source alone shows it to be broken.
pub fn pools_of(batch: &Batch) -> Pools<'_> {
    Pools::new(batch, |pair: Pair| CHECKS.iter().any(|check| (check.find_broken)(pair).is_some()))
}

#[derive(Clone, Debug, Default)]
pub struct Checks {
    pub off: Vec<String>,
    pub glossary: Glossary,
}

impl Checks {
    /// Finds the issues of the `pool`'s own text, which stands for the batch's sentence at this place.
    pub fn run<'a>(
        &self,
        pool: &Pool<'a>,
        batch: &'a Batch,
        place: usize,
        model_outputs: ModelOutputs<'a, '_>,
    ) -> Vec<Issue> {
        let segment = Segment::of(pool, batch, place, model_outputs, &self.glossary);
        let mut issues = Vec::new();
        for check in CHECKS.iter().filter(|check| !self.off.iter().any(|kind| kind == check.kind)) {
            let find_broken = segment
                .pool
                .own
                .is_broken
                .then(|| (check.find_broken)(segment.pool.pair()))
                .flatten();
            for found in find_broken.map_or_else(|| (check.find)(&segment), |found| vec![found]) {
                let issue = found.issue(check.kind, segment.own.text);
                issues.push(if check.kind == "omission" {
                    omission::with_source(issue, &segment)
                } else {
                    issue
                });
            }
        }
        issues
    }
}
