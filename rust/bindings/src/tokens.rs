//! A decoder's padded arrays, read where they lie.

use std::ops::Range;
use std::sync::Arc;

use numpy::ndarray::ArrayView3;
use numpy::{Element, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use wce_core::lists::{self, Batch, IdLists, Record, TokenId};
use wce_core::{Error, read};

use crate::lists::Chunk;
use crate::settings::Settings;

#[pyclass(frozen, module = "wce._core")]
pub struct Vocabulary(Arc<lists::Vocabulary>);

#[pymethods]
impl Vocabulary {
    #[new]
    fn new(pieces: Vec<String>, special: Vec<usize>) -> Self {
        Self(Arc::new(lists::Vocabulary::new(pieces, &special)))
    }
}

/// The memory of a NumPy array from its lowest element to its highest, whatever its strides.
struct Extent<T> {
    lowest: *const T,
    size: usize,
    /// NumPy neither frees nor moves an array that something refers to.
    _owner: Py<PyAny>,
}

#[expect(unsafe_code)]
// SAFETY: it only reads plain integers, which its owner keeps alive on any thread.
unsafe impl<T: Sync> Send for Extent<T> {}
#[expect(unsafe_code)]
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Extent<T> {}

impl<T> AsRef<[T]> for Extent<T> {
    #[expect(unsafe_code)]
    fn as_ref(&self) -> &[T] {
        if self.size == 0 {
            return &[];
        }
        // SAFETY: both ends are elements of one array, so all between is in the same allocation.
        // The pointer is aligned, and the owner is alive.
        unsafe { std::slice::from_raw_parts(self.lowest, self.size) }
    }
}

impl<T> Extent<T> {
    /// Also gives where the array's first element lies in it. `None` if its rows cannot be slices.
    fn of(array: &ArrayView3<T>, owner: Py<PyAny>) -> Option<(Self, isize)> {
        if array.is_empty() {
            return Some((Self { lowest: std::ptr::null(), size: 0, _owner: owner }, 0));
        }
        if array.shape()[2] > 1 && array.strides()[2] != 1 || !array.as_ptr().is_aligned() {
            return None;
        }
        let axes = array.shape().iter().zip(array.strides());
        let reaches = axes.map(|(&length, &stride)| (length as isize - 1) * stride);
        let below: isize = reaches.clone().map(|reach| (-reach).max(0)).sum();
        let size = reaches.map(isize::unsigned_abs).sum::<usize>() + 1;
        Some((Self { lowest: array.as_ptr().wrapping_offset(-below), size, _owner: owner }, below))
    }
}

/// The arrays of a `TokenLists`, which has checked their shapes and the lengths.
#[pyclass(frozen, module = "wce._core")]
pub struct TokenArrays {
    ids: Py<PyAny>,
    lengths: Py<PyArray2<i64>>,
    scores: Option<Py<PyArray2<f64>>>,
    vocabulary: Option<Arc<lists::Vocabulary>>,
    ranked: bool,
    samples: bool,
}

/// Which sentences to read, and how.
struct Request<'a> {
    sentences: Range<usize>,
    settings: lists::Settings,
    /// The fields that a call for one sentence gives. Its errors name no sentence.
    single: Option<&'a Record>,
}

impl TokenArrays {
    /// Its only sentence, with the other fields of this `record`.
    pub fn single(
        &self,
        py: Python,
        record: &Record,
        settings: lists::Settings,
    ) -> wce_core::Result<Batch> {
        self.batch(py, &Request { sentences: 0..1, settings, single: Some(record) })
    }

    fn batch(&self, py: Python, request: &Request) -> wce_core::Result<Batch> {
        self.batch_of::<i64>(py, request)
            .or_else(|| self.batch_of::<i32>(py, request))
            .or_else(|| self.batch_of::<u32>(py, request))
            .or_else(|| self.batch_of::<u16>(py, request))
            .unwrap_or_else(|| Err(Error::new("the arrays of token ids are being changed")))
    }

    /// `None` if the ids are of another type, or the arrays no longer fit each other.
    fn batch_of<T: Element + TokenId>(
        &self,
        py: Python,
        request: &Request,
    ) -> Option<wce_core::Result<Batch>> {
        let ids = self.ids.bind(py).cast::<PyArray3<T>>().ok()?.try_readonly().ok()?;
        let lengths = self.lengths.bind(py).try_readonly().ok()?;
        let scores = self.scores.as_ref().map(|it| it.bind(py).try_readonly()).transpose().ok()?;
        let (ids, lengths, scores) =
            (ids.as_array(), lengths.as_array(), scores.as_ref().map(|it| it.as_array()));
        let (&Request { ref sentences, settings, single }, (count, depth, positions)) =
            (request, ids.dim());
        let fits = |shape| shape == (count, depth) && sentences.end <= count;
        if !fits(lengths.dim()) || scores.is_some_and(|it| !fits(it.dim())) {
            return None;
        }
        let (extent, origin) = Extent::of(&ids, self.ids.clone_ref(py))?;
        let strides = if ids.is_empty() { [0; 2] } else { [ids.strides()[0], ids.strides()[1]] };
        Some(py.detach(|| {
            let mut rows = Vec::with_capacity(sentences.len() * depth);
            let mut all_scores = Vec::with_capacity(rows.capacity());
            for sentence in sentences.clone() {
                let first = origin + sentence as isize * strides[0];
                rows.extend((0..depth).map(|rank| {
                    let start = (first + rank as isize * strides[1]) as usize;
                    start..start + positions.min(lengths[[sentence, rank]] as usize)
                }));
                if let Some(scores) = &scores {
                    all_scores.extend((0..depth).map(|rank| scores[[sentence, rank]]));
                }
            }
            let list_starts: Vec<_> = (0..=sentences.len()).map(|before| before * depth).collect();
            let lists = IdLists {
                rows,
                list_starts: &list_starts,
                vocabulary: self.vocabulary.as_deref(),
                first_index: sentences.start,
                has_lines: single.is_none(),
            };
            Batch::of_ids(extent, lists, settings, &mut |sentence, record| {
                if let Some(fields) = single {
                    record.clone_from(fields);
                }
                (record.ranked, record.samples) = (self.ranked, self.samples);
                Ok(scores.is_some().then(|| &all_scores[sentence * depth..][..depth]))
            })
        }))
    }
}

#[pymethods]
impl TokenArrays {
    #[new]
    #[pyo3(signature = (ids, lengths, scores, vocabulary, *, ranked, samples))]
    fn new(
        ids: Py<PyAny>,
        lengths: Py<PyArray2<i64>>,
        scores: Option<Py<PyArray2<f64>>>,
        vocabulary: Option<&Vocabulary>,
        ranked: bool,
        samples: bool,
    ) -> Self {
        let vocabulary = vocabulary.map(|it| it.0.clone());
        Self { ids, lengths, scores, vocabulary, ranked, samples }
    }

    fn chunk(this: Py<Self>, settings: &Settings, start: usize, end: usize) -> PyResult<Chunk> {
        let request =
            Request { sentences: start..end, settings: settings.current()?, single: None };
        let parse = move || Python::attach(|py| this.get().batch(py, &request));
        Ok(read::Chunk::new(start..end, parse).into())
    }
}
