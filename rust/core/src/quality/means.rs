//! Each hypothesis's mean score against some references.

use std::array::from_fn;
use std::ops::Range;

use super::bags::Bags;
use super::matches::Holders;
use super::metric::Metric;
use super::{bleu, chrf};
use crate::control::Control;
use crate::error::Result;
use crate::simd::{Kernel, Vector};

/// References go in eights, whatever the processor, so that sums have one order.
type Eight = [f64; 8];

/// What is known of eight references, for each order.
#[derive(Clone, Copy, Default)]
struct Totals {
    grams: [Eight; chrf::MOST_ORDERS],
    /// One over each of those, or 0 where there are none.
    inverses: [Eight; chrf::MOST_ORDERS],
}

fn inverse(count: f64) -> f64 {
    if count > 0.0 { 1.0 / count } else { 0.0 }
}

/// The first texts of the `bags` are the hypotheses. The references may be the same texts.
pub(super) struct Means<'a> {
    pub bags: &'a Bags,
    pub metric: Metric,
    pub hypotheses: usize,
    pub references: Range<usize>,
    /// One for each reference. They sum to 1.
    pub weights: &'a [f64],
    pub control: &'a Control,
}

impl Means<'_> {
    fn totals(&self, first: usize) -> Totals {
        let mut totals = Totals::default();
        for (lane, reference) in (first..self.references.end).take(8).enumerate() {
            for n in 0..self.bags.orders.len() {
                totals.grams[n][lane] = self.bags.total(reference, n).into();
                totals.inverses[n][lane] = inverse(totals.grams[n][lane]);
            }
        }
        totals
    }

    /// One hypothesis's scores against eight references. `matches` gives those of the nth order.
    #[inline(always)]
    fn scores(
        &self,
        ours: &[[f64; 2]],
        theirs: &Totals,
        matches: impl Fn(usize) -> [i32; 8],
    ) -> Eight {
        let mut scores = Eight::default();
        if self.metric == Metric::Bleu {
            for (lane, score) in scores.iter_mut().enumerate() {
                let [a, b, c, d] = from_fn(|n| matches(n)[lane].into());
                let [e, f, g, h] = from_fn(|n| ours[n][0]);
                *score = bleu::score(&[e, theirs.grams[0][lane], a, b, c, d, e, f, g, h], true);
            }
            return scores;
        }
        let [mut precision, mut recall, mut orders] = [Eight::default(); 3];
        for (n, &[grams, inverse]) in ours.iter().enumerate() {
            let (matches, has_grams) = (matches(n), grams.min(1.0));
            for lane in 0..8 {
                precision[lane] += f64::from(matches[lane]) * inverse;
                recall[lane] += f64::from(matches[lane]) * theirs.inverses[n][lane];
                orders[lane] += if theirs.grams[n][lane] > 0.0 { has_grams } else { 0.0 };
            }
        }
        for lane in 0..8 {
            scores[lane] = chrf::of_sums(precision[lane], recall[lane], orders[lane]);
        }
        scores
    }
}

impl Kernel for Means<'_> {
    type Output = Result<Vec<f64>>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let (mut sums, most) = (vec![Eight::default(); self.hypotheses], Holders::<V>::MOST);
        for (first, weights) in self.references.clone().step_by(most).zip(self.weights.chunks(most))
        {
            let references = first..first + weights.len();
            let mut holders = Vec::new();
            for order in &self.bags.orders {
                holders.push(Holders::<V>::of(order, references.clone()));
            }
            let totals: Vec<_> = references.step_by(8).map(|it| self.totals(it)).collect();
            let padded = |some: &[f64]| from_fn(|lane| some.get(lane).copied().unwrap_or(0.0));
            let weights: Vec<Eight> = weights.chunks(8).map(padded).collect();
            let mut matches = vec![[0; 8]; holders.len() * totals.len()];
            let mut ours = vec![[0.0; 2]; holders.len()];
            for (text, sum) in sums.iter_mut().enumerate() {
                self.control.check()?;
                for (n, own) in matches.chunks_exact_mut(totals.len()).enumerate() {
                    holders[n].count(text, own);
                    let grams = self.bags.total(text, n).into();
                    ours[n] = [grams, inverse(grams)];
                }
                for (at, (theirs, weights)) in totals.iter().zip(&weights).enumerate() {
                    let scores = self.scores(&ours, theirs, |n| matches[n * totals.len() + at]);
                    for lane in 0..8 {
                        sum[lane] += weights[lane] * scores[lane];
                    }
                }
            }
        }
        // Scores that are equal but for the last bits of their arithmetic should tie.
        Ok(sums.iter().map(|sum| (sum.iter().sum::<f64>() * 1e10).round() / 1e10).collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;
    use crate::quality::metric::Splitting;
    use crate::simd::Isa;

    /// Scores one pair at a time, from its statistics.
    fn naive_mean(metric: Metric, text: &str, references: &[String], weights: &[f64]) -> f64 {
        let scores = references.iter().map(|reference| {
            let (bags, mut row) =
                (metric.bags([&**reference, text].into_iter(), Splitting::Given), Vec::new());
            metric.push_statistics(&bags, 1, &mut row);
            metric.score(&row.into_iter().map(f64::from).collect::<Vec<_>>(), true)
        });
        scores.zip(weights).map(|(score, weight)| score * weight).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20, ..naive::seeded() })]

        #[test]
        fn equal_the_mean_of_each_pairs_score(
            hypotheses in prop::collection::vec(prop_oneof!["[ab ,]{0,12}", "[ab ]{380,600}"], 1..4),
            distinct in prop::collection::vec(prop_oneof![9 => "[ab é]{0,20}", 1 => "[ab ]{400,600}"], 1..12),
            count in prop_oneof![1..20usize, 510..520usize],
            metric in prop::sample::select(&[Metric::Bleu, Metric::Chrf, Metric::ChrfPlusPlus][..]),
        ) {
            let references: Vec<_> = distinct.iter().cycle().take(count).cloned().collect();
            let weights: Vec<_> = (1..=count).map(|at| 2.0 * at as f64 / (count * (count + 1)) as f64).collect();
            let bags = &metric.bags(hypotheses.iter().chain(&references).map(|it| &**it), Splitting::Given);
            let found = Isa::available().map(|isa| {
                let (hypotheses, control) = (hypotheses.len(), &Control::default());
                let references = hypotheses..hypotheses + count;
                isa.run(Means { bags, metric, hypotheses, references, weights: &weights, control }).unwrap()
            });
            let found: Vec<_> = found.collect();
            prop_assert!(found.iter().all(|means| *means == found[0]));
            for (text, mean) in hypotheses.iter().zip(&found[0]) {
                prop_assert!((mean - naive_mean(metric, text, &references, &weights)).abs() < 1e-9);
            }
        }
    }
}
