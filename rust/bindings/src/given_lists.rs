//! Lists that have been copied out of Python's objects, and wait for a thread to make their batch.

use pyo3::prelude::*;
use wce_core::lists::{Batch, Entry, Record, Settings};

use crate::bare_lists::BareLists;
use crate::records::{GivenList, read_list};

const USUAL_BYTES: usize = 256;

/// A decoder's tokens and their scores take several times as much memory as its text does.
fn bytes_of(entry: &Entry) -> usize {
    let tokens = entry.tokens.as_deref().map_or(0, size_of_val);
    entry.text.len() + tokens + entry.token_logprobs.as_deref().map_or(0, size_of_val)
}

#[derive(Default)]
pub struct GivenLists {
    /// Each has its line, for errors to name.
    lists: Vec<(GivenList, usize)>,
    bare: BareLists,
}

impl GivenLists {
    /// Gives its size, in hypotheses of a usual length.
    pub fn add(&mut self, item: &Bound<PyAny>, line: usize, keeps_fields: bool) -> PyResult<usize> {
        let list = read_list(item, keeps_fields, &mut self.bare)?;
        let (hypotheses, bytes) = match (&list.bare, &list.record) {
            (Some(bare), _) => {
                let (joined, ends) = self.bare.texts(bare);
                (ends.len(), joined.len())
            }
            (None, record) => {
                let entries = record.iter().flat_map(|it| it.hypotheses.iter().flatten());
                (entries.clone().count(), entries.map(bytes_of).sum())
            }
        };
        self.lists.push((list, line));
        Ok(hypotheses.max(bytes / USUAL_BYTES))
    }

    pub fn len(&self) -> usize {
        self.lists.len()
    }

    /// The record of the list that was added last, for a caller to change.
    pub fn last_record(&mut self) -> Option<&mut Record> {
        self.lists.last_mut().map(|(list, _)| &mut **list.record.get_or_insert_default())
    }

    pub fn clear(&mut self) {
        self.lists.clear();
        self.bare.clear();
    }

    /// It uses the lists up, but frees nothing.
    pub fn fill_batch(
        &mut self,
        first_index: usize,
        settings: Settings,
    ) -> wce_core::Result<Batch> {
        let (mut batch, mut blank) = (Batch::new(settings), Record::default());
        let (hypotheses, bytes) = self.bare.size();
        batch.reserve(self.lists.len(), hypotheses, bytes);
        for (index, &mut (ref mut list, line)) in (first_index..).zip(&mut self.lists) {
            let record = list.record.as_deref_mut().unwrap_or(&mut blank);
            let pushed = match &list.bare {
                Some(bare) => {
                    let (texts, scores) = (self.bare.texts(bare), self.bare.scores(bare));
                    batch.push_texts(record, texts, scores, (index, line))
                }
                None => batch.push_lent(record, index, line),
            };
            batch.or_reject(pushed, index, line)?;
        }
        Ok(batch)
    }
}
