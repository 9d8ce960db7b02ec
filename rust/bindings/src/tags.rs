//! Which words of a batch are correct.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use wce_core::confidence::tagger;
use wce_core::confidence::tags::{self, Tagging, Tags};

use crate::batch::Batch;
use crate::calls::{Plain, Vector, raise};
use crate::gil::without_gil;

/// Takes a tag file's batches in order, since its first lines settle its layout.
#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct Tagger(tagger::Tagger);

impl Tagger {
    fn all(&mut self, py: Python, batch: &Batch, tagging: Tagging) -> PyResult<Tags> {
        without_gil(py, || self.0.tags(&batch.0, tagging)).map_err(raise)
    }
}

#[pymethods]
impl Tagger {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn words<'py>(
        &mut self,
        py: Python<'py>,
        batch: &Batch,
        tagging: Plain<Tagging>,
    ) -> PyResult<Vector<'py, bool>> {
        Ok(self.all(py, batch, tagging.0)?.words.into_pyarray(py))
    }

    fn gaps<'py>(
        &mut self,
        py: Python<'py>,
        batch: &Batch,
        tagging: Plain<Tagging>,
    ) -> PyResult<Vector<'py, bool>> {
        let all = self.all(py, batch, tagging.0)?;
        if all.by_sentence().any(|(_, gaps)| gaps.is_none()) {
            let cause = "--gaps needs references, or 2N + 1 tags a line";
            return Err(raise(wce_core::Error::new(cause)));
        }
        Ok(all.gaps.into_pyarray(py))
    }

    fn lines(
        &mut self,
        py: Python,
        batch: &Batch,
        tagging: Plain<Tagging>,
        gaps: bool,
    ) -> PyResult<Vec<String>> {
        let all = self.all(py, batch, tagging.0)?;
        let lines =
            all.by_sentence().zip(&batch.0.sentences).map(|((words, own_gaps), sentence)| {
                let mut words = words.to_vec();
                let has_end = sentence.given.as_ref().is_some_and(|it| it.had_end);
                if tagging.0 == Tagging::Wmt22 && has_end && !gaps {
                    words.extend(own_gaps.and_then(<[bool]>::last));
                }
                tags::line(&words, own_gaps.filter(|_| gaps))
            });
        Ok(lines.collect())
    }
}
