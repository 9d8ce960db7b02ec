//! What the readers and writers of users' files need from the core.

use pyo3::prelude::*;
use pythonize::pythonize;
use wce_core::read::{self, workbook};
use wce_core::write::lines;
use wce_core::{Limits, language, pairing};

use crate::batch::Batch;
use crate::calls::raise;

#[pyfunction]
pub fn read_workbook<'py>(py: Python<'py>, content: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    let book = py.detach(|| workbook::read(content, Limits::from_environment()?)).map_err(raise)?;
    Ok(pythonize(py, &book)?)
}

#[pyfunction]
pub fn is_quoted(table: &str) -> bool {
    read::is_quoted(table)
}

#[pyfunction]
pub fn is_same_language(first: &str, second: &str) -> bool {
    language::is_same_language(first, second)
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct PlainLines {
    content: Vec<u8>,
    flattened: usize,
}

impl From<lines::PlainLines> for PlainLines {
    fn from(lines: lines::PlainLines) -> Self {
        Self { content: lines.text.into_bytes(), flattened: lines.flattened }
    }
}

#[pymethods]
impl PlainLines {
    #[new]
    fn new(texts: Vec<String>) -> Self {
        lines::PlainLines::of(texts.iter().map(String::as_str)).into()
    }
}

/// A batch's texts as the watch needs them. Any thread may make them.
#[pyclass(module = "wce._core")]
pub struct Sketches(Vec<pairing::Row>);

#[pymethods]
impl Sketches {
    #[new]
    fn new(py: Python, batch: &Batch) -> Self {
        Self(py.detach(|| pairing::rows(&batch.0)))
    }
}

#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct Watch(pairing::Watch);

#[pymethods]
impl Watch {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add(&mut self, py: Python, sketches: &mut Sketches) {
        py.detach(|| sketches.0.drain(..).for_each(|row| self.0.add(row)));
    }

    fn findings<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.0.findings())?)
    }
}

#[pyfunction]
pub fn is_for_one_count(tag: Option<&str>, form: &str) -> bool {
    language::Language::is_for_one_count(tag.and_then(language::Language::of), form)
}
