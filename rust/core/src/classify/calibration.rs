//! From a classifier's output to a probability: a rising logistic curve, after Platt (1999).

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    pub slope: f64,
    pub intercept: f64,
}

/// This form cannot overflow.
pub(crate) fn logistic(odds: f64) -> f64 {
    0.5 * (0.5 * odds).tanh() + 0.5
}

impl Calibration {
    /// To six decimals.
    pub fn of(self, output: f64) -> f64 {
        (logistic(output * self.slope + self.intercept) * 1e6).round_ties_even() / 1e6
    }
}
