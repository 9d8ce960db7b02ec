//! Arrow tables in and out, through the PyCapsule interface. No frame library is needed.

mod columns;
mod read;
mod stream;
mod validate;
mod write;

use std::sync::Mutex;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{BooleanArray, RecordBatch, RecordBatchIterator};
use arrow_schema::SchemaRef;
use arrow_select::filter::filter_record_batch;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use stream::{Batches, fault};
use validate::{Part, validate};
use wce_core::lists::Layout;
pub use write::{feature_table, of_reports};

use crate::calls::{convert_named, raise, require};
use crate::lists::Chunk;
use crate::settings::Settings;

const CAPSULE: &std::ffi::CStr = c"arrow_array_stream";

/// Rows that any library with Arrow's interface takes, as `polars.DataFrame(table)` does.
#[pyclass(frozen, module = "wce._core")]
pub struct Frame {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

impl Frame {
    fn of(batch: RecordBatch) -> Self {
        Self { schema: batch.schema(), batches: vec![batch] }
    }
}

#[pymethods]
impl Frame {
    /// There must be at least one part.
    #[staticmethod]
    fn joined(parts: Vec<PyRef<Self>>) -> PyResult<Self> {
        require(!parts.is_empty(), "there is no table to join")?;
        let batches = parts.iter().flat_map(|part| part.batches.clone());
        Ok(Self { schema: parts[0].schema.clone(), batches: batches.collect() })
    }

    fn __len__(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    fn __repr__(&self) -> String {
        let names: Vec<_> = self.schema.fields().iter().map(|field| &**field.name()).collect();
        format!("<Frame: {} rows of {}>", self.__len__(), names.join(", "))
    }

    /// The interface lets a producer keep its own schema, whatever is requested.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        #[expect(unused_variables)] requested_schema: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let reader =
            RecordBatchIterator::new(self.batches.clone().into_iter().map(Ok), self.schema.clone());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), CAPSULE)
    }

    /// The rows that are `kept`, of a table that a stream gave.
    fn _filter(&self, kept: PyReadonlyArray1<bool>) -> PyResult<Self> {
        let kept = BooleanArray::from(kept.as_array().to_vec());
        filter_record_batch(&self.batches[0], &kept)
            .map(Self::of)
            .map_err(|error| raise(fault(error)))
    }

    /// The lists of a table that a stream gave. Its first row is the sentence with this index.
    fn _chunk(&self, settings: &Settings, layout: &TableLayout, first: usize) -> PyResult<Chunk> {
        let (rows, settings) = (self.batches[0].clone(), settings.current()?);
        let (indices, layout) = (first..first + rows.num_rows(), layout.0.clone());
        Ok(wce_core::read::Chunk::new(indices, move || {
            read::batch(&rows, &layout, first, settings)
        })
        .into())
    }
}

#[pyclass(frozen, module = "wce._core")]
pub struct TableLayout(pub Layout);

#[pymethods]
impl TableLayout {
    #[new]
    #[pyo3(signature = (*, source, target, others, system, declared))]
    fn new(
        source: Option<&Bound<PyAny>>,
        target: Option<&Bound<PyAny>>,
        others: &Bound<PyAny>,
        system: &Bound<PyAny>,
        declared: Vec<(String, String)>,
    ) -> PyResult<Self> {
        Ok(Self(Layout {
            source: convert_named("source", source)?,
            target: convert_named("target", target)?,
            others: convert_named("others", Some(others))?,
            system: convert_named("system", Some(system))?,
            declared,
        }))
    }
}

/// Cuts any producer's stream into tables of a bounded size, with no copy.
#[pyclass(module = "wce._core")]
pub struct TableStream {
    reader: Mutex<Batches>,
    rest: RecordBatch,
}

#[pymethods]
impl TableStream {
    #[new]
    fn new(capsule: &Bound<PyCapsule>) -> PyResult<Self> {
        let stream = capsule.pointer_checked(Some(CAPSULE))?.cast().as_ptr();
        #[expect(unsafe_code)]
        // SAFETY: by Arrow's interface, a capsule of this name holds a valid stream.
        let reader = unsafe { Batches::take(stream) }.map_err(raise)?;
        Ok(Self { rest: RecordBatch::new_empty(reader.schema.clone()), reader: reader.into() })
    }

    /// A table with the stream's columns and no rows.
    fn empty(&self) -> Frame {
        Frame::of(self.rest.slice(0, 0))
    }

    /// The next rows, with about this many hypotheses.
    fn take(&mut self, py: Python, hypotheses: usize) -> PyResult<Option<Frame>> {
        while self.rest.num_rows() == 0 {
            let reader = self.reader.get_mut().expect("it is never locked");
            let checked = |rows: RecordBatch| validate(&rows, Part::Layout).map(|()| rows);
            match py.detach(|| reader.next().transpose().map(|rows| rows.and_then(checked))) {
                Some(rows) => self.rest = rows.map_err(raise)?,
                None => return Ok(None),
            }
        }
        let count = read::rows_holding(&self.rest, hypotheses);
        let taken = self.rest.slice(0, count);
        py.detach(|| validate(&taken, Part::Text)).map_err(raise)?;
        self.rest = self.rest.slice(count, self.rest.num_rows() - count);
        Ok(Some(Frame::of(taken)))
    }
}
