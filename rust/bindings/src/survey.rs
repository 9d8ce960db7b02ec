//! What is usual in a corpus: its languages, its lengths, and how far its outputs differ.

use pyo3::prelude::*;
use wce_core::{lists, survey};

use crate::batch::Batch;
use crate::calls::{from_json, to_json};
use crate::memory::Memory;

/// Takes a corpus's first batches.
#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct Survey(survey::Survey);

#[pymethods]
impl Survey {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Gives whether it has seen enough.
    fn add(&mut self, batch: &Batch) -> bool {
        self.0.add(&batch.0);
        self.0.is_whole()
    }

    fn profile(&self) -> CorpusProfile {
        CorpusProfile(self.0.profile())
    }
}

/// What a survey has found. It can be pickled, so that all shards get the same.
#[pyclass(frozen, module = "wce._core")]
pub struct CorpusProfile(lists::CorpusProfile);

#[pymethods]
impl CorpusProfile {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        from_json(json).map(Self)
    }

    fn __getnewargs__(&self) -> (String,) {
        (to_json(&self.0),)
    }

    fn by_memory(&self, memory: &Memory) -> Self {
        Self(self.0.by_memory(memory.0.profile))
    }

    fn inform(&self, batch: &Batch) {
        batch.0.profile.get_or_init(|| self.0);
    }

    #[getter]
    fn source_language(&self) -> Option<String> {
        self.0.source_language.map(|it| it.to_string())
    }
}
