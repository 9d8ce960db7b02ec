//! Some rows of another library's table, which have not been checked yet.

use std::sync::OnceLock;

use arrow_array::RecordBatch;
use arrow_select::concat::concat_batches;
use pyo3::prelude::*;

use super::stream::fault;
use super::validate::{Stage, validate};
use super::{Frame, TableLayout, read};
use crate::calls::raise;
use crate::gil::without_gil;
use crate::lists::Chunk;
use crate::settings::Settings;

/// Each method that gives its values checks them first. So the thread that reads them checks them.
#[pyclass(frozen, module = "wce._core")]
#[derive(Clone)]
pub struct TableSlice {
    parts: Vec<RecordBatch>,
    /// The parts as one, once they have been checked.
    whole: OnceLock<wce_core::Result<RecordBatch>>,
}

impl TableSlice {
    /// There must be at least one part, and each must have passed `Stage::Arrival`.
    pub(super) fn of(parts: Vec<RecordBatch>) -> Self {
        Self { parts, whole: OnceLock::new() }
    }

    fn rows(&self) -> wce_core::Result<RecordBatch> {
        let check_and_join = || {
            self.parts.iter().try_for_each(|part| validate(part, Stage::Slice))?;
            match &self.parts[..] {
                [only] => Ok(only.clone()),
                parts => concat_batches(parts[0].schema_ref(), parts).map_err(fault),
            }
        };
        self.whole.get_or_init(check_and_join).clone()
    }
}

#[pymethods]
impl TableSlice {
    fn __len__(&self) -> usize {
        self.parts.iter().map(RecordBatch::num_rows).sum()
    }

    fn checked(&self, py: Python) -> PyResult<Frame> {
        without_gil(py, || self.rows()).map(Frame::of).map_err(raise)
    }

    /// Its lists, one in each row. The first is the sentence with this index.
    fn _chunk(&self, settings: &Settings, layout: &TableLayout, first: usize) -> PyResult<Chunk> {
        let (slice, layout, settings) = (self.clone(), layout.0.clone(), settings.current()?);
        let parse = move || read::batch(&slice.rows()?, &layout, first, settings);
        Ok(wce_core::read::Chunk::new(first..first + self.__len__(), parse).into())
    }
}
