//! A segment's risk and expected penalty, from its words, its pool and its checks.
//!
//! Cutting a translation short or failing a check raises each feature but the first and the
//! last, which it does not touch. The weights of those features are never negative.

use std::collections::HashMap;

use serde::{Deserialize, Deserializer};

use crate::checks::{Checks, Issue, Readings, kinds};
use crate::classify::logistic;
use crate::confidence::{Assessment, Outputs, Report, rounded};
use crate::lists::ratings::MOST_PENALTY;
use crate::lists::{Batch, Hypothesis};
use crate::meaning::{Coverage, Matches};
use crate::pool::Pool;
use crate::text::script::{heft_of, is_closed};

/// The doubt in what is missing, which is as much as in a word that is marked.
const MISSING_DOUBT: f64 = 0.3;

pub fn feature_names() -> Vec<&'static str> {
    let own =
        ["Length", "Doubt", "SharpDoubt", "Missing", "BreaksOff", "Lacking", "Distance", "Outlier"];
    [&own[..], &kinds(), &["Uncovered", "LessCovering", "Alone"]].concat()
}

fn features(
    batch: &Batch,
    report: &Report,
    pool: &Pool,
    coverage: Option<&Coverage>,
    issues: &[Issue],
) -> Vec<f64> {
    let (standing, own) = (&pool.standing, f64::from(pool.standing.heft));
    let source =
        report.source.as_deref().map(|it| 0.85 * f64::from(heft_of(it))).filter(|it| *it > 0.0);
    let expected =
        if pool.is_alone() { source.unwrap_or(own) } else { standing.usual_heft.into() } + 1.0;
    let missing = (expected - 1.0 - own).max(0.0) / expected;
    let doubt = |power: i32| {
        let each = report
            .words
            .iter()
            .map(|it| (1.0 - it.confidence).powi(power) * f64::from(heft_of(&it.word)));
        (each.sum::<f64>() / expected + missing * MISSING_DOUBT.powi(power) + 0.02f64.powi(power))
            .ln()
            / f64::from(power)
    };
    let in_pool = |value: f32| if pool.is_alone() { 0.0 } else { f64::from(value) };
    let model =
        report.source.as_deref().or(pool.others().next().map(|it| batch.get(it.passage.text)));
    let should_close = model.is_some_and(is_closed);
    let failed = kinds().map(|kind| f64::from(issues.iter().any(|it| it.kind == kind)));
    let own = [
        (expected + 10.0).ln(),
        doubt(1),
        doubt(3),
        missing,
        (should_close && !is_closed(&report.text)).into(),
        in_pool(standing.lacking),
        in_pool(1.0 - standing.nearness),
        in_pool((standing.accord - standing.nearness).max(0.0)),
    ];
    // An empty translation covers nothing.
    let nothing = f32::from(batch.vectors.get().is_some() && report.words.is_empty());
    let lost = coverage
        .map_or([nothing; 2], |it| [1.0 - it.matches.covered(), it.shortfall(Matches::covered)]);
    [&own[..], &failed, &lost.map(f64::from), &[pool.is_alone().into()]].concat()
}

#[derive(Clone, Debug, Deserialize)]
pub struct Line {
    #[serde(deserialize_with = "by_name")]
    weights: Vec<f64>,
    intercept: f64,
    /// What each known engine adds.
    engines: HashMap<String, f64>,
}

/// A stored model names its features, so that there can be more of them later.
fn by_name<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<f64>, D::Error> {
    let named = HashMap::<String, f64>::deserialize(from)?;
    Ok(feature_names().into_iter().map(|it| named.get(it).copied().unwrap_or(0.0)).collect())
}

impl Line {
    fn of(&self, features: &[f64], system: Option<&str>) -> f64 {
        let sum: f64 =
            self.weights.iter().zip(features).map(|(weight, value)| weight * value).sum();
        sum + self.intercept + system.and_then(|it| self.engines.get(it)).unwrap_or(&0.0)
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Segments {
    /// The log-odds of a major error, and of the penalty as a share of the most.
    risk: Line,
    penalty: Line,
}

impl Segments {
    pub fn assess(&self, batch: &Batch, reports: &mut [Report], checks: &Checks) {
        let mut readings = Readings::default();
        for (sentence, report) in batch.sentences.iter().zip(reports) {
            let pool = Pool::of(batch, sentence);
            let coverage = Coverage::of(batch, sentence, &pool);
            let issues = checks.run(batch, sentence, &pool, coverage.as_ref(), &mut readings);
            let (features, system) =
                (features(batch, report, &pool, coverage.as_ref(), &issues), sentence.system());
            report.system = system.map(String::from);
            report.segment = Some(Assessment {
                risk: rounded(logistic(self.risk.of(&features, system))),
                expected_penalty: rounded(
                    MOST_PENALTY * logistic(self.penalty.of(&features, system)),
                ),
                group: sentence.group.clone().unwrap_or_else(|| sentence.id.clone()),
                issues,
                features,
                outputs: None,
            });
        }
    }
}

/// Of a longer list, the top is shown.
const MOST_SHOWN: usize = 16;

/// Lets assessed reports keep their pools' texts, which the members of one pool share.
pub fn keep_outputs(batch: &Batch, reports: &mut [Report]) {
    let mut last: Option<(usize, Outputs)> = None;
    let shown =
        |it: &Hypothesis| (it.system().map(String::from), batch.get(it.passage.text).into());
    for (sentence, report) in batch.sentences.iter().zip(reports) {
        let count = if sentence.member.is_some() { usize::MAX } else { MOST_SHOWN };
        let listed = sentence.given.iter().chain(sentence.hypotheses.iter().take(count));
        let outputs = match last.take() {
            Some((index, outputs)) if index == sentence.index => outputs,
            _ if sentence.translation().is_none() => [(None, String::new())].into(),
            _ => listed.map(shown).collect(),
        };
        if let Some(it) = &mut report.segment {
            it.outputs = Some((outputs.clone(), sentence.member.unwrap_or(0)));
        }
        last = Some((sentence.index, outputs));
    }
}

/// Reading in this order finds the most penalty for each character.
pub fn urgency(report: &Report) -> f64 {
    report
        .segment
        .as_ref()
        .map_or(report.expected_error, |it| it.expected_penalty / report.size().max(1) as f64)
}
