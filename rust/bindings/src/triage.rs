//! The checks, and a segment's risk.

use pyo3::prelude::*;
use wce_core::checks::{self, Checks, Glossary};
use wce_core::triage::{self, Segments};

use crate::batch::Batch;
use crate::calls::Plain;
use crate::report::Reports;

#[pyclass(frozen, module = "wce._core")]
pub struct Assessor(Segments, Checks);

#[pymethods]
impl Assessor {
    #[new]
    fn new(segments: Plain<Segments>, off: Vec<String>, glossary: Vec<(String, String)>) -> Self {
        Self(segments.0, Checks { off, glossary: Glossary::new(glossary) })
    }

    fn assess(&self, py: Python, batch: &Batch, reports: &mut Reports) {
        py.detach(|| self.0.assess(&batch.0, &mut reports.0, &self.1));
    }
}

#[pyfunction]
pub fn issue_kinds() -> Vec<&'static str> {
    checks::kinds().into()
}

#[pyfunction]
pub fn segment_features() -> Vec<&'static str> {
    triage::feature_names()
}

#[pyfunction]
pub fn check_needs(py: Python) -> PyResult<Bound<PyAny>> {
    Ok(pythonize::pythonize(py, &checks::needs().to_vec())?)
}
