//! Losses with their gradients, for an optimizer to minimize.

use std::ops::Range;

use super::dense::Dense;
use super::problem::Problem;
use super::relative::Relative;
use crate::quality::bleu::{LENGTH, MATCHES, ORDER, REFERENCE_LENGTH, TOTALS, WIDTH};
use crate::simd::{Isa, Kernel, Vector, exponentials};

/// How sharp the corner of the brevity penalty is. A true corner would stall the optimizer.
const SHARPNESS: f64 = 1000.0;
/// Added to each count, so that an order with no match has a logarithm.
const SMOOTHING: f64 = 0.01;

#[derive(Clone, Copy)]
pub enum Loss<'a> {
    /// The ranking SVM's: over lists, the mean squared hinge of each good row against each bad.
    PairwiseHinge,
    /// Minus the mean quality that a softmax over each list expects.
    ExpectedQuality,
    /// Minus the log BLEU of the statistics that it expects. They are given row by row.
    ExpectedBleu(&'a [u32]),
}

/// What a loss needs to know of the rows.
enum Targets {
    /// For each list, its good rows and its bad ones.
    Pairs(Vec<(Vec<usize>, Vec<usize>)>),
    Costs(Vec<f64>),
    Statistics(Dense),
}

/// A loss on one problem.
pub struct Objective {
    rows: Relative,
    targets: Targets,
    /// For each row: its score, and the loss's slope by that score.
    scores: Vec<f64>,
    slopes: Vec<f64>,
    isa: Isa,
}

impl Objective {
    pub fn new(problem: &Problem, loss: Loss, isa: Isa) -> Self {
        let rows = Relative::of(problem);
        let targets = match loss {
            Loss::PairwiseHinge => {
                let each = problem.lists.iter().zip(&rows.list_starts).map(|(&list, &start)| {
                    let renumbered = |mut some: Vec<usize>| {
                        some.iter_mut().for_each(|row| *row = *row - rows.origins[start] + start);
                        some
                    };
                    let (good, bad) = problem.good_and_bad(list);
                    (renumbered(good), renumbered(bad))
                });
                Targets::Pairs(each.collect())
            }
            Loss::ExpectedQuality => {
                let cost = |&row: &usize| -problem.quality[row] / problem.lists.len() as f64;
                Targets::Costs(rows.origins.iter().map(cost).collect())
            }
            Loss::ExpectedBleu(statistics) => {
                let mut counts = Dense::zeros(rows.origins.len(), WIDTH);
                for (row, &origin) in rows.origins.iter().enumerate() {
                    for (column, &count) in statistics[origin * WIDTH..][..WIDTH].iter().enumerate()
                    {
                        counts.set(row, column, count as f32);
                    }
                }
                Targets::Statistics(counts)
            }
        };
        let zeros = vec![0.0; rows.padded_rows()];
        Self { rows, targets, scores: zeros.clone(), slopes: zeros, isa }
    }

    /// The problem's columns that have a factor. Weights and gradients are for these, in this order.
    pub fn columns(&self) -> &[usize] {
        &self.rows.columns
    }

    /// Gives the loss at these `weights`, and writes its `gradient`.
    pub fn evaluate(&mut self, weights: &[f64], gradient: &mut [f64]) -> f64 {
        self.isa.run(Evaluation { objective: self, weights, gradient })
    }
}

struct Evaluation<'a> {
    objective: &'a mut Objective,
    weights: &'a [f64],
    gradient: &'a mut [f64],
}

impl Kernel for Evaluation<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<V: Vector>(self) -> f64 {
        let Objective { rows, targets, scores, slopes, .. } = self.objective;
        let lists = || rows.list_starts.windows(2).map(|ends| ends[0]..ends[1]);
        rows.scores(self.weights, scores);
        let loss = match targets {
            Targets::Pairs(pairs) => pairwise_hinge(pairs, scores, slopes),
            Targets::Costs(costs) => {
                softmax(scores, lists());
                slopes[..costs.len()].copy_from_slice(costs);
                expected_cost(scores, slopes, lists())
            }
            Targets::Statistics(counts) => {
                softmax(scores, lists());
                let (loss, by_count) = log_bleu_loss(&counts.transposed_times(scores));
                counts.times(&by_count, slopes);
                expected_cost(scores, slopes, lists());
                loss
            }
        };
        rows.gradient(slopes, self.gradient);
        loss
    }
}

fn pairwise_hinge(pairs: &[(Vec<usize>, Vec<usize>)], scores: &[f64], slopes: &mut [f64]) -> f64 {
    let mut loss = 0.0;
    slopes.fill(0.0);
    for (good, bad) in pairs {
        let share = 1.0 / (good.len() * bad.len() * pairs.len()) as f64;
        for &row in good {
            for &rival in bad {
                let shortfall = (1.0 - scores[row] + scores[rival]).max(0.0);
                loss += share * shortfall * shortfall;
                slopes[row] -= 2.0 * share * shortfall;
                slopes[rival] += 2.0 * share * shortfall;
            }
        }
    }
    loss
}

/// Turns each list's scores into chances that sum to 1.
#[inline(always)]
fn softmax(scores: &mut [f64], lists: impl Iterator<Item = Range<usize>> + Clone) {
    for list in lists.clone() {
        let own = &mut scores[list];
        let best =
            own.iter().fold(f64::NEG_INFINITY, |best, &it| if it > best { it } else { best });
        own.iter_mut().for_each(|score| *score -= best);
    }
    exponentials(scores);
    for list in lists {
        let own = &mut scores[list];
        let share = own.iter().sum::<f64>().recip();
        own.iter_mut().for_each(|chance| *chance *= share);
    }
}

/// Gives the sum of the lists' expected costs, and turns each row's cost into that sum's slope.
#[inline(always)]
fn expected_cost(
    chances: &[f64],
    costs: &mut [f64],
    lists: impl Iterator<Item = Range<usize>>,
) -> f64 {
    let mut sum = 0.0;
    for list in lists {
        let (chances, costs) = (&chances[list.clone()], &mut costs[list]);
        let mean: f64 = chances.iter().zip(&*costs).map(|(chance, cost)| chance * cost).sum();
        costs.iter_mut().zip(chances).for_each(|(cost, chance)| *cost = chance * (*cost - mean));
        sum += mean;
    }
    sum
}

/// Minus the log BLEU of some expected counts, and its slope by each of them.
fn log_bleu_loss(counts: &[f64]) -> (f64, [f64; WIDTH]) {
    let expected: [f64; WIDTH] = std::array::from_fn(|k| counts[k] + SMOOTHING);
    let ratio = expected[REFERENCE_LENGTH] / expected[LENGTH];
    let corner = SHARPNESS * (ratio - 1.0);
    let mut loss = (corner.max(0.0) + (-corner.abs()).exp().ln_1p()) / SHARPNESS;
    let mut slopes = [0.0; WIDTH];
    slopes[REFERENCE_LENGTH] = 1.0 / (1.0 + (-corner).exp()) / expected[LENGTH];
    slopes[LENGTH] = -slopes[REFERENCE_LENGTH] * ratio;
    for (matches, totals) in (0..ORDER).map(|n| (MATCHES + n, TOTALS + n)) {
        loss -= (expected[matches] / expected[totals]).ln() / ORDER as f64;
        slopes[matches] = -1.0 / (ORDER as f64 * expected[matches]);
        slopes[totals] = 1.0 / (ORDER as f64 * expected[totals]);
    }
    (loss, slopes)
}
