//! Learners that update on their mistakes: four perceptrons, and Winnow.

use super::problem::Problem;
use crate::control::Control;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Perceptron,
    MultiBias,
    Splitting,
    Ordinal,
    Winnow,
}

const MARGIN: f64 = 1.0;
const WINNOW_RATE: f64 = 0.02;
/// Keeps Winnow's exponentials finite on data that nothing separates.
const WINNOW_BOUND: f64 = 20.0;

pub struct Online<'a> {
    problem: Problem<'a>,
    rule: Rule,
    weights: Vec<f64>,
    /// Winnow's two weights for a feature are the exponentials of this and of its negative.
    exponents: Vec<f64>,
    /// Each change times the step at which it came, from which the average follows.
    weighted_changes: Vec<f64>,
    biases: Vec<f64>,
    step: f64,
    mistakes: usize,
}

impl<'a> Online<'a> {
    /// Visits `problem.lists` in each of the `orders` of their places, until a pass has no mistake.
    ///
    /// Gives the weights averaged over the visits, and the mistakes of the last pass.
    pub fn train(
        problem: Problem<'a>,
        rule: Rule,
        orders: &[u32],
        control: &Control,
    ) -> Result<(Vec<f64>, usize)> {
        let zeros = vec![0.0; problem.rows.width];
        let mut learner = Self {
            problem,
            rule,
            weights: zeros.clone(),
            exponents: zeros.clone(),
            weighted_changes: zeros,
            biases: vec![0.0; problem.lists.len()],
            step: 0.0,
            mistakes: 0,
        };
        for order in orders.chunks(problem.lists.len().max(1)) {
            learner.mistakes = 0;
            for &place in order {
                control.check()?;
                learner.visit(place as usize);
                learner.step += 1.0;
            }
            if learner.mistakes == 0 {
                break;
            }
        }
        let pairs = learner.weights.iter().zip(&learner.weighted_changes);
        let average = pairs.map(|(weight, changes)| weight - changes / learner.step.max(1.0));
        Ok((average.collect(), learner.mistakes))
    }

    fn update(&mut self, row: usize, amount: f64) {
        for (column, value) in self.problem.rows.row(row) {
            let factor = self.problem.factors[column];
            let change = if self.rule == Rule::Winnow {
                let exponent = &mut self.exponents[column];
                *exponent += WINNOW_RATE * amount * value * factor;
                *exponent = exponent.clamp(-WINNOW_BOUND, WINNOW_BOUND);
                2.0 * exponent.sinh() * factor - self.weights[column]
            } else {
                amount * value * factor * factor
            };
            self.weights[column] += change;
            self.weighted_changes[column] += self.step * change;
        }
    }

    fn score(&self, row: usize) -> f64 {
        self.problem.rows.dot(row, &self.weights)
    }

    fn visit(&mut self, place: usize) {
        let list = self.problem.lists[place];
        if self.rule == Rule::Ordinal {
            let rows = self.problem.best_first(list);
            // The published gap of 20 ranks is for lists of 1000.
            let (count, gap) = (rows.len(), rows.len() / 50);
            let pairs =
                (1..=count).flat_map(|j| ((2 * j).max(j + gap) + 1..=count).map(move |l| (j, l)));
            let pairs = pairs.map(|(j, l)| (j - 1, l - 1, 1.0 / j as f64 - 1.0 / l as f64));
            return self.separate(&rows, pairs);
        }
        let (good, bad) = self.problem.good_and_bad(list);
        match self.rule {
            Rule::Splitting => {
                let rows = [&good[..], &bad].concat();
                let pairs = (0..good.len())
                    .flat_map(|j| (good.len()..rows.len()).map(move |l| (j, l, 1.0)));
                self.separate(&rows, pairs);
            }
            Rule::Winnow => {
                for (&better, &worse) in good.iter().zip(&bad) {
                    self.separate(&[better, worse], [(0, 1, 1.0)].into_iter());
                }
            }
            _ => {
                let bias = if self.rule == Rule::MultiBias { place } else { 0 };
                for turn in 0..good.len().max(bad.len()) {
                    for (rows, sign) in [(&good, 1.0), (&bad, -1.0)] {
                        if let Some(&row) = rows.get(turn)
                            && sign * (self.score(row) + self.biases[bias]) < MARGIN
                        {
                            self.update(row, sign);
                            self.biases[bias] += sign;
                            self.mistakes += 1;
                        }
                    }
                }
            }
        }
    }

    /// Sums the updates of the pairs that are too close, and then applies them.
    fn separate(&mut self, rows: &[usize], pairs: impl Iterator<Item = (usize, usize, f64)>) {
        let scores: Vec<_> = rows.iter().map(|&row| self.score(row)).collect();
        let mut amounts = vec![0.0; rows.len()];
        for (better, worse, weight) in pairs {
            let differ = self.problem.quality[rows[better]] > self.problem.quality[rows[worse]];
            if differ && scores[better] - scores[worse] < MARGIN * weight {
                amounts[better] += weight;
                amounts[worse] -= weight;
                self.mistakes += 1;
            }
        }
        for (&row, amount) in rows.iter().zip(amounts).filter(|(_, amount)| *amount != 0.0) {
            self.update(row, amount);
        }
    }
}
