//! The parts of a confidence model that training fits. They keep all that a model file does.

use indexmap::IndexMap;
use pyo3::prelude::*;
use wce_core::confidence::{self, risk};
use wce_core::pair;

use crate::calls::raise;
use crate::classify::Calibration;
use crate::scorers::{Linear, Scorer};

/// Numbers by name. They keep their order, so that the same model always gives the same file.
type Named = IndexMap<String, f64>;

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct Head {
    scorer: Py<Scorer>,
    calibration: Py<Calibration>,
    threshold: f64,
    percentiles: Vec<f64>,
    wrong_percentiles: Vec<f64>,
}

impl Head {
    pub fn core(&self) -> confidence::Head {
        confidence::Head {
            scorer: self.scorer.get().0.clone(),
            calibration: self.calibration.get().0,
            threshold: self.threshold,
        }
    }
}

#[pymethods]
impl Head {
    #[new]
    fn new(
        scorer: Py<Scorer>,
        calibration: Py<Calibration>,
        threshold: f64,
        percentiles: Vec<f64>,
        wrong_percentiles: Vec<f64>,
    ) -> Self {
        Self { scorer, calibration, threshold, percentiles, wrong_percentiles }
    }
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct SegmentLine {
    weights: Named,
    intercept: f64,
    engines: Named,
    columns: Option<Vec<(usize, f64)>>,
}

impl SegmentLine {
    fn core(&self) -> risk::Line {
        // A model names its features, so one that was added after its training has no weight.
        let weight = |name: &str| self.weights.get(name).copied().unwrap_or(0.0);
        risk::Line {
            weights: risk::feature_names().into_iter().map(weight).collect(),
            intercept: self.intercept,
            engines: self.engines.clone().into_iter().collect(),
            columns: self.columns.clone().unwrap_or_default(),
        }
    }
}

#[pymethods]
impl SegmentLine {
    #[new]
    fn new(
        weights: Named,
        intercept: f64,
        engines: Named,
        columns: Option<Vec<(usize, f64)>>,
    ) -> Self {
        Self { weights, intercept, engines, columns }
    }
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct PairModel {
    names: Vec<String>,
    scorer: Py<Scorer>,
    typical: f64,
    cutoff: f64,
}

impl PairModel {
    pub fn core(&self) -> PyResult<pair::PairModel> {
        let scorer = self.scorer.get().0.clone();
        pair::PairModel::new(&self.names, scorer, self.typical, self.cutoff).map_err(raise)
    }
}

#[pymethods]
impl PairModel {
    #[new]
    fn new(names: Vec<String>, scorer: Py<Scorer>, typical: f64, cutoff: f64) -> Self {
        Self { names, scorer, typical, cutoff }
    }

    fn __getnewargs__(&self) -> (&[String], &Py<Scorer>, f64, f64) {
        (&self.names, &self.scorer, self.typical, self.cutoff)
    }
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct Raters {
    severity: Py<Linear>,
    engines: Named,
    risk: Py<SegmentLine>,
    penalty: Py<SegmentLine>,
    needs_evidence: Option<bool>,
    pairs: Option<Py<PairModel>>,
}

impl Raters {
    pub fn core(&self, py: Python) -> PyResult<confidence::Raters> {
        let (risk, penalty) = (self.risk.get().core(), self.penalty.get().core());
        let pairs = self.pairs.as_ref().map(|it| it.get().core()).transpose()?;
        Ok(confidence::Raters {
            severity: self.severity.bind(py).as_super().get().0.clone(),
            engines: self.engines.clone().into_iter().collect(),
            segments: risk::Segments { risk, penalty, pairs },
            needs_evidence: self.needs_evidence.unwrap_or(false),
        })
    }
}

#[pymethods]
impl Raters {
    #[new]
    fn new(
        severity: Py<Linear>,
        engines: Named,
        risk: Py<SegmentLine>,
        penalty: Py<SegmentLine>,
        needs_evidence: Option<bool>,
        pairs: Option<Py<PairModel>>,
    ) -> Self {
        Self { severity, engines, risk, penalty, needs_evidence, pairs }
    }
}
