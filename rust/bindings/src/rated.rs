//! People's ratings of a batch's texts, for evaluation.

use pyo3::prelude::*;
use pythonize::pythonize;
use wce_core::lists::{Batch, Id, Sentence, ratings};

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct MarkedError {
    start: usize,
    end: usize,
    severity: &'static str,
}

#[pyclass(frozen, module = "wce._core")]
pub struct Rating(ratings::Rating);

#[pymethods]
impl Rating {
    #[getter]
    fn has_major(&self) -> bool {
        self.0.has_major()
    }

    #[getter]
    fn penalty(&self) -> f64 {
        self.0.penalty()
    }

    #[getter]
    fn errors(&self) -> Vec<MarkedError> {
        let marked = |it: &ratings::Marked| MarkedError {
            start: it.start,
            end: it.end,
            severity: it.severity.name(),
        };
        self.0.errors.iter().map(marked).collect()
    }

    #[getter]
    fn score(&self) -> Option<f64> {
        self.0.score
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct RatedText {
    id: Id,
    group: Option<Id>,
    #[pyo3(get)]
    system: Option<String>,
    #[pyo3(get)]
    text: String,
    ratings: Vec<ratings::Rating>,
}

impl RatedText {
    pub fn of(batch: &Batch, sentence: &Sentence) -> wce_core::Result<Self> {
        Ok(Self {
            id: sentence.id.clone(),
            group: sentence.extras().group.clone(),
            system: batch.judged_system(sentence).map(str::to_owned),
            text: batch.text(batch.judged(sentence)).to_owned(),
            ratings: batch.ratings(sentence)?.to_vec(),
        })
    }
}

#[pymethods]
impl RatedText {
    #[getter]
    fn id<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.id)?)
    }

    #[getter]
    fn group<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.group)?)
    }

    #[getter]
    fn ratings(&self) -> Vec<Rating> {
        self.ratings.iter().cloned().map(Rating).collect()
    }
}
