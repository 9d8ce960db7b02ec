//! A segment's risk and expected penalty, from its words, its pool and its checks.
//!
//! Each feature rises as a translation gets worse, so its weight is never negative. The last two
//! are free, since they say only what kind of evidence there is.

use std::collections::HashMap;

use super::report::{Assessment, Report, rounded};
use crate::checks::{Checks, Issue, ModelOutputs, kinds};
use crate::classify::logistic;
use crate::columns::Features;
use crate::lists::ratings::MOST_PENALTY;
use crate::lists::{Batch, MemoryScores, PairEvidence, Sentence};
use crate::meaning::{Coverage, Matches};
use crate::pair::{Odds, PairModel};
use crate::pool::{Pool, Pools};
use crate::text::script::{is_closed, letter_count};

/// The doubt in what is missing, which is as much as in a word that is marked.
const MISSING_DOUBT: f64 = 0.3;

/// The first three are from the pair model: see [`set_pair_odds`].
const LAST_FEATURES: [&str; 5] = ["BadPair", "BadLonePair", "PairOdds", "OnlyMemory", "Alone"];

pub fn feature_names() -> Vec<&'static str> {
    let own =
        ["Length", "Doubt", "SharpDoubt", "Missing", "BreaksOff", "Lacking", "Distance", "Outlier"];
    [
        &own[..],
        &kinds(),
        &["Failed", "Uncovered", "LessCovering", "Unrecalled", "SourceUnrecalled", "Others"],
        &LAST_FEATURES,
    ]
    .concat()
}

/// The features of a segment, but for those that [`set_doubts`] and [`set_pair_odds`] fill in.
fn features(
    batch: &Batch,
    sentence: &Sentence,
    pool: &Pool,
    coverage: Option<&Coverage>,
    evidence: Option<&PairEvidence>,
    issues: &[Issue],
) -> Vec<f64> {
    let (text, source_text) =
        (batch.text(batch.judged(sentence)), sentence.raw_source.map(|it| batch.get(it)));
    let (agreement, own) = (&pool.agreement, f64::from(pool.agreement.length));
    let source = source_text.map(|it| 0.85 * f64::from(letter_count(it))).filter(|it| *it > 0.0);
    let expected =
        if pool.is_alone() { source.unwrap_or(own) } else { agreement.median_length.into() } + 1.0;
    let missing = (expected - 1.0 - own).max(0.0) / expected;
    let in_pool = |value: f32| if pool.is_alone() { 0.0 } else { f64::from(value) };
    let counterpart =
        source_text.or(pool.others().next().map(|(it, _)| batch.text(it.output.passage)));
    let should_close = counterpart.is_some_and(is_closed);
    let failed = kinds().map(|kind| f64::from(issues.iter().any(|it| it.kind == kind)));
    let own = [
        (expected + 10.0).ln(),
        0.0,
        0.0,
        missing,
        (should_close && !is_closed(text)).into(),
        in_pool(agreement.lacking),
        in_pool(1.0 - agreement.mean_likeness),
        in_pool((agreement.mutual_likeness - agreement.mean_likeness).max(0.0)),
    ];
    // An empty translation covers nothing.
    let nothing =
        f32::from(batch.vectors.get().is_some() && !batch.has_words(batch.judged(sentence)));
    let lost = coverage
        .map_or([nothing; 2], |it| [1.0 - it.matches.covered(), it.shortfall(Matches::covered)]);
    let has_memory = evidence.is_some_and(|it| it.can_tell_mismatch);
    let unsupported = evidence.and_then(|it| it.memory_scores.as_ref()).map_or([0.0; 2], |it| {
        [&it.target, &it.source].map(|side| MemoryScores::mean_lack(side).into())
    });
    [
        &own[..],
        &failed,
        // Some checks seldom fail in rated text. Through this, each has the weight that all share.
        &[failed.iter().sum::<f64>().ln_1p()],
        &lost.map(f64::from),
        &unsupported,
        &[agreement.others.ln_1p().into()],
        &[0.0, 0.0, 0.0, (pool.is_alone() && has_memory).into(), pool.is_alone().into()],
    ]
    .concat()
}

/// What the checks and the pair model have found in one segment.
pub struct Inspected<'a> {
    pub issues: Vec<Issue>,
    pub coverage: Option<Coverage<'a>>,
    odds: Option<Odds>,
}

/// Runs the checks on each sentence of the pools' batch.
pub fn inspect<'a>(
    pools: &Pools<'a>,
    checks: &Checks,
    pairs: Option<&PairModel>,
) -> Vec<Inspected<'a>> {
    let (batch, places) = (pools.batch, 0..pools.batch.sentences.len());
    let coverage = |place: usize| {
        batch.vectors.get()?;
        Coverage::of(batch, &batch.sentences[place], pools.get(place))
    };
    let coverages: Vec<_> = places.clone().map(coverage).collect();
    let odds = pairs.map_or_else(|| vec![None; places.len()], |it| it.judge(batch, &coverages));
    let issues = pools.map(|place, pool| {
        let is_mismatch = odds[place].is_some_and(|it| it.is_mismatch);
        checks.run(
            pool,
            batch,
            place,
            ModelOutputs { coverage: coverages[place].as_ref(), is_mismatch },
        )
    });
    let each = issues.into_iter().zip(coverages).zip(odds);
    each.map(|((issues, coverage), odds)| Inspected { issues, coverage, odds }).collect()
}

/// Runs the checks on each sentence, and gives its issues and its features.
pub fn examine(
    pools: &Pools,
    checks: &Checks,
    pairs: Option<&PairModel>,
) -> Vec<(Vec<Issue>, Vec<f64>)> {
    let (batch, all) = (pools.batch, pools.all());
    let inspected = inspect(pools, checks, pairs).into_iter().enumerate();
    let examined = inspected.map(|(place, Inspected { issues, coverage, odds })| {
        let (sentence, pool, evidence) =
            (&batch.sentences[place], &all[place], batch.pair_evidence(place));
        let mut features = features(batch, sentence, pool, coverage.as_ref(), evidence, &issues);
        if let Some((odds, model)) = odds.zip(pairs) {
            set_pair_odds(&mut features, odds.bad, model.typical);
        }
        (issues, features)
    });
    examined.collect()
}

/// Fills in the three features that come from the log-odds that the pair is `bad`.
///
/// All are 0 for a `typical` good pair, as they are where there is no source. The first two rise
/// only once a bad pair is likely, since the odds say little about a translation's lesser errors.
/// The last follows the odds all the way, where a memory is the only other evidence.
pub fn set_pair_odds(features: &mut [f64], bad: f64, typical: f64) {
    let [.., bad_pair, bad_lone_pair, pair_odds, only_memory, alone] = features else { return };
    let softplus = |odds: f64| odds.max(0.0) + (-odds.abs()).exp().ln_1p();
    *bad_pair = softplus(bad) - softplus(typical);
    *bad_lone_pair = *bad_pair * *alone;
    *pair_odds = (bad - typical) * *only_memory;
}

/// Fills in the two features that depend on the words' confidences.
pub fn set_doubts<'a>(features: &mut [f64], words: impl Iterator<Item = (&'a str, f64)>) {
    let [length, doubt, sharp_doubt, missing, ..] = features else { return };
    let expected = length.exp() - 10.0;
    let (mut doubts, mut cubes) = (0.0, 0.0);
    for (word, confidence) in words {
        let letters = f64::from(letter_count(word));
        doubts += (1.0 - confidence) * letters;
        cubes += (1.0 - confidence).powi(3) * letters;
    }
    let mean_doubt = |sum: f64, power: i32| {
        let mean = sum / expected + *missing * MISSING_DOUBT.powi(power);
        (mean + 0.02f64.powi(power)).ln() / f64::from(power)
    };
    (*doubt, *sharp_doubt) = (mean_doubt(doubts, 1), mean_doubt(cubes, 3));
}

#[derive(Clone, Debug)]
pub struct Line {
    /// In the order of [`feature_names`].
    pub weights: Vec<f64>,
    pub intercept: f64,
    /// What each known engine adds.
    pub engines: HashMap<String, f64>,
    /// Weights on the sentence's means of some columns of words, each with its place in a row.
    pub columns: Vec<(usize, f64)>,
}

impl Line {
    fn of(&self, features: &[f64], system: Option<&str>, mean: impl Fn(usize) -> f64) -> f64 {
        let sum: f64 =
            self.weights.iter().zip(features).map(|(weight, value)| weight * value).sum();
        let sum = self.columns.iter().fold(sum, |sum, &(place, weight)| sum + weight * mean(place));
        sum + self.intercept + system.and_then(|it| self.engines.get(it)).unwrap_or(&0.0)
    }
}

#[derive(Clone, Debug)]
pub struct Segments {
    /// The log-odds of a major error, and of the penalty as a share of the most.
    pub risk: Line,
    pub penalty: Line,
    pub pairs: Option<PairModel>,
}

impl Segments {
    /// Whether it reads the words' column at this place.
    pub(super) fn reads(&self, place: usize) -> bool {
        self.risk.columns.iter().chain(&self.penalty.columns).any(|&(own, _)| own == place)
    }

    /// Runs the checks, and gives each report its risk.
    pub(super) fn assess(
        &self,
        pools: &Pools,
        words: &Features,
        reports: &mut [Report],
        checks: &Checks,
    ) {
        let examined = reports
            .iter_mut()
            .zip(examine(pools, checks, self.pairs.as_ref()))
            .zip(words.offsets.windows(2));
        for ((report, (issues, mut features)), bounds) in examined {
            let rows =
                words.values[bounds[0] * words.width..bounds[1] * words.width].chunks(words.width);
            let mean = |place: usize| {
                let values = rows.clone().filter_map(|row| row.get(place));
                values.map(|value| f64::from(*value)).sum::<f64>() / rows.len().max(1) as f64
            };
            set_doubts(&mut features, report.words.iter().map(|it| (&*it.word, it.confidence)));
            let system = report.system.as_deref();
            report.segment = Some(Assessment {
                risk: rounded(logistic(self.risk.of(&features, system, mean))),
                expected_penalty: rounded(
                    MOST_PENALTY * logistic(self.penalty.of(&features, system, mean)),
                ),
                issues,
                suggestions: Vec::new(),
            });
        }
    }
}
