//! Which words of a batch are correct.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use wce_core::confidence::tagger;
use wce_core::confidence::tags::{self, Tagging, Tags};

use crate::batch::Batch;
use crate::calls::{Plain, Vector, raise};

/// Takes a tag file's batches in order, since its first lines settle its layout.
#[pyclass(module = "wce._core")]
#[derive(Default)]
pub struct Tagger(tagger::Tagger);

impl Tagger {
    fn all(&mut self, py: Python, batch: &Batch, tagging: Tagging) -> PyResult<Vec<Tags>> {
        py.detach(|| self.0.tags(&batch.0, tagging)).map_err(raise)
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
        let words: Vec<_> =
            self.all(py, batch, tagging.0)?.into_iter().map(|it| it.words).collect();
        Ok(words.concat().into_pyarray(py))
    }

    fn gaps<'py>(
        &mut self,
        py: Python<'py>,
        batch: &Batch,
        tagging: Plain<Tagging>,
    ) -> PyResult<Vector<'py, bool>> {
        let all = self.all(py, batch, tagging.0)?;
        let gaps: Option<Vec<_>> = all.into_iter().map(|tags| tags.gaps).collect();
        let missing =
            || raise(wce_core::Error::new("--gaps needs references, or 2N + 1 tags a line"));
        Ok(gaps.ok_or_else(missing)?.concat().into_pyarray(py))
    }

    fn lines(
        &mut self,
        py: Python,
        batch: &Batch,
        tagging: Plain<Tagging>,
        gaps: bool,
    ) -> PyResult<Vec<String>> {
        let all = self.all(py, batch, tagging.0)?.into_iter().zip(&batch.0.sentences);
        let lines = all.map(|(mut it, sentence)| {
            let has_end = sentence.given.as_ref().is_some_and(|it| it.had_end);
            if tagging.0 == Tagging::Wmt22 && has_end && !gaps {
                it.words.extend(it.gaps.iter().flatten().last());
            }
            tags::line(&it.words, it.gaps.as_deref().filter(|_| gaps))
        });
        Ok(lines.collect())
    }
}
