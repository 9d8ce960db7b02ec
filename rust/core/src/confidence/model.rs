//! A confidence model. One call takes a batch to its reports.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::gaps;
use super::report::{Report, Verdict, add_contexts};
use super::risk::Segments;
use crate::align::Alignments;
use crate::checks::Checks;
use crate::classify::{Calibration, Scorer};
use crate::columns::{Columns, Features, Need};
use crate::control::Control;
use crate::error::{Result, refuse};
use crate::lists::{Batch, Sentence};
use crate::pair::PairModel;
use crate::pls::Design;
use crate::pool::{self, Pools};
use crate::suggest::suggestions;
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
    fn outputs(&self, features: &Features, words: &[&str]) -> Vec<f64> {
        let rows =
            Design { values: &features.values, columns: features.width, interactions: false };
        self.scorer.outputs(rows, words)
    }

    fn verdicts(&self, outputs: Vec<f64>, threshold: f64) -> Vec<Verdict> {
        let confidences = outputs.into_iter().map(|it| self.calibration.of(it));
        confidences.map(|confidence| Verdict { confidence, ok: confidence >= threshold }).collect()
    }
}

/// What a model has learnt from people's marks, besides which words they mark.
#[derive(Clone, Debug)]
pub struct Raters {
    /// The log-odds that a marked word's error is major.
    pub severity: Scorer,
    /// What each known engine adds to the outputs for its words.
    pub engines: HashMap<String, f64>,
    pub segments: Segments,
    /// Whether a sentence gets no marks where there is nothing to compare it with.
    pub needs_evidence: bool,
}

/// What one call asks of a model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// In place of the model's own.
    pub threshold: Option<f64>,
    pub alternatives: bool,
    pub gaps: bool,
    /// Whether each report keeps its pool's texts, as the page needs them.
    pub context: bool,
    /// With these, each segment is reviewed: it gets its issues and its risk.
    pub checks: Option<&'a Checks>,
    /// For how many of the batch's segments, the gravest, a review also says what to write.
    pub suggestions: usize,
}

impl Request<'_> {
    /// How many of the first hypotheses' links the reports are made from.
    fn linked(&self) -> usize {
        if self.alternatives {
            usize::MAX
        } else if self.suggestions > 0 && self.checks.is_some() {
            pool::DEPTH
        } else {
            0
        }
    }
}

/// By itself, the source says little of a string that is shorter than this, in letters.
const SHORT_STRING: f32 = 40.0;

/// Whether anything but its own looks speaks for or against the words of the sentence at this place.
fn has_evidence(pools: &Pools, place: usize) -> bool {
    let (batch, pool) = (pools.batch, pools.get(place));
    let knows_source = batch.memory_scores(place).is_some()
        || batch.vectors.get().is_some() && pool.context.source.is_some();
    !pool.is_alone()
        || knows_source && pool.own.text.letters >= SHORT_STRING
        || batch.word_logprobs(&batch.sentences[place]).is_some()
}

/// Gives suggestions to this `many` of the reports, the gravest. A tie goes to the earlier.
fn add_suggestions(
    pools: &Pools,
    alignments: &Alignments,
    reports: &mut [Report],
    many: usize,
    checks: &Checks,
) {
    let mut places: Vec<_> = (0..reports.len()).filter(|_| many > 0).collect();
    if many < places.len() {
        places.sort_by_cached_key(|&place| Reverse(reports[place].gravity()));
        places.truncate(many);
    }
    let sentences: Vec<_> = places.iter().map(|&place| (place, reports[place].issues())).collect();
    let found = suggestions(pools, alignments, &sentences, checks);
    for (place, own) in places.into_iter().zip(found) {
        if let Some(segment) = &mut reports[place].segment {
            segment.suggestions = own;
        }
    }
}

pub struct Model {
    /// Without it, the model takes words however they are split.
    tokenizer: Option<Tokenizer>,
    /// Those that no part of the model reads are left at 0.
    columns: Columns,
    words: Head,
    gaps: Option<Head>,
    raters: Option<Raters>,
}

impl Model {
    pub fn new(
        tokenizer: Option<Tokenizer>,
        columns: Columns,
        words: Head,
        gaps: Option<Head>,
        raters: Option<Raters>,
    ) -> Result<Self> {
        let width = columns.width;
        if !words.scorer.fits(width) || !gaps.iter().all(|it| it.scorer.fits(gaps::width(width))) {
            refuse!("the classifier does not fit the features");
        }
        if raters.iter().any(|it| !it.severity.fits(width) || it.severity.reads_words()) {
            refuse!("the classifier of severity does not fit the features");
        }
        // A gap has the columns of the word before it, and then those of the word after.
        let is_read = |place: usize| {
            words.scorer.reads(place)
                || gaps.iter().any(|it| it.scorer.reads(place) || it.scorer.reads(width + place))
                || raters.iter().any(|it| it.severity.reads(place) || it.segments.reads(place))
        };
        Ok(Self { tokenizer, columns: columns.only(is_read), words, gaps, raters })
    }

    pub(super) fn pairs(&self) -> Option<&PairModel> {
        self.raters.as_ref()?.segments.pairs.as_ref()
    }

    /// Whether the model sees any evidence on a sentence's words besides its list and their looks.
    fn has_more_than_a_list(&self, batch: &Batch, sentence: &Sentence) -> bool {
        let others = [Need::Lexicon, Need::WordFeatures, Need::Meaning];
        others.into_iter().any(|need| self.columns.needs(need))
            || batch.word_logprobs(sentence).is_some()
    }

    /// Computes the columns, scores the words, and reports on each sentence of the pools' batch.
    pub fn judge(&self, pools: &Pools, wanted: Request, control: &Control) -> Result<Vec<Report>> {
        let batch = pools.batch;
        if self.tokenizer.is_some_and(|own| own != batch.settings.tokenizer) {
            refuse!("the text was not split as the model's was");
        }
        let mut alignments = Alignments::to_depth(wanted.linked());
        let features = self.columns.compute_into(pools, &mut alignments, &mut [], control)?;
        let mut words = Vec::new();
        if self.gaps.iter().chain([&self.words]).any(|it| it.scorer.reads_words()) {
            words.extend(batch.sentences.iter().flat_map(|it| batch.words(batch.judged(it))));
        }
        let threshold = wanted.threshold.unwrap_or(self.words.threshold);
        let (mut outputs, mut severities) = (self.words.outputs(&features, &words), Vec::new());
        if let Some(Raters { severity, engines, .. }) = &self.raters {
            severities = severity.outputs(
                Design { values: &features.values, columns: features.width, interactions: false },
                &[],
            );
            for (sentence, rows) in batch.sentences.iter().zip(features.offsets.windows(2)) {
                let shift =
                    batch.judged_system(sentence).and_then(|it| engines.get(it)).unwrap_or(&0.0);
                outputs[rows[0]..rows[1]].iter_mut().for_each(|it| *it += shift);
            }
        }
        let verdicts = self.words.verdicts(outputs, threshold);
        let gaps = self.gaps.as_ref().filter(|_| wanted.gaps).map(|head| {
            let reads = head.scorer.reads_words();
            let words = if reads { gaps::words(&words, &features.offsets, &"") } else { vec![] };
            head.verdicts(head.outputs(&gaps::features(&features), &words), head.threshold)
        });
        let uses_lists = self.columns.needs(Need::Lists);
        let sentences = batch.sentences.iter().zip(features.offsets.windows(2)).enumerate();
        let reports = sentences.map(|(before, (sentence, rows))| {
            let mut report = Report::new(batch, sentence, &verdicts[rows[0]..rows[1]]);
            // A model that reads no list is never short of one.
            report.low_evidence = uses_lists && batch.lacks_evidence(sentence);
            report.gaps = gaps.as_ref().map(|it| it[rows[0] + before..=rows[1] + before].to_vec());
            if self.columns.recipe.is_mixed && report.low_evidence {
                let has_more = self.has_more_than_a_list(batch, sentence);
                report.low_evidence = !has_more;
                if !has_more && !batch.has_rival(sentence) && wanted.threshold.is_none() {
                    report.mark_below(0.0);
                    report.gaps.iter_mut().flatten().for_each(|gap| gap.ok = true);
                }
            }
            if let Some(raters) = &self.raters {
                let majors = report.words.iter_mut().zip(&severities[rows[0]..]);
                majors.for_each(|(word, &odds)| word.major_odds = Some(odds));
                let is_guess = raters.needs_evidence
                    && wanted.threshold.is_none()
                    && !has_evidence(pools, before);
                report.mark_below(if is_guess { 0.0 } else { threshold });
                report.low_evidence = pools.get(before).is_alone();
                report.system = batch.judged_system(sentence).map(String::from);
            }
            if wanted.alternatives {
                report.add_alternatives(batch, &alignments, before, self.columns.recipe.scales[0]);
            }
            report
        });
        let mut reports: Vec<_> = reports.collect();
        if let Some((raters, checks)) = self.raters.as_ref().zip(wanted.checks) {
            raters.segments.assess(pools, &features, &mut reports, checks);
            add_suggestions(pools, &alignments, &mut reports, wanted.suggestions, checks);
        }
        if wanted.context {
            add_contexts(batch, &mut reports);
        }
        Ok(reports)
    }
}
