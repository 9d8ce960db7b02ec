//! A decoder's padded arrays, read where they lie.

use std::ops::Range;
use std::sync::Arc;

use numpy::ndarray::{ArrayView3, Axis};
use numpy::{Element, PyArray2, PyArray3, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wce_core::lists::{self, BadRow, Batch, IdLists, Record, Spelt, TokenId, TokenRow};
use wce_core::{Error, read};

use crate::calls::raise;
use crate::decoders::Answers;
use crate::gil::without_gil;
use crate::lists::Chunk;
use crate::settings::Settings;

#[pyclass(frozen, module = "wce._core")]
pub struct Vocabulary(Arc<lists::Vocabulary>);

#[pymethods]
impl Vocabulary {
    #[staticmethod]
    fn of_pieces(pieces: Vec<String>, are_bytes: bool) -> Self {
        Self(Arc::new(lists::Vocabulary::of_pieces(pieces, are_bytes)))
    }

    /// `decode` takes rows of ids, and gives their texts.
    #[staticmethod]
    fn of_tokenizer(pieces: Vec<(u32, String)>, ends: Vec<u32>, decode: Py<PyAny>) -> Self {
        let decode = move |rows: &[&[u32]]| {
            Python::attach(|py| decode.call1(py, (rows.to_vec(),))?.extract::<Vec<String>>(py))
                .map_err(|error| {
                    Error::new(format!("the tokenizer cannot decode the ids: {error}"))
                })
        };
        Self(Arc::new(lists::Vocabulary::of_tokenizer(pieces, &ends, Box::new(decode))))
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
    logprobs: Option<Py<PyArray3<f64>>>,
    /// Whether each hypothesis came to its end.
    finished: Option<Py<PyArray2<bool>>>,
    sources: Option<Vec<String>>,
    /// With it, the ids are spelt out as text. Without it, they are read where they lie.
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

impl Request<'_> {
    fn line(&self, sentence: usize) -> usize {
        if self.single.is_some() { 0 } else { sentence + 1 }
    }
}

fn changed() -> Error {
    Error::new("the arrays of token ids are being changed")
}

/// `None` if the row's elements do not lie side by side.
fn row_of<'a, T>(array: ArrayView3<'a, T>, [sentence, rank]: [usize; 2]) -> Option<&'a [T]> {
    array.index_axis_move(Axis(0), sentence).index_axis_move(Axis(0), rank).to_slice()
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
        if let Some(vocabulary) = &self.vocabulary {
            return self.spelt_batch(py, vocabulary, request);
        }
        self.batch_of::<i64>(py, request)
            .or_else(|| self.batch_of::<i32>(py, request))
            .or_else(|| self.batch_of::<u32>(py, request))
            .or_else(|| self.batch_of::<u16>(py, request))
            .unwrap_or_else(|| Err(changed()))
    }

    fn source(&self, sentence: usize) -> Option<&str> {
        Some(self.sources.as_ref()?.get(sentence)?)
    }

    /// Puts a sentence's fields, other than its list, in the `record`.
    fn describe(&self, sentence: usize, request: &Request, record: &mut Record) {
        if let Some(fields) = request.single {
            record.clone_from(fields);
        }
        if request.single.is_none_or(|fields| fields.source.is_none()) {
            record.set_source(self.source(sentence));
        }
        (record.ranked, record.samples) = (self.ranked, self.samples);
    }

    fn spelt_batch(
        &self,
        py: Python,
        vocabulary: &lists::Vocabulary,
        request: &Request,
    ) -> wce_core::Result<Batch> {
        let sentences = request.sentences.clone();
        let depth = self.lengths.bind(py).shape()[1];
        let spelt = self.spelt(py, vocabulary, &sentences).ok_or_else(changed)?;
        let spelt = spelt
            .map_err(|bad| bad.error.at(request.line(sentences.start + bad.row / depth.max(1))))?;
        without_gil(py, || {
            Batch::of_spelt(&spelt, sentences, request.settings, &mut |sentence, record| {
                self.describe(sentence, request, record);
                request.line(sentence)
            })
        })
    }

    fn spelt<'v>(
        &self,
        py: Python,
        vocabulary: &'v lists::Vocabulary,
        sentences: &Range<usize>,
    ) -> Option<Result<Spelt<'v>, BadRow>> {
        self.spelt_of::<i64>(py, vocabulary, sentences)
            .or_else(|| self.spelt_of::<i32>(py, vocabulary, sentences))
            .or_else(|| self.spelt_of::<u32>(py, vocabulary, sentences))
            .or_else(|| self.spelt_of::<u16>(py, vocabulary, sentences))
    }

    /// `None` if the ids are of another type, or the arrays no longer fit each other.
    fn spelt_of<'v, T: Element + Copy + Into<i64>>(
        &self,
        py: Python,
        vocabulary: &'v lists::Vocabulary,
        sentences: &Range<usize>,
    ) -> Option<Result<Spelt<'v>, BadRow>> {
        let ids = self.ids.bind(py).cast::<PyArray3<T>>().ok()?.try_readonly().ok()?;
        let lengths = self.lengths.bind(py).try_readonly().ok()?;
        let scores = self.scores.as_ref().map(|it| it.bind(py).try_readonly()).transpose().ok()?;
        let logprobs =
            self.logprobs.as_ref().map(|it| it.bind(py).try_readonly()).transpose().ok()?;
        let finished =
            self.finished.as_ref().map(|it| it.bind(py).try_readonly()).transpose().ok()?;
        let (ids, logprobs) = (ids.as_array(), logprobs.as_ref().map(|it| it.as_array()));
        let (lengths, scores) = (lengths.as_array(), scores.as_ref().map(|it| it.as_array()));
        let finished = finished.as_ref().map(|it| it.as_array());
        let (count, depth, positions) = ids.dim();
        if sentences.end > count || logprobs.is_some_and(|it| it.dim() != ids.dim()) {
            return None;
        }
        without_gil(py, || {
            let mut rows = Vec::with_capacity(sentences.len() * depth);
            for sentence in sentences.clone() {
                for rank in 0..depth {
                    let place = [sentence, rank];
                    let length = positions.min(*lengths.get(place)? as usize);
                    let logprobs = match logprobs {
                        Some(all) => Some(&row_of(all, place)?[..length]),
                        None => None,
                    };
                    rows.push(TokenRow {
                        ids: &row_of(ids, place)?[..length],
                        logprobs,
                        score: scores.and_then(|it| it.get(place).copied()),
                        is_finished: finished.and_then(|it| it.get(place).copied()),
                        source: self.source(sentence),
                    });
                }
            }
            Some(Spelt::of(&rows, vocabulary))
        })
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
        Some(without_gil(py, || {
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
                first_index: sentences.start,
                has_lines: single.is_none(),
            };
            Batch::of_ids(extent, lists, settings, &mut |sentence, record| {
                self.describe(sentences.start + sentence, request, record);
                Ok(scores.is_some().then(|| &all_scores[sentence * depth..][..depth]))
            })
        }))
    }
}

#[pymethods]
impl TokenArrays {
    #[new]
    #[pyo3(signature = (ids, lengths, scores, *, logprobs, finished, sources, vocabulary, ranked, samples))]
    #[expect(clippy::too_many_arguments)]
    fn new(
        ids: Py<PyAny>,
        lengths: Py<PyArray2<i64>>,
        scores: Option<Py<PyArray2<f64>>>,
        logprobs: Option<Py<PyArray3<f64>>>,
        finished: Option<Py<PyArray2<bool>>>,
        sources: Option<Vec<String>>,
        vocabulary: Option<&Vocabulary>,
        ranked: bool,
        samples: bool,
    ) -> Self {
        // Only a hypothesis that is text has room for its tokens' log-probabilities.
        let digits = || logprobs.as_ref().map(|_| Arc::new(lists::Vocabulary::of_digits()));
        let vocabulary = vocabulary.map(|it| it.0.clone()).or_else(digits);
        Self { ids, lengths, scores, logprobs, finished, sources, vocabulary, ranked, samples }
    }

    /// The first sentence's hypotheses, spelt out.
    fn answers(&self, py: Python) -> PyResult<Answers> {
        let digits = lists::Vocabulary::of_digits();
        let spelt = self.spelt(py, self.vocabulary.as_deref().unwrap_or(&digits), &(0..1));
        let spelt = spelt.ok_or_else(changed).and_then(|it| it.map_err(|bad| bad.error));
        let spelt = spelt.map_err(raise)?;
        Answers::of(spelt.answers())
    }

    /// Where the sentences from `start` on stop fitting in the `most` ids. Each hypothesis counts
    /// as one more, and one sentence always fits.
    fn end_of_batch(&self, py: Python, start: usize, most: i64) -> PyResult<usize> {
        let lengths = self.lengths.bind(py).try_readonly()?;
        let (lengths, mut ids) = (lengths.as_array(), 0);
        let is_past = |&sentence: &usize| {
            ids += lengths.row(sentence).sum() + lengths.ncols() as i64;
            ids > most && sentence > start
        };
        Ok((start..lengths.nrows()).find(is_past).unwrap_or(lengths.nrows()))
    }

    fn chunk(this: Py<Self>, settings: &Settings, start: usize, end: usize) -> PyResult<Chunk> {
        let request =
            Request { sentences: start..end, settings: settings.current()?, single: None };
        let parse = move || Python::attach(|py| this.get().batch(py, &request));
        Ok(read::Chunk::new(start..end, parse).into())
    }
}
