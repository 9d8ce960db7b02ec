//! Arrow tables in and out, through the PyCapsule interface. No frame library is needed.

mod cells;
mod chosen;
mod columns;
mod frame;
mod gathering;
mod grouping;
mod read;
mod samples;
mod slice;
mod stream;
mod validate;
mod views;
mod write;

use std::sync::Mutex;

use arrow_array::RecordBatch;
pub use chosen::chosen_rows;
pub use frame::Frame;
use gathering::Gathering;
pub use grouping::{Grouper, ListOrder};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
pub use slice::TableSlice;
use stream::Batches;
use validate::{Stage, validate};
use wce_core::lists::Layout;
pub use write::{feature_table, of_reports, report_table};

use crate::calls::{convert_named, raise};
use crate::gil::without_gil;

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

/// Cuts any producer's stream into tables of a bounded size, with no copy, and gathers small ones.
#[pyclass(module = "wce._core")]
pub struct TableStream {
    reader: Mutex<Batches>,
    rest: RecordBatch,
    is_at_hand: bool,
}

impl TableStream {
    /// Gets the producer's next batch, and says whether there was one.
    fn fetch(&mut self) -> wce_core::Result<bool> {
        let Some(rows) = self.reader.get_mut().expect("it is never locked").next()? else {
            return Ok(false);
        };
        validate(&rows, Stage::Arrival)?;
        self.rest = rows;
        Ok(true)
    }

    /// Gives it rows of the batch in hand, and says whether to fetch another for it.
    fn give(&mut self, gathering: &mut Gathering) -> bool {
        gathering.take_from(&mut self.rest) && (self.is_at_hand || gathering.parts.is_empty())
    }
}

#[pymethods]
impl TableStream {
    /// Unless the whole table `is_at_hand`, rows are not kept waiting for the producer's next batch.
    #[new]
    fn new(capsule: &Bound<PyCapsule>, is_at_hand: bool) -> PyResult<Self> {
        let stream = capsule.pointer_checked(Some(CAPSULE))?.cast().as_ptr();
        #[expect(unsafe_code)]
        // SAFETY: by Arrow's interface, a capsule of this name holds a valid stream.
        let reader = unsafe { Batches::take(stream) }.map_err(raise)?;
        let rest = RecordBatch::new_empty(reader.schema.clone());
        Ok(Self { rest, reader: reader.into(), is_at_hand })
    }

    /// A table with the stream's columns and no rows.
    fn empty(&self) -> TableSlice {
        TableSlice::of(vec![self.rest.slice(0, 0)])
    }

    /// The next rows, with about this many hypotheses, where each row counts as `row_cost` more.
    /// Small chunks are gathered until they have `enough`.
    fn take(
        &mut self,
        py: Python,
        hypotheses: usize,
        enough: usize,
        row_cost: usize,
    ) -> PyResult<Option<TableSlice>> {
        let mut gathering = Gathering::new(hypotheses, enough, row_cost);
        if self.give(&mut gathering) {
            let fetch_more = || {
                while self.fetch()? && self.give(&mut gathering) {}
                Ok(())
            };
            without_gil(py, fetch_more).map_err(raise)?;
        }
        Ok((!gathering.parts.is_empty()).then(|| TableSlice::of(gathering.parts)))
    }
}
