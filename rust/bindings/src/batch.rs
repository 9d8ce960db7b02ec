//! From a batch to features, tags and reports.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pythonize::pythonize;
use wce_core::confidence::report::{self, Report, Verdicts};
use wce_core::confidence::tags::{self, Layouts, Tagging, Tags};
use wce_core::confidence::{self, html, table};
use wce_core::lists::{self, Sentence};

use crate::calls::{Matrix, convert, matrix, raise, require};
use crate::lexicon::Lexicon;

#[pyclass(frozen, module = "wce._core")]
pub struct Batch(pub lists::Batch);

impl Batch {
    fn each<'a, T>(&'a self, get: impl FnMut(&'a Sentence) -> T) -> Vec<T> {
        self.0.sentences.iter().map(get).collect()
    }

    fn report<'a, T: Send>(
        &'a self,
        confidences: PyReadonlyArray1<f64>,
        threshold: f64,
        write: impl FnOnce(Vec<Report<'a>>) -> T + Send,
    ) -> PyResult<T> {
        let verdicts = Verdicts { confidences: confidences.as_slice()?, threshold };
        confidences.py().detach(|| verdicts.reports(&self.0).map(write)).map_err(raise)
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

    /// Tuples, in the order of the fields of `wce.ScoredSentence`.
    fn reports<'py>(
        &self,
        py: Python<'py>,
        confidences: PyReadonlyArray1<f64>,
        threshold: f64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let reports = self.report(confidences, threshold, |reports| reports)?;
        let tuples = reports.iter().map(|it| {
            let words = it
                .words
                .iter()
                .map(|it| (it.word, it.start, it.end, it.confidence, it.ok, it.logprob));
            let spans = it.spans.iter().map(|it| (it.start, it.end, it.confidence));
            let (words, spans): (Vec<_>, Vec<_>) = (words.collect(), spans.collect());
            (it.id, it.text, words, it.expected_error, spans, it.low_evidence)
        });
        Ok(pythonize(py, &tuples.collect::<Vec<_>>())?)
    }

    /// Tuples, in the order of the fields of `wce.confidence.results.Summary`.
    fn summaries<'py>(
        &self,
        py: Python<'py>,
        confidences: PyReadonlyArray1<f64>,
        threshold: f64,
        as_html: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let summary = |it: Report| {
            let text = if as_html { html::marked_text(&it) } else { it.text.to_owned() };
            let least = it.words.iter().map(|word| word.confidence).reduce(f64::min);
            (it.id.clone(), text, it.expected_error, least.unwrap_or(0.0), it.low_evidence)
        };
        let summaries: Vec<_> =
            self.report(confidences, threshold, |all| all.into_iter().map(summary).collect())?;
        Ok(pythonize(py, &summaries)?)
    }

    fn json_lines(&self, confidences: PyReadonlyArray1<f64>, threshold: f64) -> PyResult<Vec<u8>> {
        self.report(confidences, threshold, |reports| report::json_lines(&reports))
    }

    fn tag_lines(&self, confidences: PyReadonlyArray1<f64>, threshold: f64) -> PyResult<Vec<u8>> {
        self.report(confidences, threshold, |reports| report::tag_lines(&reports))
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct Recipe {
    scale: f64,
    other_scales: Vec<f64>,
    lexicon: Option<Py<Lexicon>>,
}

impl Recipe {
    fn core(&self) -> confidence::Recipe<'_> {
        confidence::Recipe {
            scale: self.scale,
            other_scales: &self.other_scales,
            lexicon: self.lexicon.as_ref().map(|lexicon| &lexicon.get().0),
        }
    }
}

#[pymethods]
impl Recipe {
    #[new]
    fn new(scale: f64, other_scales: Vec<f64>, lexicon: Option<Py<Lexicon>>) -> Self {
        Self { scale, other_scales, lexicon }
    }

    fn names(&self) -> Vec<String> {
        self.core().names()
    }

    fn compute<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
    ) -> PyResult<(Matrix<'py, f32>, Bound<'py, PyArray1<i64>>)> {
        let features = py.detach(|| self.core().compute(&batch.0)).map_err(raise)?;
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

    fn lines(&mut self, py: Python, batch: &Batch, gaps: bool) -> PyResult<Vec<String>> {
        let line = |it: &Tags| tags::line(&it.words, it.gaps.as_deref().filter(|_| gaps));
        Ok(self.all(py, batch)?.iter().map(line).collect())
    }
}
