//! Some rows of another library's table, which have not been checked yet.

use arrow_array::RecordBatch;
use pyo3::prelude::*;

use super::validate::{Stage, validate};
use super::{Frame, TableLayout, read};
use crate::calls::raise;
use crate::lists::Chunk;
use crate::settings::Settings;

/// Each way to its values checks them first, so that can be left to the thread that reads them.
#[pyclass(frozen, module = "wce._core")]
pub struct TableSlice(RecordBatch);

impl TableSlice {
    /// The `rows` must have passed `Stage::Arrival`.
    pub(super) fn of(rows: RecordBatch) -> Self {
        Self(rows)
    }
}

#[pymethods]
impl TableSlice {
    fn __len__(&self) -> usize {
        self.0.num_rows()
    }

    fn checked(&self, py: Python) -> PyResult<Frame> {
        py.detach(|| validate(&self.0, Stage::Slice)).map_err(raise)?;
        Ok(Frame::of(self.0.clone()))
    }

    /// Its lists, one in each row. The first is the sentence with this index.
    fn _chunk(&self, settings: &Settings, layout: &TableLayout, first: usize) -> PyResult<Chunk> {
        let (rows, layout, settings) = (self.0.clone(), layout.0.clone(), settings.current()?);
        let parse = move || {
            validate(&rows, Stage::Slice)?;
            read::batch(&rows, &layout, first, settings)
        };
        Ok(wce_core::read::Chunk::new(first..first + self.__len__(), parse).into())
    }
}
