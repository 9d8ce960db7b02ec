//! A confidence model. One call takes a batch to its reports.

use super::gaps;
use super::report::{Report, Verdict};
use crate::classify::{Calibration, Scorer};
use crate::columns::{Columns, Features, Need};
use crate::control::Control;
use crate::error::{Result, refuse};
use crate::lists::Batch;
use crate::pls::Design;
use crate::text::Tokenizer;

/// From features to verdicts.
#[derive(Clone, Debug)]
pub struct Head {
    pub scorer: Scorer,
    pub calibration: Calibration,
    /// The least confidence that counts as OK.
    pub threshold: f64,
}

impl Head {
    fn verdicts(&self, features: &Features, words: &[&str], threshold: f64) -> Vec<Verdict> {
        let rows =
            Design { values: &features.values, columns: features.width, interactions: false };
        let confidences =
            self.scorer.outputs(rows, words).into_iter().map(|it| self.calibration.of(it));
        confidences.map(|confidence| Verdict { confidence, ok: confidence >= threshold }).collect()
    }
}

/// What one call asks of a model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// In place of the model's own.
    pub threshold: Option<f64>,
    pub alternatives: bool,
    pub gaps: bool,
}

pub struct Model {
    /// Without it, the model takes words however they are split.
    tokenizer: Option<Tokenizer>,
    columns: Columns,
    words: Head,
    gaps: Option<Head>,
}

impl Model {
    pub fn new(
        tokenizer: Option<Tokenizer>,
        columns: Columns,
        words: Head,
        gaps: Option<Head>,
    ) -> Result<Self> {
        let fits_gaps = gaps.iter().all(|it| it.scorer.fits(gaps::width(columns.width)));
        if !words.scorer.fits(columns.width) || !fits_gaps {
            refuse!("the classifier does not fit the features");
        }
        Ok(Self { tokenizer, columns, words, gaps })
    }

    pub fn judge(&self, batch: &Batch, wanted: Wanted, control: &Control) -> Result<Vec<Report>> {
        if self.tokenizer.is_some_and(|own| own != batch.settings.tokenizer) {
            refuse!("the text was not split as the model's was");
        }
        let features = self.columns.compute(batch, control)?;
        let mut words = Vec::new();
        if self.gaps.iter().chain([&self.words]).any(|it| it.scorer.reads_words()) {
            words.extend(batch.sentences.iter().flat_map(|it| batch.words(it.judged())));
        }
        let threshold = wanted.threshold.unwrap_or(self.words.threshold);
        let verdicts = self.words.verdicts(&features, &words, threshold);
        let gaps = self.gaps.as_ref().filter(|_| wanted.gaps).map(|head| {
            let reads = head.scorer.reads_words();
            let words = if reads { gaps::words(&words, &features.offsets, &"") } else { vec![] };
            head.verdicts(&gaps::features(&features), &words, head.threshold)
        });
        let uses_lists = self.columns.needs(Need::Lists);
        let sentences = batch.sentences.iter().zip(features.offsets.windows(2)).enumerate();
        let reports = sentences.map(|(before, (sentence, rows))| {
            let mut report = Report::new(batch, sentence, &verdicts[rows[0]..rows[1]]);
            // A model that reads no list is never short of one.
            report.low_evidence = uses_lists && batch.lacks_evidence(sentence);
            report.gaps = gaps.as_ref().map(|it| it[rows[0] + before..=rows[1] + before].to_vec());
            if wanted.alternatives {
                report.add_alternatives(batch, sentence, self.columns.recipe.scales[0]);
            }
            report
        });
        Ok(reports.collect())
    }
}
