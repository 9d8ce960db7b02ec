//! The translations that are confident enough.

use super::lines;
use crate::confidence::Report;
use crate::error::{Result, refuse};

#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct Filter {
    pub min_confidence: f64,
    pub min_word_confidence: f64,
    pub keep_low_evidence: bool,
    pub max_risk: Option<f64>,
    /// The kinds of issue that fail a sentence.
    pub without: Vec<String>,
    pub invert: bool,
    pub with_sources: bool,
}

impl Filter {
    fn cannot_judge(&self, report: &Report) -> bool {
        report.low_evidence && !self.keep_low_evidence
    }

    fn passes(&self, report: &Report) -> bool {
        let least = report.words.iter().map(|word| word.confidence).reduce(f64::min);
        ((1.0 - report.expected_error) * 1e6).round() / 1e6 >= self.min_confidence
            && least.unwrap_or(0.0) >= self.min_word_confidence
            && !self.cannot_judge(report)
            && report.segment.iter().all(|it| {
                self.max_risk.is_none_or(|most| it.risk <= most)
                    && !it
                        .issues
                        .iter()
                        .any(|issue| self.without.iter().any(|kind| kind == issue.kind))
            })
    }

    /// The kept texts and their sources. Then how many were seen, kept, and could not be judged.
    pub fn apply(&self, reports: &[Report]) -> Result<([String; 2], [usize; 3])> {
        if self.with_sources && reports.iter().any(|it| it.source.is_none()) {
            refuse!("--source-output needs the source; give --source");
        }
        let kept: Vec<_> = reports.iter().filter(|it| self.passes(it) != self.invert).collect();
        let texts = lines::plain(kept.iter().map(|it| &it.text[..]));
        let sources =
            kept.iter().filter_map(|it| it.source.as_deref().filter(|_| self.with_sources));
        let unjudged = reports.iter().filter(|it| self.cannot_judge(it)).count();
        Ok(([texts, lines::plain(sources)], [reports.len(), kept.len(), unjudged]))
    }
}
