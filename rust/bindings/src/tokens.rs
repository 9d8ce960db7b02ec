//! A decoder's padded arrays, read where they lie.

use std::ops::Range;
use std::sync::Arc;

use numpy::ndarray::{ArrayView2, ArrayView3, Axis};
use numpy::{Element, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use wce_core::lists::{self, Batch, Record};
use wce_core::{Error, read};

use crate::calls::Plain;
use crate::lists::{Chunk, Settings};

#[pyclass(frozen, module = "wce._core")]
pub struct Vocabulary(Arc<lists::Vocabulary>);

#[pymethods]
impl Vocabulary {
    #[new]
    fn new(pieces: Vec<String>, special: Vec<usize>) -> Self {
        Self(Arc::new(lists::Vocabulary::new(pieces, &special)))
    }
}

/// The arrays of a `TokenLists`, which has checked their shapes and the lengths.
#[pyclass(frozen, module = "wce._core")]
pub struct TokenArrays {
    ids: Py<PyAny>,
    lengths: Py<PyArray2<i64>>,
    scores: Option<Py<PyArray2<f64>>>,
    vocabulary: Option<Arc<lists::Vocabulary>>,
}

/// What the lists share: their `record` but for the scores, and whether errors name a sentence.
pub struct Reading {
    pub record: Record,
    pub settings: lists::Settings,
    pub has_lines: bool,
}

impl TokenArrays {
    pub fn batch(
        &self,
        py: Python,
        sentences: Range<usize>,
        reading: &Reading,
    ) -> wce_core::Result<Batch> {
        self.batch_of::<i64>(py, &sentences, reading)
            .or_else(|| self.batch_of::<i32>(py, &sentences, reading))
            .or_else(|| self.batch_of::<u32>(py, &sentences, reading))
            .or_else(|| self.batch_of::<u16>(py, &sentences, reading))
            .unwrap_or_else(|| Err(Error::new("the arrays of token ids are being changed")))
    }

    /// `None` if the ids are of another type.
    fn batch_of<Id: Element + Copy + Into<i64>>(
        &self,
        py: Python,
        sentences: &Range<usize>,
        reading: &Reading,
    ) -> Option<wce_core::Result<Batch>> {
        let ids = self.ids.bind(py).cast::<PyArray3<Id>>().ok()?.try_readonly().ok()?;
        let lengths = self.lengths.bind(py).try_readonly().ok()?;
        let scores = self.scores.as_ref().map(|it| it.bind(py).try_readonly()).transpose().ok()?;
        let (ids, lengths, scores) =
            (ids.as_array(), lengths.as_array(), scores.as_ref().map(|it| it.as_array()));
        Some(py.detach(|| self.fill(ids, lengths, scores, sentences.clone(), reading)))
    }

    fn fill<Id: Copy + Into<i64>>(
        &self,
        ids: ArrayView3<Id>,
        lengths: ArrayView2<i64>,
        scores: Option<ArrayView2<f64>>,
        sentences: Range<usize>,
        reading: &Reading,
    ) -> wce_core::Result<Batch> {
        let mut batch = Batch::new(reading.settings);
        let own_lengths = lengths.slice_axis(Axis(0), sentences.clone().into());
        batch.reserve(sentences.len(), own_lengths.len(), own_lengths.sum() as usize);
        let mut rows = Vec::new();
        for index in sentences {
            let (list, line) =
                (ids.index_axis(Axis(0), index), if reading.has_lines { index + 1 } else { 0 });
            let own = (0..list.nrows()).map(|rank| {
                let (row, length) = (list.index_axis_move(Axis(0), rank), lengths[[index, rank]]);
                let row = row.to_slice().unwrap_or_default();
                &row[..row.len().min(length as usize)]
            });
            rows.clear();
            rows.extend(own);
            let mut record = reading.record.clone();
            if record.scores.is_none() {
                record.scores =
                    scores.map(|all| all.row(index).iter().copied().map(Some).collect());
            }
            batch
                .push_ids(record, rows.iter().copied(), self.vocabulary.as_deref(), index, line)
                .map_err(|error| error.at(line))?;
        }
        Ok(batch)
    }
}

#[pymethods]
impl TokenArrays {
    #[new]
    fn new(
        ids: Py<PyAny>,
        lengths: Py<PyArray2<i64>>,
        scores: Option<Py<PyArray2<f64>>>,
        vocabulary: Option<&Vocabulary>,
    ) -> Self {
        Self { ids, lengths, scores, vocabulary: vocabulary.map(|it| it.0.clone()) }
    }

    fn chunk(
        this: Py<Self>,
        settings: &Settings,
        start: usize,
        end: usize,
        order: Plain<Record>,
    ) -> PyResult<Chunk> {
        let reading = Reading { record: order.0, settings: settings.current()?, has_lines: true };
        let parse = move || Python::attach(|py| this.get().batch(py, start..end, &reading));
        Ok(read::Chunk::new(start..end, parse).into())
    }
}
