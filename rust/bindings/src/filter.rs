//! What a filter needs besides its model: its conditions, the rows that it has seen, and its layouts.

use std::sync::Arc;

use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::prelude::*;
use wce_core::confidence::filter;
use wce_core::{duplicates, read};

use crate::batch::Batch;
use crate::calls::{Matrix, Vector, matrix, raise};
use crate::gil::without_gil;
use crate::tables::TableLayout;

#[pyclass(frozen, module = "wce._core")]
pub struct Filter(pub filter::Filter);

#[pymethods]
impl Filter {
    #[new]
    #[pyo3(signature = (*, without, min_confidence = None, min_word_confidence = None, max_risk = None, keep_low_evidence = false))]
    fn new(
        without: Vec<String>,
        min_confidence: Option<f64>,
        min_word_confidence: Option<f64>,
        max_risk: Option<f64>,
        keep_low_evidence: bool,
    ) -> Self {
        Self(filter::Filter {
            min_confidence,
            min_word_confidence,
            keep_low_evidence,
            max_risk,
            without,
        })
    }
}

#[pyfunction]
pub fn reason_names() -> Vec<&'static str> {
    filter::reason_names()
}

/// A row of bytes for each sentence.
#[pyfunction]
pub fn duplicate_keys<'py>(py: Python<'py>, batch: &Batch) -> PyResult<Matrix<'py, u8>> {
    let keys = without_gil(py, || duplicates::keys(&batch.0));
    matrix(py, keys.into_flattened(), size_of::<duplicates::Key>())
}

/// The same, from each sentence's id and source.
#[pyfunction]
pub fn list_keys<'py>(py: Python<'py>, batch: &Batch) -> PyResult<Matrix<'py, u8>> {
    let keys = batch
        .0
        .sentences
        .iter()
        .flat_map(|it| duplicates::list_key(&it.id, batch.0.original_source(it)));
    matrix(py, keys.collect(), size_of::<duplicates::Key>())
}

#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct Seen(duplicates::Seen);

#[pymethods]
impl Seen {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn repeats<'py>(&mut self, keys: PyReadonlyArray2<'py, u8>) -> PyResult<Vector<'py, bool>> {
        let repeats = keys.as_slice()?.as_chunks().0.iter().map(|&key| self.0.repeats(key));
        Ok(repeats.collect::<Vec<_>>().into_pyarray(keys.py()))
    }
}

/// How a CSV or TSV file is written, and where its columns are.
#[pyclass(frozen, module = "wce._core")]
pub struct Dialect(pub Arc<read::Dialect>);

#[pymethods]
impl Dialect {
    #[new]
    #[pyo3(signature = (layout, *, delimiter, is_spaced, header_lines, width, source, outputs, metadata))]
    #[expect(clippy::too_many_arguments, reason = "Python gives them by name")]
    fn new(
        layout: &TableLayout,
        delimiter: char,
        is_spaced: bool,
        header_lines: usize,
        width: usize,
        source: Option<usize>,
        outputs: Vec<usize>,
        metadata: Vec<usize>,
    ) -> PyResult<Self> {
        crate::calls::require(delimiter.is_ascii(), "the delimiter must be ASCII")?;
        crate::calls::require(
            metadata.len() == layout.0.metadata.len(),
            "each column needs a place",
        )?;
        let (delimiter, layout) = (delimiter as u8, layout.0.clone());
        Ok(Self(Arc::new(read::Dialect {
            delimiter,
            is_spaced,
            header_lines,
            width,
            layout,
            source,
            outputs,
            metadata,
        })))
    }

    fn cells(&self, row: &[u8]) -> PyResult<Vec<String>> {
        let cells = self.0.cells(row).map_err(raise)?;
        Ok(cells.iter().map(|cell| String::from_utf8_lossy(cell).into()).collect())
    }
}
