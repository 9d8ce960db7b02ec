//! Minimum Bayes risk: each hypothesis's mean score with its list, or its pseudo-references, as references.

use indexmap::IndexMap;

use super::means::Means;
use super::metric::{Metric, Splitting, rows_of};
use crate::control::Control;
use crate::error::Result;
use crate::lists::{Batch, Passage, Sentence, Weighting};
use crate::meaning::Matches;

/// Some texts, each once. Samples often repeat, and a copy needs no scoring of its own.
#[derive(Clone)]
pub struct Distinct {
    pub passages: Vec<Passage>,
    /// Each one's share of the weight, with that of its copies.
    pub weights: Vec<f64>,
    /// For each of the texts as they came, its place among these.
    pub places: Vec<usize>,
}

impl Distinct {
    fn of(batch: &Batch, passages: impl Iterator<Item = Passage>, weights: &[f64]) -> Self {
        let mut known = IndexMap::with_capacity_and_hasher(
            weights.len(),
            foldhash::fast::RandomState::default(),
        );
        let total: f64 = weights.iter().sum();
        let places = passages.zip(weights).map(|(passage, weight)| {
            let entry = known.entry(batch.text(passage));
            let place = entry.index();
            entry.or_insert((passage, 0.0)).1 += weight / total;
            place
        });
        let places = places.collect();
        let (passages, weights) = known.into_values().unzip();
        Self { passages, weights, places }
    }
}

/// What is compared for one list.
pub struct Comparison {
    pub hypotheses: Distinct,
    pseudo_references: Option<Distinct>,
}

impl Comparison {
    /// As a reference, a hypothesis weighs the exponential of its score times `scale`.
    /// Pseudo-references all weigh the same.
    pub fn of(batch: &Batch, sentence: &Sentence, scale: f64) -> Self {
        let mut weights = Weighting::Prob(scale).weights(batch, sentence);
        weights.resize(weights.len().max(1), 1.0);
        let given = &sentence.extras().pseudo_references;
        Self {
            hypotheses: Distinct::of(batch, rows_of(batch, sentence), &weights),
            pseudo_references: (!given.is_empty())
                .then(|| Distinct::of(batch, given.iter().copied(), &vec![1.0; given.len()])),
        }
    }

    pub fn references(&self) -> &Distinct {
        self.pseudo_references.as_ref().unwrap_or(&self.hypotheses)
    }

    fn by_metric(
        &self,
        batch: &Batch,
        sentence: &Sentence,
        metric: Metric,
        control: &Control,
    ) -> Result<Vec<f64>> {
        let others = self.pseudo_references.iter().flat_map(|it| &it.passages);
        let texts = self.hypotheses.passages.iter().chain(others).map(|&it| batch.keys(it));
        let bags = &metric.bags(texts, Splitting::of(batch, sentence));
        let (hypotheses, weights) = (self.hypotheses.passages.len(), &self.references().weights);
        let references = bags.texts() - weights.len()..bags.texts();
        batch.settings.isa.run(Means { bags, metric, hypotheses, references, weights, control })
    }

    fn by_meaning(&self, batch: &Batch, control: &Control) -> Result<Vec<f64>> {
        let encoded = |texts: &Distinct| -> Vec<_> {
            texts.passages.iter().map(|&it| batch.encoded(it)).collect()
        };
        let (hypotheses, references) = (encoded(&self.hypotheses), encoded(self.references()));
        let (mut means, weights) = (vec![0.0; hypotheses.len()], &self.references().weights);
        // Likeness is the same both ways, so within a list each pair is compared once.
        let is_own = self.pseudo_references.is_none();
        for (one, ours) in hypotheses.iter().enumerate() {
            control.check()?;
            for (other, theirs) in references.iter().enumerate().skip(if is_own { one } else { 0 })
            {
                let (Some(ours), Some(theirs)) = (ours, theirs) else { continue };
                let likeness =
                    f64::from(Matches::between(batch.settings.isa, ours, theirs).likeness());
                means[one] += likeness * weights[other];
                if is_own && other != one {
                    means[other] += likeness * weights[one];
                }
            }
        }
        Ok(means)
    }
}

/// Gives a value for each row of the batch. With an encoder's vectors, likeness in meaning counts
/// as much as the metric.
pub fn expected_utilities(
    batch: &Batch,
    metric: Metric,
    scale: f64,
    control: &Control,
) -> Result<Vec<f64>> {
    let mut all = Vec::new();
    for sentence in &batch.sentences {
        let comparison = Comparison::of(batch, sentence, scale);
        let mut utilities = comparison.by_metric(batch, sentence, metric, control)?;
        if batch.vectors.get().is_some() {
            for (utility, likeness) in
                utilities.iter_mut().zip(comparison.by_meaning(batch, control)?)
            {
                *utility = (*utility + 100.0 * likeness) / 2.0;
            }
        }
        all.extend(comparison.hypotheses.places.iter().map(|&place| utilities[place]));
    }
    Ok(all)
}
