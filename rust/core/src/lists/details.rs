//! What only some hypotheses have, as typed columns in the layout of Arrow's list views.

use std::ops::Range;

use super::passages::Span;
use super::ratings::{Judgment, Rating};
use super::sentence::Row;
use crate::error::{Result, refuse};

/// Some values for each row. A column that nothing fills takes no memory.
#[derive(Clone, Debug)]
pub struct ListColumn<T> {
    ranges: Vec<Range<usize>>,
    values: Vec<T>,
}

impl<T> Default for ListColumn<T> {
    fn default() -> Self {
        Self { ranges: Vec::new(), values: Vec::new() }
    }
}

impl<T> ListColumn<T> {
    #[inline]
    fn range(&self, row: Row) -> Range<usize> {
        self.ranges.get(row.0 as usize).cloned().unwrap_or_default()
    }

    /// Whether no row has any value.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub fn get(&self, row: Row) -> &[T] {
        self.ranges.get(row.0 as usize).map_or(&[], |range| &self.values[range.clone()])
    }

    fn reserve(&mut self, rows: usize, values: usize) {
        if values > 0 {
            // Rows are numbered from 1.
            self.ranges.reserve(rows + 1);
            self.values.reserve(values);
        }
    }

    pub(crate) fn get_mut(&mut self, row: Row) -> &mut [T] {
        let range = self.range(row);
        &mut self.values[range]
    }

    #[inline]
    pub(crate) fn set(&mut self, row: Row, values: impl IntoIterator<Item = T>) {
        let (start, row) = (self.values.len(), row.0 as usize);
        self.values.extend(values);
        if self.values.len() > start {
            while self.ranges.len() <= row {
                self.ranges.push(0..0);
            }
            self.ranges[row] = start..self.values.len();
        }
    }

    pub(crate) fn drop_first(&mut self, row: Row, count: usize) {
        if let Some(range) = self.ranges.get_mut(row.0 as usize) {
            range.start = range.end.min(range.start + count);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Details {
    rows: u32,
    /// The name of the engine that made it, if that is known.
    pub systems: ListColumn<Span>,
    /// The text with its file's own tags, where the judged text has placeholders for them.
    pub native_texts: ListColumn<Span>,
    /// The decoder's pieces.
    pub tokens: ListColumn<Span>,
    /// One for each token, and perhaps one more for the end of the sentence.
    pub token_logprobs: ListColumn<f64>,
    /// The user's own features, by name.
    pub features: ListColumn<(String, f64)>,
    pub ratings: ListColumn<Rating>,
    /// What other models say, by their names.
    pub judges: ListColumn<(String, Judgment)>,
}

impl Details {
    /// Makes room for this many `tokens` and their log-probabilities, in this many `rows`.
    pub fn reserve_tokens(&mut self, rows: usize, tokens: usize) {
        self.tokens.reserve(rows, tokens);
        self.token_logprobs.reserve(rows, tokens);
    }

    /// Gives a hypothesis a row of its own, unless it has one.
    #[inline]
    pub(crate) fn claim(&mut self, row: &mut Row) -> Row {
        if *row == Row::default() {
            self.rows += 1;
            *row = Row(self.rows);
        }
        *row
    }
}

/// Whether there is a log-probability for each token, and at most one more for the end.
pub(super) fn fits<T>(logprobs: &[T], tokens: usize) -> bool {
    (tokens..=tokens + 1).contains(&logprobs.len())
}

pub fn check_logprobs<'a>(values: impl IntoIterator<Item = &'a f64>) -> Result<()> {
    // Arithmetic in half precision can leave a certain token a little above 0.
    match values.into_iter().find(|it| it.is_nan() || **it > 0.01) {
        Some(value) if value.is_nan() => refuse!("a token's log-probability is NaN"),
        Some(&value) => refuse!(
            "a token has {}, and log-probabilities are never above 0; are they logits or probabilities?",
            if value == f64::MAX { f64::INFINITY } else { value }
        ),
        None => Ok(()),
    }
}
