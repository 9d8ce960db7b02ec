//! A memory of past translations: its sample, and then its model.

use pyo3::prelude::*;
use wce_core::memory;

use crate::batch::Batch;
use crate::calls::interruptible;

#[pyclass(module = "wce._core")]
pub struct Sample(memory::Sample);

#[pymethods]
impl Sample {
    #[new]
    fn new(py: Python, batch: &Batch) -> Self {
        Self(py.detach(|| memory::Sample::of(&batch.0)))
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct Memory(memory::Memory);

#[pymethods]
impl Memory {
    /// Takes an iterable of samples, and empties each.
    #[new]
    fn new(samples: &Bound<PyAny>, threads: usize) -> PyResult<Self> {
        let mut whole = memory::Sample::default();
        for sample in samples.try_iter()? {
            whole.add(std::mem::take(&mut sample?.cast::<Sample>()?.borrow_mut().0));
        }
        interruptible(samples.py(), |control| memory::Memory::train(&whole, threads, control))
            .map(Self)
    }

    fn finds_mismatches(&self) -> bool {
        self.0.finds_mismatches()
    }

    fn inform(&self, py: Python, batch: &Batch) {
        py.detach(|| self.0.inform(&batch.0));
    }
}
