//! Lists that have been copied out of Python's objects, and wait for a thread to make their batch.

use pyo3::prelude::*;
use wce_core::lists::{AnswerList, Batch, Entry, Record, Settings};

use crate::flat_lists::FlatLists;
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
    flat: FlatLists,
}

impl GivenLists {
    /// Gives its size, in hypotheses of a usual length.
    pub fn add(&mut self, item: &Bound<PyAny>, line: usize, keeps_fields: bool) -> PyResult<usize> {
        let before = self.flat.size();
        let list = read_list(item, keeps_fields, &mut self.flat)?;
        let (hypotheses, bytes) = match (&list.flat, self.flat.size()) {
            (Some(_), after) => (after.0 - before.0, after.1 - before.1),
            (None, _) => {
                let entries = list.record.iter().flat_map(|it| it.hypotheses.iter().flatten());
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
        self.flat.clear();
    }

    /// It uses the lists up, but frees nothing.
    pub fn fill_batch(
        &mut self,
        first_index: usize,
        settings: Settings,
    ) -> wce_core::Result<Batch> {
        let (mut batch, mut blank) = (Batch::new(settings), Record::default());
        let (hypotheses, bytes) = self.flat.size();
        batch.reserve(self.lists.len(), hypotheses, bytes);
        if let tokens @ 1.. = self.flat.details.scored_tokens() {
            batch.details.reserve_tokens(hypotheses, tokens);
        }
        let (strings, mut answers) = (self.flat.details.strings(), AnswerList::default());
        for (index, &mut (ref mut list, line)) in (first_index..).zip(&mut self.lists) {
            blank.warnings.clear();
            let record = list.record.as_deref_mut().unwrap_or(&mut blank);
            let pushed = match &list.flat {
                Some(flat) if flat.has_details => {
                    let own = self.flat.answers(flat, &strings);
                    batch.push_answers(record, own, &mut answers, (index, line))
                }
                Some(flat) => {
                    let (texts, scores) = (self.flat.texts(flat), self.flat.scores(flat));
                    batch.push_texts(record, texts, scores, (index, line))
                }
                None => batch.push_lent(record, index, line),
            };
            batch.or_reject(pushed, index, line)?;
        }
        Ok(batch)
    }
}
