//! From bytes or objects to batches.

use std::ffi::c_int;

use pyo3::ffi;
use pyo3::prelude::*;
use wce_core::lists::{self, Record, Side};

use crate::batch::Batch;
use crate::calls::{convert, raise, require};

#[pyclass(frozen, module = "wce._core")]
pub struct Settings(pub lists::Settings);

#[pymethods]
impl Settings {
    #[new]
    fn new(options: &Bound<PyAny>) -> PyResult<Self> {
        let settings = || lists::Settings::new(convert(options)?, convert(options)?);
        settings().map(Self).map_err(raise)
    }
}

/// Lends out the room after its pending bytes as a buffer, so that reading needs no second copy.
#[pyclass(module = "wce._core")]
pub struct Splitter {
    inner: lists::Splitter,
    block_bytes: usize,
    views: usize,
}

#[pymethods]
impl Splitter {
    #[new]
    fn new(settings: &Settings, block_bytes: usize) -> Self {
        Self { inner: lists::Splitter::new(settings.0), block_bytes, views: 0 }
    }

    unsafe fn __getbuffer__(
        mut this: PyRefMut<Self>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        let size = this.block_bytes;
        let pending = this.inner.pending();
        pending.reserve(size);
        let room = pending.spare_capacity_mut().as_mut_ptr().cast();
        // SAFETY: Python gives a valid `view`, which keeps this object alive. The room stays where
        // it is while a view exists: a second `reserve` finds enough, and `feed` refuses to run.
        let failed =
            unsafe { ffi::PyBuffer_FillInfo(view, this.as_ptr(), room, size as _, 0, flags) };
        if failed != 0 {
            return Err(PyErr::fetch(this.py()));
        }
        this.views += 1;
        Ok(())
    }

    unsafe fn __releasebuffer__(&mut self, _view: *mut ffi::Py_buffer) {
        self.views -= 1;
    }

    /// Takes the `count` bytes that were just read into the buffer. None at all end the stream.
    fn feed(&mut self, py: Python, count: usize) -> PyResult<Vec<Chunk>> {
        let pending = self.inner.pending();
        require(self.views == 0, "the buffer is still in use")?;
        require(count <= pending.capacity() - pending.len(), "more bytes than there was room for")?;
        // SAFETY: the bytes are within the capacity, and the reader has written them.
        unsafe { pending.set_len(pending.len() + count) };
        let chunks = py.detach(|| self.inner.cut(count == 0));
        Ok(chunks.map_err(raise)?.into_iter().map(Chunk::from).collect())
    }
}

/// Copies each record as it comes, since a generator may reuse its objects.
#[pyclass(module = "wce._core")]
pub struct Collector {
    settings: lists::Settings,
    records: Vec<Record>,
    first_index: usize,
}

#[pymethods]
impl Collector {
    #[new]
    fn new(settings: &Settings) -> Self {
        Self { settings: settings.0, records: Vec::new(), first_index: 0 }
    }

    /// Gives the number of hypotheses.
    fn add(&mut self, record: &Bound<PyAny>) -> PyResult<usize> {
        let number = self.first_index + self.records.len() + 1;
        let record: Record = convert(record).map_err(|error| raise(error.at(number)))?;
        let size = record.hypotheses.as_ref().map_or(0, Vec::len);
        self.records.push(record);
        Ok(size)
    }

    fn cut(&mut self) -> Chunk {
        let records = std::mem::take(&mut self.records);
        let chunk = lists::Chunk::from_records(records, self.first_index, self.settings);
        self.first_index = chunk.indices.end;
        chunk.into()
    }
}

#[pyclass(module = "wce._core")]
pub struct Chunk {
    unscanned: Option<lists::Chunk>,
    /// The number of lines that it needs from each side file.
    #[pyo3(get)]
    size: usize,
    #[pyo3(get)]
    first_id: Option<u64>,
}

impl From<lists::Chunk> for Chunk {
    fn from(chunk: lists::Chunk) -> Self {
        Self { size: chunk.indices.len(), first_id: chunk.first_id(), unscanned: Some(chunk) }
    }
}

#[pymethods]
impl Chunk {
    /// Sentences that have no lists, and take all they hold from side lines.
    #[staticmethod]
    fn without_lists(settings: &Settings, start: usize, stop: usize) -> Self {
        let mut chunk = lists::Chunk::from_records(Vec::new(), start, settings.0);
        chunk.indices = start..stop;
        chunk.into()
    }

    #[pyo3(signature = (side = None))]
    fn scan(&mut self, py: Python, side: Option<&Bound<PyAny>>) -> PyResult<Batch> {
        let side: Option<Side> = side.map(convert).transpose().map_err(raise)?;
        let chunk = self.unscanned.take();
        let batch = py.detach(|| {
            let chunk = chunk.ok_or_else(|| wce_core::Error::new("a chunk is scanned once"))?;
            let indices = chunk.indices.clone();
            let mut batch = chunk.scan()?;
            batch.join(side.unwrap_or_default(), indices)?;
            Ok(batch)
        });
        batch.map(Batch).map_err(raise)
    }
}
