//! NIPALS for one response, run on cross-products as Dayal and MacGregor (1997) showed.

use super::design::dot;

/// What is left below this share of a sum is rounding error.
const NOISE: f64 = 1e-12;

#[derive(Clone, Debug)]
pub struct Component {
    /// The unit direction in the deflated features: a column of the paper's W.
    pub weights: Vec<f64>,
    /// The regression coefficients of this component and all before it.
    pub coefficients: Vec<f64>,
    /// The part of the response's sum of squares that this component explains.
    pub explained: f64,
}

fn add_multiple(to: &mut [f64], factor: f64, from: &[f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from);
}

/// Up to `most` components from a centred scatter matrix whose last column is the response.
pub fn nipals(scatter: &[f64], most: usize) -> Vec<Component> {
    let stride = scatter.len().isqrt();
    let width = stride - 1;
    let row = |at: usize| &scatter[at * stride..][..width];
    let variance = |at: usize| scatter[at * stride + at];
    let mut covariance = row(width).to_vec();
    let mut coefficients = vec![0.0; width];
    let mut earlier: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
    let mut components = Vec::new();
    while components.len() < most.min(width) {
        if (0..width)
            .all(|at| covariance[at].abs() <= NOISE * (variance(at) * variance(width)).sqrt())
        {
            break;
        }
        let norm = dot(&covariance, &covariance).sqrt();
        let weights: Vec<_> = covariance.iter().map(|value| value / norm).collect();
        let mut rotation = weights.clone();
        // The second sweep removes what rounding left, which matters when scales differ widely.
        for (earlier_rotation, loading) in earlier.iter().chain(&earlier) {
            let overlap = dot(loading, &rotation);
            add_multiple(&mut rotation, -overlap, earlier_rotation);
        }
        let projected: Vec<_> = (0..width).map(|at| dot(row(at), &rotation)).collect();
        let spread = dot(&rotation, &projected);
        if spread <= NOISE * (0..width).map(|at| rotation[at].powi(2) * variance(at)).sum::<f64>() {
            break;
        }
        let slope = dot(&rotation, &covariance) / spread;
        add_multiple(&mut covariance, -slope, &projected);
        add_multiple(&mut coefficients, slope, &rotation);
        components.push(Component {
            weights,
            coefficients: coefficients.clone(),
            explained: slope * slope * spread,
        });
        earlier.push((rotation, projected.iter().map(|value| value / spread).collect()));
    }
    components
}
