//! The translations that are confident enough.

use super::lines::PlainLines;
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

    pub fn apply(&self, reports: &[Report]) -> Result<Kept> {
        if self.with_sources && reports.iter().any(|it| it.source.is_none()) {
            refuse!("--source-output needs the source; give --source");
        }
        let kept: Vec<_> = reports.iter().filter(|it| self.passes(it) != self.invert).collect();
        let texts = kept.iter().map(|it| &**it.native_text.as_ref().unwrap_or(&it.text));
        let sources = kept.iter().filter(|_| self.with_sources);
        let sources = sources.filter_map(|it| it.native_source.as_deref().or(it.source.as_deref()));
        Ok(Kept {
            texts: PlainLines::of(texts),
            sources: PlainLines::of(sources),
            seen: reports.len(),
            kept: kept.len(),
            unjudged: reports.iter().filter(|it| self.cannot_judge(it)).count(),
        })
    }
}

pub struct Kept {
    pub texts: PlainLines,
    pub sources: PlainLines,
    pub seen: usize,
    pub kept: usize,
    /// Those that had too few alternatives to pass.
    pub unjudged: usize,
}
