//! The checks, and the features of a segment's risk.

use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use wce_core::checks::{self, Glossary};
use wce_core::confidence::risk;

use crate::calls::{Matrix, matrix, require};
use crate::words::{Words, with_words};

#[pyclass(frozen, module = "wce._core")]
pub struct Checks(pub checks::Checks);

#[pymethods]
impl Checks {
    #[new]
    fn new(off: Vec<String>, glossary: Vec<(String, String)>) -> Self {
        Self(checks::Checks { off, glossary: Glossary::new(glossary) })
    }
}

#[pyfunction]
pub fn issue_kinds() -> Vec<&'static str> {
    checks::kinds().into()
}

#[pyclass(frozen, module = "wce._core")]
pub struct CheckDeclaration(checks::Check);

#[pymethods]
impl CheckDeclaration {
    #[getter]
    fn kind(&self) -> &str {
        self.0.kind
    }

    #[getter]
    fn finds(&self) -> &str {
        self.0.finds
    }

    #[getter]
    fn example(&self) -> (&str, &str) {
        self.0.example.into()
    }

    #[getter]
    fn needs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize::pythonize(py, &self.0.needs)?)
    }
}

#[pyfunction]
pub fn declared_checks() -> Vec<CheckDeclaration> {
    checks::CHECKS.iter().copied().map(CheckDeclaration).collect()
}

#[pyfunction]
pub fn segment_features() -> Vec<&'static str> {
    risk::feature_names()
}

/// Completes segments' features with those that come from their words' confidences.
#[pyfunction]
pub fn with_doubts<'py>(
    features: PyReadonlyArray2<'py, f64>,
    words: Words,
    confidences: PyReadonlyArray1<f64>,
    lengths: Vec<usize>,
) -> PyResult<Matrix<'py, f64>> {
    let (mut values, width) = (features.to_vec()?, risk::feature_names().len());
    let confidences = confidences.as_slice()?;
    require(lengths.iter().sum::<usize>() == confidences.len(), "each word needs a confidence")?;
    with_words(&words, |words| {
        let mut pairs = words.iter().copied().zip(confidences.iter().copied());
        for (row, &length) in values.chunks_exact_mut(width).zip(&lengths) {
            risk::set_doubts(row, pairs.clone().take(length));
            pairs.by_ref().take(length).for_each(drop);
        }
        Ok(())
    })?;
    matrix(features.py(), values, width)
}

#[pyfunction]
pub fn pair_columns() -> Vec<String> {
    wce_core::pair::column_names()
}

/// Completes segments' features with the log-odds that their pairs are bad, which is NaN for no pair.
#[pyfunction]
pub fn with_pair_odds<'py>(
    features: PyReadonlyArray2<'py, f64>,
    odds: PyReadonlyArray1<f64>,
    typical: f64,
) -> PyResult<Matrix<'py, f64>> {
    let (mut values, width) = (features.to_vec()?, risk::feature_names().len());
    require(values.len() == width * odds.len()?, "each segment needs its odds")?;
    for (row, &odds) in values.chunks_exact_mut(width).zip(odds.as_slice()?) {
        risk::set_pair_odds(row, if odds.is_nan() { typical } else { odds }, typical);
    }
    matrix(features.py(), values, width)
}
