//! Features and reports as tables, with no Python object for each word.

use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, Float32Array, Int64Array, LargeStringArray, RecordBatch};
use arrow_schema::{DataType, Field, FieldRef};
use numpy::ndarray::{ArrayView2, Axis};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use wce_core::confidence::Report;
use wce_core::lists::Id;
use wce_core::{Error, Result};

use super::Frame;
use super::stream::fault;
use crate::batch::HeldWords;
use crate::calls::{Plain, raise, require};
use crate::gil::without_gil;

/// Strings if the ids are `named`, or where that is not known, if any is.
pub(super) fn id_column<'a>(
    ids: impl Iterator<Item = &'a Id> + Clone,
    named: Option<bool>,
) -> Result<ArrayRef> {
    let numbers =
        ids.clone().map(|id| if let Id::Number(number) = id { Some(*number) } else { None });
    match (numbers.collect::<Option<Vec<_>>>(), named) {
        (Some(numbers), None | Some(false)) => Ok(Arc::new(Int64Array::from(numbers))),
        (None, Some(false)) => {
            Err(Error::new("Parquet needs ids that are all numbers or all strings"))
        }
        _ => Ok(names(ids)),
    }
}

fn names(ids: impl Iterator<Item = impl ToString>) -> ArrayRef {
    Arc::new(LargeStringArray::from_iter_values(ids.map(|id| id.to_string()).collect::<Vec<_>>()))
}

#[derive(FromPyObject)]
pub enum Words<'py> {
    Held(Vec<PyRef<'py, HeldWords>>),
    Strings(Vec<String>),
}

fn columns_of(matrix: ArrayView2<f32>) -> Vec<Vec<f32>> {
    /// The matrix lies row by row, and this many stay in the cache while their columns are read.
    const TILE: usize = 128;
    let mut columns: Vec<_> =
        (0..matrix.ncols()).map(|_| Vec::with_capacity(matrix.nrows())).collect();
    for tile in matrix.axis_chunks_iter(Axis(0), TILE) {
        for (column, part) in columns.iter_mut().zip(tile.columns()) {
            column.extend((0..part.len()).map(move |row| part[row]));
        }
    }
    columns
}

/// A row for each word: its sentence's id, its position, the word and its features.
#[pyfunction]
pub fn feature_table(
    values: PyReadonlyArray2<f32>,
    names: Vec<String>,
    offsets: PyReadonlyArray1<i64>,
    ids: Plain<Vec<Id>>,
    words: Words,
    labels: Option<PyReadonlyArray1<bool>>,
    named: Option<bool>,
) -> PyResult<Frame> {
    let (py, values, offsets) = (values.py(), values.as_array(), offsets.as_slice()?);
    require(names.len() == values.ncols(), "each column needs a name")?;
    let lengths = offsets.windows(2).map(|pair| pair[1] - pair[0]);
    let ids = ids
        .0
        .iter()
        .zip(lengths.clone())
        .flat_map(|(id, length)| std::iter::repeat_n(id, length as usize));
    let words = match &words {
        Words::Held(held) => {
            let mut words = LargeStringBuilder::new();
            held.iter().for_each(|it| it.words.for_each(|word| words.append_value(word)));
            words.finish()
        }
        Words::Strings(words) => LargeStringArray::from_iter_values(words),
    };
    let features = without_gil(py, || columns_of(values));
    let own: [(&str, ArrayRef); 3] = [
        ("id", id_column(ids, named).map_err(raise)?),
        ("position", Arc::new(Int64Array::from_iter_values(lengths.flat_map(|length| 0..length)))),
        ("word", Arc::new(words)),
    ];
    let features =
        features.into_iter().map(|column| Arc::new(Float32Array::from(column)) as ArrayRef);
    let columns = own.into_iter().chain(names.iter().map(String::as_str).zip(features));
    let labels = labels
        .map(|it| Arc::new(arrow_array::BooleanArray::from(it.as_array().to_vec())) as ArrayRef);
    let columns = columns.chain(labels.map(|it| ("label", it)));
    let table =
        RecordBatch::try_from_iter_with_nullable(columns.map(|(name, array)| (name, array, true)));
    table.map(Frame::of).map_err(|error| raise(fault(error)))
}

/// The fields of a report's JSON, but for its id.
fn report_fields() -> Vec<FieldRef> {
    use DataType::{Boolean, Float64, Int64, LargeUtf8};
    let fields = |named: &[(&str, DataType)]| -> Vec<FieldRef> {
        named.iter().map(|(name, kind)| Arc::new(Field::new(*name, kind.clone(), true))).collect()
    };
    let list = |named: &[(&str, DataType)]| {
        DataType::new_large_list(DataType::Struct(fields(named).into()), true)
    };
    let alternatives = list(&[("word", LargeUtf8), ("posterior", Float64)]);
    fields(&[
        ("text", LargeUtf8),
        (
            "words",
            list(&[
                ("word", LargeUtf8),
                ("start", Int64),
                ("end", Int64),
                ("confidence", Float64),
                ("ok", Boolean),
                ("logprob", Float64),
                ("alternatives", alternatives),
            ]),
        ),
        ("expected_error", Float64),
        (
            "spans",
            list(&[
                ("start", Int64),
                ("end", Int64),
                ("confidence", Float64),
                ("severity", LargeUtf8),
            ]),
        ),
        ("low_evidence", Boolean),
        ("gaps", list(&[("confidence", Float64), ("ok", Boolean)])),
        ("system", LargeUtf8),
        ("risk", Float64),
        ("expected_penalty", Float64),
        (
            "issues",
            list(&[
                ("kind", LargeUtf8),
                ("message", LargeUtf8),
                ("start", Int64),
                ("end", Int64),
                ("source_start", Int64),
                ("source_end", Int64),
            ]),
        ),
        (
            "suggestions",
            list(&[
                ("start", Int64),
                ("end", Int64),
                ("text", LargeUtf8),
                ("systems", DataType::new_large_list(LargeUtf8, true)),
                ("message", LargeUtf8),
            ]),
        ),
    ])
}

/// Joins the tables of some batches' reports. All their ids are strings if any is.
#[pyfunction]
pub fn report_table(parts: Vec<PyRef<Frame>>) -> PyResult<Frame> {
    let batches: Vec<_> = parts.iter().flat_map(|part| &part.batches).collect();
    let named = batches.iter().find(|it| it.column(0).data_type() != &DataType::Int64);
    let Some(schema) = named.or(batches.first()).map(|it| it.schema()) else {
        return of_reports(&[], None).map_err(raise);
    };
    let alike = batches.iter().map(|batch| {
        let mut columns = batch.columns().to_vec();
        if let (Some(numbers), Some(_)) = (columns[0].as_primitive_opt::<Int64Type>(), named) {
            columns[0] = names(numbers.values().iter());
        }
        RecordBatch::try_new(schema.clone(), columns).map_err(|error| raise(fault(error)))
    });
    Ok(Frame {
        batches: alike.collect::<PyResult<_>>()?,
        ..Frame::of(RecordBatch::new_empty(schema.clone()))
    })
}

/// A row for each sentence, with the fields of its JSON.
pub fn of_reports(reports: &[Report], named: Option<bool>) -> Result<Frame> {
    let (fields, ids) =
        (report_fields(), id_column(reports.iter().map(|report| &report.id), named)?);
    let arrays = serde_arrow::to_arrow(&fields, reports).map_err(fault)?;
    let rest = fields.iter().zip(arrays).map(|(field, array)| (&**field.name(), array, true));
    RecordBatch::try_from_iter_with_nullable([("id", ids, true)].into_iter().chain(rest))
        .map(Frame::of)
        .map_err(fault)
}
