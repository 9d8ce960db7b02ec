//! What Python may ask of a batch.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyString;
use pythonize::pythonize;
use wce_core::lists::ratings::Rating;
use wce_core::lists::vectors::Vectors;
use wce_core::lists::{self, JudgedWords, Sentence};
use wce_core::write::table;

use crate::calls::{Matrix, Vector, matrix, raise, require};
use crate::facts::SentenceFacts;
use crate::gil::without_gil;
use crate::rated::RatedText;
use crate::settings::Tokenizer;
use crate::vectors::Encoded;

#[pyclass(frozen, module = "wce._core")]
pub struct Batch(pub lists::Batch);

impl Batch {
    fn each<'a, T>(&'a self, get: impl FnMut(&'a Sentence) -> T) -> Vec<T> {
        self.0.sentences.iter().map(get).collect()
    }

    fn try_each<'a, T>(
        &'a self,
        get: impl FnMut(&'a Sentence) -> wce_core::Result<T>,
    ) -> PyResult<Vec<T>> {
        self.0.sentences.iter().map(get).collect::<Result<_, _>>().map_err(raise)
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

    fn survey(&self) -> SentenceFacts {
        SentenceFacts::of(&self.0)
    }

    /// The id and the line of each sentence that is a line of Batch output.
    fn requests(&self) -> Vec<(String, usize)> {
        let requests = self.0.sentences.iter().filter(|it| it.is_request);
        requests.map(|it| (it.id.to_string(), it.line)).collect()
    }

    /// Each with its first line, and its number of sentences.
    fn warnings(&self) -> Vec<(&str, usize, usize)> {
        self.0.warnings.0.iter().map(|it| (&*it.message, it.first_line, it.sentences)).collect()
    }

    /// For each word, its rated, marked and major characters.
    fn word_marks<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py, f64>> {
        let all = without_gil(py, || self.try_each(|sentence| self.0.word_marks(sentence)))?;
        let rows = all.iter().flatten().flat_map(|it| [it.rated, it.marked, it.major]);
        matrix(py, rows.map(|count| count as f64).collect(), 3)
    }

    /// For each sentence: its number of ratings, how many have a major error, and their penalties' sum.
    fn rating_sums<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py, f64>> {
        let sums =
            self.try_each(|sentence| self.0.ratings(sentence))?.into_iter().flat_map(|ratings| {
                let majors = ratings.iter().filter(|it| it.has_major()).count();
                [ratings.len() as f64, majors as f64, ratings.iter().map(Rating::penalty).sum()]
            });
        matrix(py, sums.collect(), 3)
    }

    fn rated(&self) -> PyResult<Vec<RatedText>> {
        self.try_each(|sentence| RatedText::of(&self.0, sentence))
    }

    fn texts_to_encode(&self, whole: bool) -> Vec<&str> {
        wce_core::meaning::texts_to_encode(&self.0, whole)
    }

    fn set_vectors(&self, texts: Vec<(String, PyRef<Encoded>)>) -> PyResult<()> {
        let vectors = Vectors::of(texts.into_iter().map(|(text, it)| (text, it.0.clone())));
        require(self.0.vectors.set(vectors.map_err(raise)?.into()).is_ok(), "it has vectors")
    }

    fn members(&self) -> Self {
        Self(self.0.members())
    }

    fn split_by(&self, py: Python, tokenizer: &Tokenizer) -> PyResult<Self> {
        without_gil(py, || self.0.split_by(tokenizer.0)).map(Self).map_err(raise)
    }

    fn systems(&self) -> Vec<Option<&str>> {
        self.each(|sentence| self.0.judged_system(sentence))
    }

    /// Of each sentence, as its file has it: the judged `text`, the `source`, or its line of `json`.
    fn originals(&self, part: &str) -> Vec<&str> {
        let batch = &self.0;
        self.each(|sentence| match part {
            "source" => batch.original_source(sentence),
            "json" => batch.get(sentence.extras().whole.unwrap_or_default()),
            _ => batch.original_text(sentence),
        })
    }

    /// The bytes of each sentence in the `main` file, the `source` or the `translations`, with their
    /// line ends. It is `None` if that file has no rows of bytes.
    fn raw_rows(&self, file: &str) -> Option<&[Vec<u8>]> {
        let rows = match file {
            "source" => &self.0.rows.source,
            "translations" => &self.0.rows.translations,
            _ => &self.0.rows.main,
        };
        (rows.len() == self.0.sentences.len()).then_some(rows)
    }

    /// Why each sentence that could not be read was not, and whether it is only past a limit.
    fn faults(&self) -> Vec<(PyErr, bool)> {
        let mut faults: Vec<_> = self.0.rows.faults.iter().collect();
        faults.sort_by_key(|(index, _)| index);
        faults.dedup_by_key(|(index, _)| *index);
        faults.into_iter().map(|(_, error)| (raise(error.clone()), error.is_limit)).collect()
    }

    fn lines(&self) -> Vec<usize> {
        self.each(|sentence| sentence.line)
    }

    /// For each sentence, 1 if a person has called its pair bad, 0 if good, or else NaN.
    fn verdicts<'py>(&self, py: Python<'py>) -> Vector<'py, f64> {
        self.each(|sentence| sentence.metadata.is_bad.map_or(f64::NAN, f64::from)).into_pyarray(py)
    }

    fn written_words(&self, py: Python) -> HeldWords {
        without_gil(py, || {
            let (batch, tokens) = (&self.0, self.0.tokens());
            let count = batch.sentences.iter().map(|it| tokens.range(batch.judged(it)).len()).sum();
            HeldWords {
                words: JudgedWords::of(batch, count),
                count,
                ids: self.each(|it| it.id.clone()),
            }
        })
    }

    /// Equal words are one object, which saves memory.
    fn compared_words<'py>(&self, py: Python<'py>) -> Vector<'py, Py<PyAny>> {
        let mut made = std::collections::HashMap::new();
        let words = self.0.sentences.iter().flat_map(|it| self.0.words(self.0.judged(it)));
        let objects =
            words.map(|it| made.entry(it).or_insert_with(|| PyString::new(py, it)).clone());
        PyArray1::from_iter(py, objects.map(|it| it.into_any().unbind()))
    }

    fn list_sizes(&self) -> Vec<usize> {
        self.each(|sentence| sentence.offered)
    }

    /// Whether any list has more than one hypothesis, or something else to compare its one with.
    fn has_choice(&self) -> bool {
        self.0
            .sentences
            .iter()
            .any(|it| it.offered > 1 || !it.extras().pseudo_references.is_empty())
    }

    /// Whether any sentence has a line of tags, and not just references.
    fn has_given_tags(&self) -> bool {
        self.0.sentences.iter().any(|it| it.extras().tags.is_some())
    }

    /// For each list, the places that its hypotheses had in the input.
    fn places(&self) -> Vec<Vec<u32>> {
        self.each(|sentence| self.0.list(sentence).iter().map(|it| it.place).collect())
    }

    /// The words of each distinct hypothesis, or of each distinct source.
    fn distinct_texts(&self, sources: bool) -> Vec<Vec<&str>> {
        let passages = self.0.sentences.iter().flat_map(|it| {
            let own = self.0.list(it).iter().filter(move |_| !sources).map(|it| it.passage);
            own.chain(it.source.filter(|_| sources))
        });
        let mut seen = std::collections::HashSet::new();
        let distinct = passages.filter(|passage| seen.insert(self.0.text(*passage)));
        distinct.map(|passage| self.0.written_words(passage).collect()).collect()
    }

    fn table_rows(
        &self,
        py: Python,
        values: PyReadonlyArray2<f32>,
        labels: Option<numpy::PyReadonlyArray1<bool>>,
    ) -> PyResult<Vec<u8>> {
        let labels = labels.as_ref().map(|it| it.as_slice()).transpose()?.unwrap_or_default();
        let (values, width) = (values.as_slice()?, values.shape()[1]);
        require(width > 0, "there are no columns")?;
        Ok(without_gil(py, || table::rows(&self.0, values, width, labels).into_bytes()))
    }
}

/// A batch's judged words, and its sentences' ids. Making a Python object of each takes longer than
/// the features do.
#[pyclass(frozen, module = "wce._core")]
pub struct HeldWords {
    pub words: JudgedWords,
    count: usize,
    ids: Vec<wce_core::lists::Id>,
}

#[pymethods]
impl HeldWords {
    fn __len__(&self) -> usize {
        self.count
    }

    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.ids)?)
    }

    fn to_list<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        let mut words = Vec::new();
        self.words.for_each(|word| words.push(PyString::new(py, word)));
        words
    }
}
