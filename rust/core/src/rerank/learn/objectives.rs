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

/// Minus the log BLEU of the statistics that a softmax over each list expects.
pub fn expected_bleu(
    problem: &Problem,
    statistics: &[u32],
    weights: &[f64],
    control: &Control,
) -> Result<(f64, Vec<f64>)> {
    let (rows, statistics) = (&problem.rows, statistics.as_chunks::<WIDTH>().0);
    let (mut chances, mut expected) = (Vec::new(), [SMOOTHING; WIDTH]);
    for list in problem.lists.iter().map(|&list| rows.list(list)) {
        control.check()?;
        let start = chances.len();
        chances.extend(list.clone().map(|row| rows.dot(row, weights)));
        let own = &mut chances[start..];
        let best = own.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        own.iter_mut().for_each(|score| *score = (*score - best).exp());
        let total: f64 = own.iter().sum();
        for (chance, row) in own.iter_mut().zip(list) {
            *chance /= total;
            expected =
                std::array::from_fn(|k| expected[k] + *chance * f64::from(statistics[row][k]));
        }
    }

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
    let (mut gradient, mut rest) = (vec![0.0; weights.len()], &chances[..]);
    for list in problem.lists.iter().map(|&list| rows.list(list)) {
        let own;
        (own, rest) = rest.split_at(list.len());
        let mean: f64 = list.clone().zip(own).map(|(row, chance)| chance * cost(row)).sum();
        for (row, chance) in list.zip(own) {
            add_row(rows, row, chance * (cost(row) - mean), &mut gradient);
        }
    }
    Ok((loss, gradient))
}
