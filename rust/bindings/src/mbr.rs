//! The scores that hypotheses are ranked by with no training.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use wce_core::quality::{self, Distinct};
use wce_core::rerank::own_scores;

use crate::batch::Batch;
use crate::calls::{self, Vector, convert, raise};
use crate::gil::without_gil;

/// With a list of more hypotheses or references, someone may have time to press Ctrl-C.
const LONG_LIST: usize = 200;

#[pyfunction]
pub fn expected_utilities<'py>(
    batch: &Batch,
    metric: &Bound<'py, PyAny>,
    scale: f64,
) -> PyResult<Vector<'py, f64>> {
    let (py, metric) = (metric.py(), convert(metric).map_err(raise)?);
    let mut sizes = batch
        .0
        .sentences
        .iter()
        .map(|it| batch.0.list(it).len().max(it.extras().pseudo_references.len()));
    let is_long = sizes.any(|size| size > LONG_LIST);
    let work = |control: &_| quality::expected_utilities(&batch.0, metric, scale, control);
    Ok(calls::interruptible_if(py, is_long, work)?.into_pyarray(py))
}

#[pyfunction]
pub fn weighted_sums<'py>(
    py: Python<'py>,
    batch: &Batch,
    weights: Vec<(String, f64)>,
) -> PyResult<Vector<'py, f64>> {
    Ok(without_gil(py, || own_scores::weighted_sums(&batch.0, &weights))
        .map_err(raise)?
        .into_pyarray(py))
}

/// What a user's own function is to compare for one list. No text comes twice on one side.
#[pyclass(frozen, get_all, module = "wce._core")]
pub struct TextsToCompare {
    line: usize,
    source: Option<String>,
    hypotheses: Vec<String>,
    references: Vec<String>,
    /// One for each reference. They sum to 1.
    weights: Vec<f64>,
    /// For each row of the list, its place among the `hypotheses`.
    places: Vec<usize>,
}

#[pyfunction]
pub fn comparisons(batch: &Batch, scale: f64) -> Vec<TextsToCompare> {
    let batch = &batch.0;
    let texts = |own: &Distinct| own.passages.iter().map(|&it| batch.text(it).to_owned()).collect();
    let each = batch.sentences.iter().map(|sentence| {
        let compared = quality::Comparison::of(batch, sentence, scale);
        TextsToCompare {
            line: sentence.line,
            source: sentence.source.map(|it| batch.text(it).to_owned()),
            hypotheses: if batch.list(sentence).is_empty() {
                Vec::new()
            } else {
                texts(&compared.hypotheses)
            },
            references: texts(compared.references()),
            weights: compared.references().weights.clone(),
            places: compared.hypotheses.places,
        }
    });
    each.collect()
}
