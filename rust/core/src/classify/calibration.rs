//! From a classifier's output to a probability: a rising logistic curve, after Platt (1999).

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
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

    pub fn fit(outputs: &[f64], correct: &[bool]) -> Self {
        let count = outputs.len() as f64;
        let good = correct.iter().filter(|it| **it).count() as f64;
        let centre = outputs.iter().sum::<f64>() / count;
        let spread = (outputs.iter().map(|it| (it - centre).powi(2)).sum::<f64>() / count).sqrt();
        let base = ((good + 1.0) / (count - good + 1.0)).ln();
        // Where the classifier has found nothing, every word gets about the base rate.
        let flat = Self { slope: 0.01, intercept: base - 0.01 * centre };
        if spread <= 1e-12 * centre.abs() {
            return flat;
        }
        // Platt's softened targets keep the slope finite when the classes do not overlap.
        let targets = [1.0 / (count - good + 2.0), (good + 1.0) / (good + 2.0)];
        let points = outputs.iter().zip(correct);
        let points = points.map(|(it, &ok)| ((it - centre) / spread, targets[usize::from(ok)]));
        let [slope, intercept] = newton(points, [0.0, base]);
        let slope = slope / spread;
        if slope > 0.0 { Self { slope, intercept: intercept - slope * centre } } else { flat }
    }
}

/// The line with the least cross-entropy. A step that does not lower it is halved.
fn newton(points: impl Iterator<Item = (f64, f64)> + Clone, start: [f64; 2]) -> [f64; 2] {
    let loss_and_step = |[slope, intercept]: [f64; 2]| {
        let [mut loss, mut by_slope, mut by_intercept] = [0.0; 3];
        let [mut xx, mut xy, mut yy] = [1e-12, 0.0, 1e-12];
        for (x, target) in points.clone() {
            let odds = slope * x + intercept;
            let small = (-odds.abs()).exp();
            let probability = if odds >= 0.0 { 1.0 } else { small } / (1.0 + small);
            let (error, curve) = (probability - target, probability * (1.0 - probability));
            loss += odds.max(0.0) + small.ln_1p() - target * odds;
            (by_slope, by_intercept) = (by_slope + error * x, by_intercept + error);
            (xx, xy, yy) = (xx + curve * x * x, xy + curve * x, yy + curve);
        }
        let step = [yy * by_slope - xy * by_intercept, xx * by_intercept - xy * by_slope];
        (loss, step.map(|it| it / (xx * yy - xy * xy)))
    };
    let (mut line, (mut loss, mut step)) = (start, loss_and_step(start));
    for _ in 0..200 {
        let next = [line[0] - step[0], line[1] - step[1]];
        if step.iter().all(|it| it.abs() < 1e-6) {
            return next;
        }
        match loss_and_step(next) {
            found if found.0 <= loss => (line, (loss, step)) = (next, found),
            _ => step = step.map(|it| it / 2.0),
        }
    }
    line
}

#[test]
fn classes_that_do_not_overlap_get_platts_targets() {
    let fitted = Calibration::fit(&[0.0, 0.0, 1.0, 1.0, 1.0], &[false, false, true, true, true]);
    assert_eq!([fitted.of(0.0), fitted.of(1.0)], [0.25, 0.8]);
}
