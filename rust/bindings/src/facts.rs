//! What training needs to know of each sentence, apart from its features and labels.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use numpy::{Element, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PySlice;
use wce_core::lists::{Batch, Sentence};

use crate::calls::{Vector, require};

/// The same in every process, and never 0.
fn key(value: impl Hash) -> i64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value) as i64 | 1
}

#[derive(Clone, Copy)]
struct Facts {
    source: i64,
    group: i64,
    length: i64,
    tagged: bool,
    varied: bool,
}

/// The size of one sentence's facts in a pickle: five numbers of eight bytes.
const PICKLED_BYTES: usize = 5 * 8;

impl Facts {
    fn of(batch: &Batch, sentence: &Sentence) -> Self {
        let mut source: Vec<_> = sentence.source.iter().flat_map(|&it| batch.words(it)).collect();
        // Outputs of one source belong together, even where it is not given.
        if source.is_empty() && sentence.member.is_some() {
            source.extend(batch.list(sentence).iter().map(|it| batch.text(it.passage)));
        }
        Self {
            source: if source.is_empty() { 0 } else { key(source) },
            group: sentence.extras().group.as_ref().map_or(0, key),
            length: batch.tokens().range(batch.judged(sentence)).len() as i64,
            tagged: sentence.extras().tags.is_some(),
            varied: !batch.lacks_evidence(sentence),
        }
    }

    fn pickled(&self) -> [[u8; 8]; 5] {
        [self.source, self.group, self.length, self.tagged.into(), self.varied.into()]
            .map(i64::to_le_bytes)
    }

    fn unpickled(numbers: &[[u8; 8]; 5]) -> Self {
        let [source, group, length, tagged, varied] = numbers.map(i64::from_le_bytes);
        Self { source, group, length, tagged: tagged != 0, varied: varied != 0 }
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct SentenceFacts(Vec<Facts>);

impl SentenceFacts {
    pub fn of(batch: &Batch) -> Self {
        Self(batch.sentences.iter().map(|sentence| Facts::of(batch, sentence)).collect())
    }

    fn column<'py, T: Element>(&self, py: Python<'py>, get: fn(&Facts) -> T) -> Vector<'py, T> {
        PyArray1::from_iter(py, self.0.iter().map(get))
    }
}

#[pymethods]
impl SentenceFacts {
    /// A pickle holds bytes, since Dask sends bare arrays at any alignment.
    #[new]
    fn new(pickled: &[u8]) -> PyResult<Self> {
        require(pickled.len().is_multiple_of(PICKLED_BYTES), "the facts are cut off")?;
        Ok(Self(pickled.as_chunks().0.as_chunks().0.iter().map(Facts::unpickled).collect()))
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        let numbers: Vec<_> = self.0.iter().map(Facts::pickled).collect();
        (numbers.into_flattened().into_flattened(),)
    }

    #[staticmethod]
    fn joined(parts: Vec<PyRef<Self>>) -> Self {
        Self(parts.iter().flat_map(|part| &part.0).copied().collect())
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __getitem__(&self, part: &Bound<PySlice>) -> PyResult<Self> {
        let part = part.indices(self.0.len() as isize)?;
        require(part.step == 1, "the sentences of a slice must be neighbours")?;
        Ok(Self(self.0[part.start as usize..][..part.slicelength].to_vec()))
    }

    #[getter]
    fn source<'py>(&self, py: Python<'py>) -> Vector<'py, i64> {
        self.column(py, |it| it.source)
    }

    #[getter]
    fn group<'py>(&self, py: Python<'py>) -> Vector<'py, i64> {
        self.column(py, |it| it.group)
    }

    #[getter]
    fn length<'py>(&self, py: Python<'py>) -> Vector<'py, i64> {
        self.column(py, |it| it.length)
    }

    #[getter]
    fn tagged<'py>(&self, py: Python<'py>) -> Vector<'py, bool> {
        self.column(py, |it| it.tagged)
    }

    #[getter]
    fn varied<'py>(&self, py: Python<'py>) -> Vector<'py, bool> {
        self.column(py, |it| it.varied)
    }
}
