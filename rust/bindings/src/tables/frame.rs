//! Some rows of a table, on their way in or out.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{ArrayRef, BooleanArray, LargeStringArray, RecordBatch, RecordBatchIterator};
use arrow_schema::{Field, Schema, SchemaRef};
use arrow_select::filter::filter_record_batch;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use serde_json::Value;
use wce_core::Result;

use super::read::values_of;
use super::stream::fault;
use super::{CAPSULE, TableLayout, samples};
use crate::calls::{raise, require};
use crate::lists::Chunk;
use crate::settings::Settings;

/// Rows that any library with Arrow's interface takes, as `polars.DataFrame(table)` does.
#[pyclass(frozen, module = "wce._core")]
#[derive(Clone)]
pub struct Frame {
    pub(super) schema: SchemaRef,
    pub(super) batches: Vec<RecordBatch>,
    /// Whether its one column is lines of JSON, whose fields stand for columns.
    pub(super) is_json: bool,
    /// Where each row stood in the input, from 1, if it is to be grouped.
    pub(super) lines: Vec<usize>,
    /// Once rows are grouped, the first of each list, and then their number.
    pub(super) list_starts: Option<Vec<usize>>,
}

/// A name for a new column. Rows that have been through here before have one with the plain name.
fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) {
        name.insert_str(0, "wce_");
    }
    name
}

/// The line of a JSON object, with one more field. The rest keeps its bytes.
fn with_field(line: &str, name: &str, value: &Value) -> String {
    let name = unused_name(name, |name| line.contains(&format!("\"{name}\":")));
    let open = line.trim_end().strip_suffix('}').unwrap_or(line);
    format!("{open}, \"{name}\": {value}}}")
}

impl Frame {
    pub(super) fn of(batch: RecordBatch) -> Self {
        Self {
            schema: batch.schema(),
            batches: vec![batch],
            is_json: false,
            lines: Vec::new(),
            list_starts: None,
        }
    }

    fn of_lines(lines: impl Iterator<Item = String>) -> Self {
        let column: ArrayRef =
            Arc::new(LargeStringArray::from_iter_values(lines.collect::<Vec<_>>()));
        let batch = RecordBatch::try_from_iter([("json", column)]).expect("one column fits itself");
        Self { is_json: true, ..Self::of(batch) }
    }

    /// Adds a column to a frame of one part.
    pub(super) fn with_column(&self, name: &str, column: ArrayRef) -> Result<Self> {
        if self.is_json {
            let each = self._json_lines().into_iter().zip(values_of(name, &column)?);
            return Ok(Self::of_lines(each.map(|(line, value)| with_field(line, name, &value))));
        }
        let name = unused_name(name, |name| self.schema.field_with_name(name).is_ok());
        let field = Arc::new(Field::new(name, column.data_type().clone(), true));
        let fields: Vec<_> = self.schema.fields().iter().cloned().chain([field]).collect();
        let schema = Schema::new_with_metadata(fields, self.schema.metadata().clone());
        let columns = [self.batches[0].columns(), &[column]].concat();
        RecordBatch::try_new(schema.into(), columns).map(Self::of).map_err(fault)
    }

    /// How many rows the nth sentence has.
    fn size_of_list(&self, list: usize) -> usize {
        self.list_starts.as_ref().map_or(1, |starts| starts[list + 1] - starts[list])
    }
}

#[pymethods]
impl Frame {
    /// There must be at least one part.
    #[staticmethod]
    fn joined(parts: Vec<PyRef<Self>>) -> PyResult<Self> {
        require(!parts.is_empty(), "there is no table to join")?;
        let batches = parts.iter().flat_map(|part| part.batches.clone()).collect();
        Ok(Self { batches, is_json: parts[0].is_json, ..Self::of(parts[0].batches[0].clone()) })
    }

    /// Each of the `rows` is a line's number and its JSON.
    #[staticmethod]
    fn _of_json(rows: Vec<(usize, String)>) -> Self {
        let lines = rows.iter().map(|(line, _)| *line).collect();
        Self { lines, ..Self::of_lines(rows.into_iter().map(|(_, text)| text)) }
    }

    /// The same rows, of which the first is on this line.
    fn _numbered(&self, first: usize) -> Self {
        Self { lines: (first..first + self.__len__()).collect(), ..self.clone() }
    }

    /// Its columns, with no rows and no lists.
    fn _without_lists(&self) -> Self {
        Self {
            is_json: self.is_json,
            list_starts: Some(vec![0]),
            ..Self::of(self.batches[0].slice(0, 0))
        }
    }

    #[getter]
    fn _is_json(&self) -> bool {
        self.is_json
    }

    /// Of a frame that is JSON.
    fn _json_lines(&self) -> Vec<&str> {
        let own = self.batches.iter().filter(|_| self.is_json);
        own.flat_map(|it| it.column(0).as_string::<i64>()).flatten().collect()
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

    /// The rows of the sentences that are `kept`, of a table that a stream gave.
    /// `reasons` has some for each of those sentences, to go in a column.
    #[pyo3(signature = (kept, reasons = None))]
    fn _filter(
        &self,
        kept: PyReadonlyArray1<bool>,
        reasons: Option<Vec<Vec<String>>>,
    ) -> PyResult<Self> {
        let kept = kept.as_array().to_vec();
        let by_row = (0..kept.len())
            .flat_map(|list| std::iter::repeat_n(kept[list], self.size_of_list(list)));
        let rows =
            filter_record_batch(&self.batches[0], &BooleanArray::from(by_row.collect::<Vec<_>>()));
        let rows =
            Self { is_json: self.is_json, ..Self::of(rows.map_err(|error| raise(fault(error)))?) };
        let Some(reasons) = reasons else { return Ok(rows) };
        let mut column = ListBuilder::new(StringBuilder::new());
        for (list, own) in (0..kept.len()).filter(|&list| kept[list]).zip(&reasons) {
            (0..self.size_of_list(list)).for_each(|_| column.append_value(own.iter().map(Some)));
        }
        rows.with_column("reasons", Arc::new(column.finish())).map_err(raise)
    }

    /// The lists of rows that have been grouped. The first is the sentence with this index.
    fn _chunk(&self, settings: &Settings, layout: &TableLayout, first: usize) -> PyResult<Chunk> {
        let (frame, layout, settings) = (self.clone(), layout.0.clone(), settings.current()?);
        let starts = self.list_starts.clone().unwrap_or_default();
        require(!starts.is_empty(), "the rows have not been grouped")?;
        let sentences = first..first + starts.len() - 1;
        let parse = move || samples::batch(&frame, &starts, &layout, first, settings);
        Ok(wce_core::read::Chunk::new(sentences, parse).into())
    }
}
