//! The regressions with 0, 1, 2 and more components, and their errors on other rows.

use super::design::dot;
use super::moments::Moments;
use super::nipals::{Component, nipals};

pub struct Path {
    /// Their coefficients are in the units of the features.
    pub components: Vec<Component>,
    mean: Vec<f64>,
}

impl Path {
    /// Fits all the folds but the one `without`.
    pub fn fit(folds: &[Moments], without: Option<usize>, most: usize, standardize: bool) -> Self {
        let mut kept = (0..folds.len()).filter(|&at| Some(at) != without).map(|at| &folds[at]);
        let mut sum = kept.next().expect("a fold to fit").clone();
        kept.for_each(|fold| sum.add(fold));
        let Moments { count, mean, mut scatter } = sum;
        let width = mean.len();
        let mut spread = vec![1.0; width];
        for at in (0..width - 1).filter(|_| standardize) {
            let deviation = (scatter[at * width + at] / (count.max(2) - 1) as f64).sqrt();
            // A constant column can keep a deviation of rounding error, which must not be blown up.
            spread[at] = if deviation > 1e-12 * mean[at].abs() { deviation } else { f64::INFINITY };
        }
        for (row, down) in scatter.chunks_mut(width).zip(&spread).filter(|_| standardize) {
            row.iter_mut().zip(&spread).for_each(|(value, across)| *value /= down * across);
        }
        let mut components = nipals(&scatter, most);
        for component in &mut components {
            component.coefficients.iter_mut().zip(&spread).for_each(|(it, spread)| *it /= spread);
        }
        Self { components, mean }
    }

    /// The coefficients and the intercept. Past the last component that the data allows, that one's.
    pub fn line(&self, components: usize) -> (Vec<f64>, f64) {
        let (response, mean) = self.mean.split_last().expect("the response is a column");
        let last = self.components.iter().take(components).next_back();
        let coefficients = last.map_or_else(|| vec![0.0; mean.len()], |it| it.coefficients.clone());
        let intercept = response - dot(&coefficients, mean);
        (coefficients, intercept)
    }

    fn squared_error(&self, components: usize, rows: &Moments) -> f64 {
        let (mut residual, intercept) = self.line(components);
        residual.push(-1.0);
        let spread = rows.scatter.chunks(residual.len()).zip(&residual);
        spread.map(|(row, factor)| factor * dot(row, &residual)).sum::<f64>()
            + rows.count as f64 * (dot(&residual, &rows.mean) + intercept).powi(2)
    }

    /// Wold's variable importance in projection. Its squares average 1.
    pub fn importance(&self) -> Vec<f64> {
        let width = self.mean.len() - 1;
        let explained = self.components.iter().map(|it| it.explained).sum::<f64>();
        let share = |at: usize| -> f64 {
            self.components.iter().map(|it| it.explained / explained * it.weights[at].powi(2)).sum()
        };
        (0..width).map(|at| (width as f64 * share(at)).sqrt() + 0.0).collect()
    }
}

/// The held-out mean squared error with each number of components, from 0 to `most`.
pub fn cross_validate(folds: &[Moments], most: usize, standardize: bool) -> Vec<f64> {
    let rows = folds.iter().map(|fold| fold.count).sum::<usize>() as f64;
    let mut errors = vec![0.0; most + 1];
    for (held, fold) in folds.iter().enumerate() {
        let path = Path::fit(folds, Some(held), most, standardize);
        for (components, error) in errors.iter_mut().enumerate() {
            *error += path.squared_error(components, fold) / rows;
        }
    }
    errors
}
