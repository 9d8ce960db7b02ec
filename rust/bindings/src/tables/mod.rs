//! Arrow tables in and out, through the PyCapsule interface. No frame library is needed.

mod cells;
mod chosen;
mod columns;
mod frame;
mod grouping;
mod read;
mod samples;
mod slice;
mod stream;
mod validate;
mod write;

use std::sync::Mutex;

use arrow_array::RecordBatch;
pub use chosen::chosen_rows;
pub use frame::Frame;
pub use grouping::{Grouper, ListOrder};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
pub use slice::TableSlice;
use stream::Batches;
use validate::{Stage, validate};
use wce_core::lists::Layout;
pub use write::{feature_table, of_reports, report_table};

use crate::calls::{convert_named, raise};

const CAPSULE: &std::ffi::CStr = c"arrow_array_stream";

#[pyclass(frozen, module = "wce._core")]
pub struct TableLayout(pub Layout);

#[pymethods]
impl TableLayout {
    #[new]
    #[pyo3(signature = (*, source, target, others, system, metadata, list, engines, scores))]
    #[expect(clippy::too_many_arguments, reason = "Python gives them by name")]
    fn new(
        source: Option<&Bound<PyAny>>,
        target: Option<&Bound<PyAny>>,
        others: &Bound<PyAny>,
        system: &Bound<PyAny>,
        metadata: Vec<(String, String)>,
        list: Option<String>,
        engines: Option<String>,
        scores: Vec<String>,
    ) -> PyResult<Self> {
        Ok(Self(Layout {
            source: convert_named("source", source)?,
            target: convert_named("target", target)?,
            others: convert_named("others", Some(others))?,
            system: convert_named("system", Some(system))?,
            metadata,
            list,
            engines,
            scores,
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
    fn empty(&self) -> TableSlice {
        TableSlice::of(self.rest.slice(0, 0))
    }

    /// The next rows, with about this many hypotheses, where each row counts as `row_cost` more.
    fn take(
        &mut self,
        py: Python,
        hypotheses: usize,
        row_cost: usize,
    ) -> PyResult<Option<TableSlice>> {
        while self.rest.num_rows() == 0 {
            let reader = self.reader.get_mut().expect("it is never locked");
            let checked = |rows: RecordBatch| validate(&rows, Stage::Arrival).map(|()| rows);
            match py.detach(|| reader.next().transpose().map(|rows| rows.and_then(checked))) {
                Some(rows) => self.rest = rows.map_err(raise)?,
                None => return Ok(None),
            }
        }
        let count = read::rows_holding(&self.rest, hypotheses, row_cost);
        let taken = self.rest.slice(0, count);
        self.rest = self.rest.slice(count, self.rest.num_rows() - count);
        Ok(Some(TableSlice::of(taken)))
    }
}
