//! Minimum Bayes risk: each hypothesis's mean score with the others as its references.

use super::bags::{Bags, Order};
use super::metric::{Metric, rows_of};
use super::{bleu, chrf};
use crate::control::Control;
use crate::error::Result;
use crate::lists::{Batch, Sentence, Weighting};
use crate::meaning::Matches;
use crate::simd::{Kernel, Vector};

/// A row of bits for each text, and the words in a row.
fn bit_rows(order: &Order, texts: usize) -> (Vec<u64>, usize) {
    let stride = order.size().div_ceil(64);
    let mut bits = vec![0; texts * stride];
    for text in 0..texts {
        for &gram in order.of(text) {
            bits[text * stride + gram as usize / 64] |= 1 << (gram % 64);
        }
    }
    (bits, stride)
}

struct Pairs<'a> {
    bags: Bags,
    metric: Metric,
    weights: &'a [f64],
    control: &'a Control,
}

impl Pairs<'_> {
    #[inline(always)]
    fn utility(&self, ours: f64, theirs: f64, matches: &[f64; chrf::ORDER]) -> f64 {
        let grams = |length: f64, n: usize| (length - n as f64).max(0.0);
        match self.metric {
            Metric::Bleu => {
                let [a, b, c, d, ..] = *matches;
                let [e, f, g, h] = std::array::from_fn(|n| grams(ours, n));
                bleu::score(&[ours, theirs, a, b, c, d, e, f, g, h], true)
            }
            Metric::Chrf => {
                let row: [_; chrf::ORDER] =
                    std::array::from_fn(|n| [grams(ours, n), grams(theirs, n), matches[n]]);
                chrf::score(row.as_flattened())
            }
        }
    }
}

impl Kernel for Pairs<'_> {
    type Output = Result<Vec<f64>>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let count = self.bags.texts();
        let sets: Vec<_> = self.bags.orders.iter().map(|order| bit_rows(order, count)).collect();
        let mut sums = vec![0.0; count];
        for one in 0..count {
            self.control.check()?;
            for other in one..count {
                let mut matches = [0.0; chrf::ORDER];
                for (shared, (bits, stride)) in matches.iter_mut().zip(&sets) {
                    let both = bits[one * stride..][..*stride].iter().zip(&bits[other * stride..]);
                    *shared = both.map(|(a, b)| (a & b).count_ones()).sum::<u32>().into();
                }
                let [ours, theirs] = [one, other].map(|text| self.bags.length(text) as f64);
                sums[one] += self.weights[other] * self.utility(ours, theirs, &matches);
                if other != one {
                    sums[other] += self.weights[one] * self.utility(theirs, ours, &matches);
                }
            }
        }
        let total: f64 = self.weights.iter().sum();
        Ok(sums.into_iter().map(|sum| sum / total).collect())
    }
}

fn likeness_in_meaning(
    batch: &Batch,
    list: &Sentence,
    weights: &[f64],
    control: &Control,
) -> Result<Vec<f64>> {
    let all: Vec<_> = batch.list(list).iter().map(|it| batch.encoded(it.passage)).collect();
    let (mut means, total) = (vec![0.0; all.len()], weights.iter().sum::<f64>());
    for one in 0..all.len() {
        control.check()?;
        for other in one..all.len() {
            let (Some(ours), Some(theirs)) = (all[one], all[other]) else { continue };
            let likeness = f64::from(Matches::between(batch.settings.isa, ours, theirs).likeness());
            means[one] += likeness * weights[other] / total;
            means[other] += if other == one { 0.0 } else { likeness * weights[one] / total };
        }
    }
    Ok(means)
}

/// With an encoder's vectors, likeness in meaning counts as much as the metric.
///
/// A value for each row of the batch. A reference weighs the exponential of its score × `scale`.
pub fn expected_utilities(
    batch: &Batch,
    metric: Metric,
    scale: f64,
    control: &Control,
) -> Result<Vec<f64>> {
    let lists = batch.sentences.iter().map(|sentence| {
        let mut weights = Weighting::Prob(scale).weights(batch, sentence);
        weights.resize(weights.len().max(1), 1.0);
        let bags = metric.bags(batch, rows_of(batch, sentence), usize::MAX);
        let mut utilities =
            batch.settings.isa.run(Pairs { bags, metric, weights: &weights, control })?;
        if batch.vectors.get().is_some() {
            let senses = likeness_in_meaning(batch, sentence, &weights, control)?;
            utilities
                .iter_mut()
                .zip(senses)
                .for_each(|(it, sense)| *it = (*it + 100.0 * sense) / 2.0);
        }
        Ok(utilities)
    });
    Ok(lists.collect::<Result<Vec<_>>>()?.concat())
}
