//! What the readers and writers of users' files need from the core.

use pyo3::prelude::*;
use wce_core::write::lines;
use wce_core::{language, read};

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

#[pyfunction]
pub fn is_for_one_count(tag: Option<&str>, form: &str) -> bool {
    language::Language::is_for_one_count(tag.and_then(language::Language::of), form)
}
