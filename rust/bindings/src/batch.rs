//! From a batch to features and tags.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pythonize::pythonize;
use wce_core::confidence::tags::{self, Layouts, Tagging, Tags};
use wce_core::confidence::{self, Evidence, table};
use wce_core::lists::{self, Sentence};

use crate::calls::{Matrix, Vector, convert, interruptible_if, matrix, raise, require};
use crate::lexicon::Lexicon;

#[pyclass(frozen, module = "wce._core")]
pub struct Batch(pub lists::Batch);

impl Batch {
    fn each<'a, T>(&'a self, get: impl FnMut(&'a Sentence) -> T) -> Vec<T> {
        self.0.sentences.iter().map(get).collect()
    }
}

#[pymethods]
impl Batch {
    fn __len__(&self) -> usize {
        self.0.sentences.len()
    }

    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.each(|sentence| &sentence.id))?)
    }

    fn groups<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.each(|sentence| &sentence.group))?)
    }

    /// Each source's words as they are compared, with one space between them.
    fn source_keys(&self) -> Vec<Option<String>> {
        self.each(|sentence| Some(self.0.words(sentence.source?).collect::<Vec<_>>().join(" ")))
    }

    fn sources(&self) -> Vec<Option<&str>> {
        self.each(|sentence| Some(self.0.get(sentence.raw_source?)))
    }

    fn lengths(&self) -> Vec<usize> {
        self.each(|sentence| self.0.words(sentence.judged()).count())
    }

    fn written_words(&self) -> Vec<&str> {
        self.0.sentences.iter().flat_map(|it| self.0.written_words(it.judged())).collect()
    }

    fn compared_words(&self) -> Vec<&str> {
        self.0.sentences.iter().flat_map(|it| self.0.words(it.judged())).collect()
    }

    fn list_sizes(&self) -> Vec<usize> {
        self.each(|sentence| sentence.hypotheses.len())
    }

    /// For each list, the places that its hypotheses had in the input.
    fn places(&self) -> Vec<Vec<u32>> {
        self.each(|sentence| sentence.hypotheses.iter().map(|it| it.place).collect())
    }

    /// The words of each distinct hypothesis, or of each distinct source.
    fn distinct_texts(&self, sources: bool) -> Vec<Vec<&str>> {
        let passages = self.0.sentences.iter().flat_map(|it| {
            let own = it.hypotheses.iter().filter(move |_| !sources).map(|it| it.passage);
            own.chain(it.source.filter(|_| sources))
        });
        let mut seen = std::collections::HashSet::new();
        let distinct = passages.filter(|passage| seen.insert(self.0.get(passage.text)));
        distinct.map(|passage| self.0.written_words(passage).collect()).collect()
    }

    fn has_tags(&self) -> bool {
        self.0.sentences.iter().any(|sentence| sentence.tags.is_some())
    }

    fn table_rows(&self, py: Python, values: PyReadonlyArray2<f32>) -> PyResult<Vec<u8>> {
        let (values, width) = (values.as_slice()?, values.shape()[1]);
        require(width > 0, "there are no columns")?;
        Ok(py.detach(|| table::rows(&self.0, values, width).into_bytes()))
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct Recipe {
    extended: bool,
    evidence: Evidence,
    scale: f64,
    other_scales: Vec<f64>,
    lexicon: Option<Py<Lexicon>>,
    #[pyo3(get)]
    names: Vec<String>,
}

impl Recipe {
    fn core(&self) -> confidence::Recipe<'_> {
        confidence::Recipe {
            extended: self.extended,
            evidence: self.evidence,
            scale: self.scale,
            other_scales: &self.other_scales,
            lexicon: self.lexicon.as_ref().map(|lexicon| &lexicon.get().0),
        }
    }
}

#[pymethods]
impl Recipe {
    #[new]
    fn new(
        extended: bool,
        evidence: &Bound<PyAny>,
        scale: f64,
        other_scales: Vec<f64>,
        lexicon: Option<Py<Lexicon>>,
    ) -> PyResult<Self> {
        let evidence = convert(evidence).map_err(raise)?;
        let recipe = Self { extended, evidence, scale, other_scales, lexicon, names: Vec::new() };
        Ok(Self { names: recipe.core().names().map_err(raise)?, ..recipe })
    }

    #[staticmethod]
    fn evidence_in<'py>(
        py: Python<'py>,
        batches: Vec<PyRef<Batch>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &Evidence::of(&batches.iter().map(|it| &it.0).collect::<Vec<_>>()))?)
    }

    fn compute<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
    ) -> PyResult<(Matrix<'py, f32>, Vector<'py, i64>)> {
        require(!self.names.is_empty(), "there are no features")?;
        let is_long = batch.0.buffer().len() > 2 << 20;
        let features = interruptible_if(py, is_long, |control| {
            self.core().compute(&batch.0, self.names.len(), control)
        })?;
        let offsets: Vec<_> = features.offsets.iter().map(|&row| row as i64).collect();
        Ok((matrix(py, features.values, features.width)?, offsets.into_pyarray(py)))
    }
}

/// Takes batches in order, since the first lines of a tag file settle its layout.
#[pyclass(module = "wce._core")]
pub struct Tagger {
    tagging: Tagging,
    layouts: Layouts,
}

impl Tagger {
    fn all(&mut self, py: Python, batch: &Batch) -> PyResult<Vec<Tags>> {
        let tags = |sentence| self.layouts.tags(&batch.0, sentence, self.tagging);
        py.detach(|| batch.0.sentences.iter().map(tags).collect::<Result<_, _>>()).map_err(raise)
    }
}

#[pymethods]
impl Tagger {
    #[new]
    fn new(tagging: &Bound<PyAny>) -> PyResult<Self> {
        Ok(Self { tagging: convert(tagging).map_err(raise)?, layouts: Layouts::default() })
    }

    fn words<'py>(
        &mut self,
        py: Python<'py>,
        batch: &Batch,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        Ok(PyArray1::from_iter(py, self.all(py, batch)?.into_iter().flat_map(|tags| tags.words)))
    }

    fn gaps<'py>(&mut self, py: Python<'py>, batch: &Batch) -> PyResult<Vector<'py, bool>> {
        let gaps: Option<Vec<_>> = self.all(py, batch)?.into_iter().map(|tags| tags.gaps).collect();
        let missing =
            || raise(wce_core::Error::new("--gaps needs references, or 2N + 1 tags a line"));
        Ok(gaps.ok_or_else(missing)?.concat().into_pyarray(py))
    }

    fn lines(&mut self, py: Python, batch: &Batch, gaps: bool) -> PyResult<Vec<String>> {
        let line = |it: &Tags| tags::line(&it.words, it.gaps.as_deref().filter(|_| gaps));
        Ok(self.all(py, batch)?.iter().map(line).collect())
    }
}
