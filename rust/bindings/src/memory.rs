//! A memory of past translations: its sample, and then its model.

use pyo3::prelude::*;
use wce_core::{memory, pair};

use crate::batch::Batch;
use crate::calls::{from_json, interruptible, to_json};
use crate::gil::without_gil;

/// It can be pickled, so that shards' samples add up and each worker trains the same memory.
#[pyclass(module = "wce._core")]
pub struct Sample(memory::Sample);

#[pymethods]
impl Sample {
    #[new]
    #[pyo3(signature = (json = None))]
    fn new(json: Option<&str>) -> PyResult<Self> {
        Ok(Self(json.map(from_json).transpose()?.unwrap_or_default()))
    }

    fn __getnewargs__(&self) -> (String,) {
        (to_json(&self.0),)
    }

    /// A batch's pairs, but for those that a sample with this `bound` has no room for.
    #[staticmethod]
    fn of(py: Python, batch: &Batch, bound: Option<u64>) -> Self {
        Self(without_gil(py, || memory::Sample::of(&batch.0, bound)))
    }

    /// Empties the `other`, and gives its own new bound.
    fn add(&mut self, mut other: PyRefMut<Self>) -> Option<u64> {
        self.0.add(std::mem::take(&mut other.0));
        self.0.bound
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct Memory(pub memory::Memory);

#[pymethods]
impl Memory {
    #[new]
    fn new(py: Python, sample: &Sample, threads: usize) -> PyResult<Self> {
        interruptible(py, |control| memory::Memory::train(&sample.0, threads, control)).map(Self)
    }

    fn finds_mismatches(&self) -> bool {
        self.0.finds_mismatches()
    }

    fn inform(&self, py: Python, batch: &Batch) {
        without_gil(py, || {
            pair::inform(&batch.0, Some(&self.0));
        });
    }
}
