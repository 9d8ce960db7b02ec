//! Fits classifiers on NumPy arrays, calibrates their outputs and picks thresholds.

use numpy::{PyArray1, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wce_core::classify::{self, Criterion};
use wce_core::pls::Design;

use crate::calls::{Matrix, Plain, Vector, matrix, require};
use crate::gil::without_gil;
use crate::pls::{Values, with_design};
use crate::scorers::{Bayes, WordRates};
use crate::words::{Words, with_words};

type Floats<'py> = PyReadonlyArray1<'py, f64>;
type Bools<'py> = PyReadonlyArray1<'py, bool>;

/// It learns from the rows that are `used`.
#[pyfunction]
pub fn fit_bayes(
    values: Values,
    words: Words,
    correct: Bools,
    used: Bools,
    bins: usize,
    discount: f64,
    min_count: usize,
) -> PyResult<Py<Bayes>> {
    let (py, correct, used) = (words.py(), correct.as_slice()?, used.as_slice()?);
    let bayes = with_words(&words, |words| {
        with_design!(&values, false, |design| {
            let fits = [words.len(), correct.len(), used.len()] == [design.rows(); 3];
            require(fits && bins > 0, "wrong sizes")?;
            Ok(without_gil(py, || {
                classify::Bayes::fit(design, words, (correct, used), (bins, discount, min_count))
            }))
        })
    })?;
    Py::new(py, Bayes::of(bayes))
}

/// Gives the rates, and the columns that they give the `words` and the `others`.
#[pyfunction]
pub fn fit_word_rates<'py>(
    py: Python<'py>,
    words: Words,
    correct: Bools,
    others: Words,
) -> PyResult<(WordRates, Matrix<'py, f32>, Matrix<'py, f32>)> {
    require(words.len() == correct.len(), "each word needs a label")?;
    let correct = correct.as_slice()?;
    let (rates, own) = with_words(&words, |words| {
        Ok(without_gil(py, || classify::WordRates::fit(words, correct)))
    })?;
    let others =
        with_words(&others, |words| Ok(words.iter().flat_map(|it| rates.of(it)).collect()))?;
    Ok((WordRates(rates), matrix(py, own.into_flattened(), 2)?, matrix(py, others, 2)?))
}

fn labelled(outputs: &Floats, correct: &Bools) -> PyResult<(Vec<f64>, Vec<bool>)> {
    require(outputs.len() == correct.len(), "each output needs a label")?;
    Ok((outputs.as_array().to_vec(), correct.as_array().to_vec()))
}

#[pyclass(frozen, module = "wce._core")]
pub struct Calibration(pub classify::Calibration);

#[pymethods]
impl Calibration {
    #[new]
    fn new(slope: f64, intercept: f64) -> Self {
        Self(classify::Calibration { slope, intercept })
    }

    #[getter]
    fn slope(&self) -> f64 {
        self.0.slope
    }

    #[getter]
    fn intercept(&self) -> f64 {
        self.0.intercept
    }

    fn __call__<'py>(&self, outputs: Floats<'py>) -> Vector<'py, f64> {
        PyArray1::from_iter(outputs.py(), outputs.as_array().iter().map(|&it| self.0.of(it)))
    }
}

#[pyfunction]
pub fn best_threshold(
    py: Python,
    confidences: Floats,
    correct: Bools,
    criterion: Plain<Criterion>,
) -> PyResult<f64> {
    let (confidences, correct) = labelled(&confidences, &correct)?;
    Ok(without_gil(py, || classify::best_threshold(&confidences, &correct, criterion.0)))
}
