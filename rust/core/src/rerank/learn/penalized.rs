//! Fits weights by a loss plus a penalty on their squared distance from a centre.

use super::lbfgs::minimize;
use super::objectives::{Loss, Objective};
use super::problem::Problem;
use crate::control::Control;
use crate::error::Result;
use crate::simd::Isa;

/// Gives a weight for each column, for each of the `penalties`. Each fit starts from the one before.
///
/// The penalty is on the weights of the columns times their factors, and the `centre` is in
/// those units too.
pub fn fit_penalized(
    problem: &Problem,
    loss: Loss,
    centre: &[f64],
    penalties: &[f64],
    control: &Control,
) -> Result<Vec<Vec<f64>>> {
    let mut objective = Objective::new(problem, loss, Isa::from_environment()?);
    let columns = objective.columns().to_vec();
    let [factors, centre] = [problem.factors, centre]
        .map(|all| columns.iter().map(|&column| all[column]).collect::<Vec<_>>());
    let (mut found, mut weights, mut path) = (centre.clone(), centre.clone(), Vec::new());
    for &penalty in penalties {
        let mut penalized = |scaled: &[f64], gradient: &mut [f64]| {
            for ((weight, scaled), factor) in weights.iter_mut().zip(scaled).zip(&factors) {
                *weight = scaled * factor;
            }
            let (loss, mut squares) = (objective.evaluate(&weights, gradient), 0.0);
            for (at, slope) in gradient.iter_mut().enumerate() {
                let away = scaled[at] - centre[at];
                (*slope, squares) = (*slope * factors[at] + penalty * away, squares + away * away);
            }
            loss + penalty / 2.0 * squares
        };
        found = minimize(&mut penalized, found, control)?;
        let mut all = vec![0.0; problem.factors.len()];
        for (at, &column) in columns.iter().enumerate() {
            all[column] = found[at] * factors[at];
        }
        path.push(all);
    }
    Ok(path)
}
