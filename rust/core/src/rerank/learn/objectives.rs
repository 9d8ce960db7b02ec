//! Losses with their gradients, for an optimizer to minimize.

use super::problem::{Problem, Rows};
use crate::control::Control;
use crate::error::Result;
use crate::quality::bleu::{LENGTH, MATCHES, ORDER, REFERENCE_LENGTH, TOTALS, WIDTH};

/// How sharp the corner of the brevity penalty is. A true corner would stall the optimizer.
const SHARPNESS: f64 = 1000.0;
/// Added to each count, so that an order with no match has a logarithm.
const SMOOTHING: f64 = 0.01;

fn add_row(rows: &Rows, row: usize, amount: f64, gradient: &mut [f64]) {
    rows.row(row).for_each(|(column, value)| gradient[column] += amount * value);
}

/// The ranking SVM's loss: over lists, the mean squared hinge of each good row against each bad.
pub fn pairwise_hinge(
    problem: &Problem,
    weights: &[f64],
    control: &Control,
) -> Result<(f64, Vec<f64>)> {
    let (mut loss, mut gradient) = (0.0, vec![0.0; weights.len()]);
    for &list in problem.lists {
        control.check()?;
        let (good, bad) = problem.good_and_bad(list);
        let share = 1.0 / (good.len() * bad.len() * problem.lists.len()) as f64;
        let mut rivals: Vec<_> =
            bad.iter().map(|&row| (problem.rows.dot(row, weights), 0.0)).collect();
        for &row in &good {
            let (score, mut slope) = (problem.rows.dot(row, weights), 0.0);
            for (theirs, their_slope) in &mut rivals {
                let shortfall = (1.0 - score + *theirs).max(0.0);
                loss += share * shortfall * shortfall;
                slope -= 2.0 * share * shortfall;
                *their_slope += 2.0 * share * shortfall;
            }
            add_row(&problem.rows, row, slope, &mut gradient);
        }
        for (&row, (_, slope)) in bad.iter().zip(rivals) {
            add_row(&problem.rows, row, slope, &mut gradient);
        }
    }
    Ok((loss, gradient))
}

/// For each row of the problem's lists, its share in a softmax over its list.
fn chances(problem: &Problem, weights: &[f64], control: &Control) -> Result<Vec<(usize, f64)>> {
    let mut chances = Vec::new();
    for list in problem.lists.iter().map(|&list| problem.rows.list(list)) {
        control.check()?;
        let start = chances.len();
        chances.extend(list.map(|row| (row, problem.rows.dot(row, weights))));
        let own = &mut chances[start..];
        let best = own.iter().map(|it| it.1).fold(f64::NEG_INFINITY, f64::max);
        own.iter_mut().for_each(|it| it.1 = (it.1 - best).exp());
        let total: f64 = own.iter().map(|it| it.1).sum();
        own.iter_mut().for_each(|it| it.1 /= total);
    }
    Ok(chances)
}

/// The sum of the lists' expected costs, and its gradient.
fn expected_cost(
    problem: &Problem,
    mut chances: &[(usize, f64)],
    cost: impl Fn(usize) -> f64,
) -> (f64, Vec<f64>) {
    let (mut sum, mut gradient) = (0.0, vec![0.0; problem.rows.width]);
    for list in problem.lists.iter().map(|&list| problem.rows.list(list)) {
        let own;
        (own, chances) = chances.split_at(list.len());
        let mean: f64 = own.iter().map(|&(row, chance)| chance * cost(row)).sum();
        for &(row, chance) in own {
            add_row(&problem.rows, row, chance * (cost(row) - mean), &mut gradient);
        }
        sum += mean;
    }
    (sum, gradient)
}

/// Minus the mean quality that a softmax over each list expects.
pub fn expected_quality(
    problem: &Problem,
    weights: &[f64],
    control: &Control,
) -> Result<(f64, Vec<f64>)> {
    let cost = |row: usize| -problem.quality[row] / problem.lists.len() as f64;
    Ok(expected_cost(problem, &chances(problem, weights, control)?, cost))
}

/// Minus the log BLEU of the statistics that a softmax over each list expects.
pub fn expected_bleu(
    problem: &Problem,
    statistics: &[u32],
    weights: &[f64],
    control: &Control,
) -> Result<(f64, Vec<f64>)> {
    let (chances, statistics) =
        (chances(problem, weights, control)?, statistics.as_chunks::<WIDTH>().0);
    let expected = chances.iter().fold([SMOOTHING; WIDTH], |sums, &(row, chance)| {
        std::array::from_fn(|k| sums[k] + chance * f64::from(statistics[row][k]))
    });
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

    let cost =
        |row: usize| (0..WIDTH).map(|k| slopes[k] * f64::from(statistics[row][k])).sum::<f64>();
    Ok((loss, expected_cost(problem, &chances, cost).1))
}
