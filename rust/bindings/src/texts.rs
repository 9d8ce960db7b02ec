//! Lines of a file that Python can pass on without making a string of each.

use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};
use wce_core::text;

#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct Texts(pub text::Texts);

#[pymethods]
impl Texts {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn __len__(&self) -> usize {
        self.0.iter().len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.0.iter())?.try_iter()
    }

    fn extend(&mut self, more: &Self) {
        more.0.iter().for_each(|text| self.0.push(text));
    }

    fn take(&mut self, count: usize) -> Self {
        Self(self.0.take(count))
    }
}
