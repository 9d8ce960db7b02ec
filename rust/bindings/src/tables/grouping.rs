//! Brings the rows of each list together, in a table that has a row for each hypothesis.

use std::collections::{HashMap, VecDeque};

use arrow_array::RecordBatch;
use arrow_select::interleave::interleave_record_batch;
use pyo3::prelude::*;
use wce_core::Result;
use wce_core::duplicates::{Seen, list_key};
use wce_core::lists::{self, Id};

use super::Frame;
use super::cells::Cells;
use super::stream::fault;
use crate::calls::raise;
use crate::gil::without_gil;
use crate::settings::Settings;

fn keys_of(frame: &Frame, column: &str, settings: &lists::Settings) -> Result<Vec<Id>> {
    Cells::of(frame, settings)?.keys(column, &frame.lines)
}

/// Watches whether the rows of each list are next to each other. It keeps a hash for each list.
#[pyclass(module = "wce._core")]
pub struct ListOrder {
    column: String,
    settings: lists::Settings,
    last: Option<Id>,
    seen: Seen,
    /// How many lists have begun.
    #[pyo3(get)]
    lists: usize,
}

#[pymethods]
impl ListOrder {
    #[new]
    fn new(column: String, settings: &Settings) -> PyResult<Self> {
        Ok(Self {
            column,
            settings: settings.current()?,
            last: None,
            seen: Seen::default(),
            lists: 0,
        })
    }

    /// Takes the next rows. Gives the line of the first whose list has come before and has been left.
    fn first_stray(&mut self, py: Python, frame: &Frame) -> PyResult<Option<usize>> {
        let keys =
            without_gil(py, || keys_of(frame, &self.column, &self.settings)).map_err(raise)?;
        for (key, &line) in keys.into_iter().zip(&frame.lines) {
            if self.last.as_ref() != Some(&key) {
                if self.seen.repeats(list_key(&key, "")) {
                    return Ok(Some(line));
                }
                (self.last, self.lists) = (Some(key), self.lists + 1);
            }
        }
        Ok(None)
    }
}

/// A list that has not been taken. Each of its rows is the number of a frame, and a place in that.
struct Waiting {
    key: Id,
    rows: Vec<(u32, u32)>,
}

/// Holds rows until their lists are taken, which is in the order of the lists' first rows.
#[pyclass(module = "wce._core")]
pub struct Grouper {
    column: String,
    settings: lists::Settings,
    /// Frames and lists are numbered from the start of the table, and some of each are gone.
    frames: VecDeque<Frame>,
    dropped_frames: usize,
    waiting: VecDeque<Waiting>,
    taken_lists: usize,
    numbers: HashMap<Id, usize>,
}

impl Grouper {
    fn add_rows(&mut self, frame: &Frame) -> Result<()> {
        let (keys, number) = (
            keys_of(frame, &self.column, &self.settings)?,
            self.dropped_frames + self.frames.len(),
        );
        let mut place = 0;
        for run in keys.chunk_by(PartialEq::eq) {
            let next = self.taken_lists + self.waiting.len();
            let list = *self.numbers.entry(run[0].clone()).or_insert(next);
            if list == next {
                self.waiting.push_back(Waiting { key: run[0].clone(), rows: Vec::new() });
            }
            let rows = &mut self.waiting[list - self.taken_lists].rows;
            rows.extend((place..place + run.len()).map(|place| (number as u32, place as u32)));
            self.settings
                .limits
                .hypotheses
                .check(rows.len())
                .map_err(|it| it.at(frame.lines[place]))?;
            place += run.len();
        }
        self.frames.push_back(frame.clone());
        Ok(())
    }

    /// The rows of this many of the first lists, with each list's together.
    fn take_lists(&mut self, count: usize) -> Result<Frame> {
        let (mut places, mut starts) = (Vec::new(), vec![0]);
        for Waiting { key, rows } in self.waiting.drain(..count) {
            self.numbers.remove(&key);
            places.extend(
                rows.iter()
                    .map(|&(frame, row)| (frame as usize - self.dropped_frames, row as usize)),
            );
            starts.push(places.len());
        }
        self.taken_lists += count;
        let parts: Vec<&RecordBatch> = self.frames.iter().map(|it| &it.batches[0]).collect();
        let taken = Frame {
            is_json: self.frames[0].is_json,
            lines: places.iter().map(|&(frame, row)| self.frames[frame].lines[row]).collect(),
            list_starts: Some(starts),
            ..Frame::of(interleave_record_batch(&parts, &places).map_err(fault)?)
        };
        // No list has a row before the first list's first.
        if let Some(first) = self.waiting.front().map(|it| it.rows[0].0 as usize) {
            self.frames.drain(..first - self.dropped_frames);
            self.dropped_frames = first;
        }
        Ok(taken)
    }
}

#[pymethods]
impl Grouper {
    #[new]
    fn new(column: String, settings: &Settings) -> PyResult<Self> {
        let (frames, waiting, numbers) = Default::default();
        Ok(Self {
            column,
            settings: settings.current()?,
            frames,
            dropped_frames: 0,
            waiting,
            taken_lists: 0,
            numbers,
        })
    }

    fn add(&mut self, py: Python, frame: &Frame) -> PyResult<()> {
        without_gil(py, || self.add_rows(frame)).map_err(raise)
    }

    /// Gives the first lists, with about this many `rows`. Until the table `has_ended`, the last list
    /// may go on, and the caller knows that no other does.
    fn take(&mut self, py: Python, rows: usize, has_ended: bool) -> PyResult<Option<Frame>> {
        let (whole, mut size) = (self.waiting.len().saturating_sub(usize::from(!has_ended)), 0);
        let last = self.waiting.iter().take(whole).position(|list| {
            size += list.rows.len();
            size >= rows
        });
        let count = last.map_or(if has_ended { whole } else { 0 }, |last| last + 1);
        without_gil(py, || (count > 0).then(|| self.take_lists(count)).transpose()).map_err(raise)
    }
}
