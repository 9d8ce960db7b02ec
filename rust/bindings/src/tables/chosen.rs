//! The rows of the hypotheses that a ranking has chosen, with their scores.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, LargeStringArray, RecordBatch, UInt64Array};
use arrow_select::take::take_record_batch;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use wce_core::Result;
use wce_core::lists::{self, Hypothesis};
use wce_core::rerank::ranking::{Ranking, rank};

use super::Frame;
use super::stream::fault;
use super::write::id_column;
use crate::batch::Batch;
use crate::calls::raise;
use crate::gil::without_gil;

/// A list's place in its batch, and one of its best hypotheses with its score, if it has any.
type Choice<'a> = (usize, Option<(&'a Hypothesis, f64)>);

/// A list with no hypothesis still gets a row, so that none is lost.
fn choices<'a>(rankings: &[Ranking<'a>], top: usize) -> Vec<Choice<'a>> {
    let each = rankings.iter().enumerate().flat_map(|(list, Ranking { hypotheses, .. })| {
        (0..hypotheses.len().clamp(1, top.max(1)))
            .map(move |at| (list, hypotheses.get(at).copied()))
    });
    each.collect()
}

fn texts<'a>(cells: impl Iterator<Item = Option<&'a str>>) -> ArrayRef {
    Arc::new(LargeStringArray::from_iter(cells))
}

/// For an input with no rows of its own: each list's id and source.
fn heads(batch: &lists::Batch, choices: &[Choice], named: bool) -> Result<Frame> {
    let sentences = choices.iter().map(|&(list, _)| &batch.sentences[list]);
    let ids = id_column(sentences.clone().map(|it| &it.id), Some(named))?;
    let sources = texts(sentences.map(|it| it.source.map(|_| batch.original_source(it))));
    let columns = [("id", ids, true), ("source", sources, true)];
    RecordBatch::try_from_iter_with_nullable(columns).map(Frame::of).map_err(fault)
}

fn rows_of(
    batch: &lists::Batch,
    choices: &[Choice],
    rows: Option<&Frame>,
    named: bool,
) -> Result<Frame> {
    let starts = rows.and_then(|it| it.list_starts.as_ref());
    let row = |&(list, chosen): &Choice| match starts {
        Some(starts) => (starts[list] + chosen.map_or(0, |(it, _)| it.place as usize)) as u64,
        None => list as u64,
    };
    let mut table = match rows {
        Some(rows) => {
            let places = UInt64Array::from_iter_values(choices.iter().map(row));
            let taken = take_record_batch(&rows.batches[0], &places).map_err(fault)?;
            Frame { is_json: rows.is_json, ..Frame::of(taken) }
        }
        None => heads(batch, choices, named)?,
    };
    if starts.is_none() {
        let chosen = || choices.iter().map(|(_, chosen)| chosen.map(|(it, _)| it));
        let text = |it: &Hypothesis| batch.native_text(it).unwrap_or(batch.text(it.passage));
        let places = chosen().map(|it| it.map(|it| i64::from(it.place)));
        table = table.with_column("target", texts(chosen().map(|it| it.map(text))))?;
        table = table.with_column("index", Arc::new(Int64Array::from_iter(places)))?;
        table = table.with_column("system", texts(chosen().map(|it| batch.system(it?))))?;
    }
    let scores =
        choices.iter().map(|(_, chosen)| chosen.map(|it| it.1).filter(|it| it.is_finite()));
    table.with_column("rerank_score", Arc::new(Float64Array::from_iter(scores)))
}

/// The `top` of each list. `rows` are those that the batch was read from, if it was a table.
/// Without them, the ids are strings if they are `named`.
#[pyfunction]
pub fn chosen_rows(
    py: Python,
    batch: &Batch,
    scores: Option<PyReadonlyArray1<f64>>,
    top: usize,
    rows: Option<&Frame>,
    named: bool,
) -> PyResult<Frame> {
    let scores = scores.as_ref().map(|it| it.as_slice()).transpose()?;
    without_gil(py, || rows_of(&batch.0, &choices(&rank(&batch.0, scores)?, top), rows, named))
        .map_err(raise)
}
