//! Lists whose hypotheses have only a text and perhaps a score, as most that callers give do.
//!
//! No other thread can run Python while objects are read, so these are only copied end to end,
//! with no allocation for each.

use std::ops::Range;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyList, PyString};

#[derive(Default)]
pub struct BareLists {
    joined: String,
    /// Where each text stops, from the start of its own list.
    ends: Vec<usize>,
    scores: Vec<f64>,
}

/// Where one list lies among the others.
pub struct BareList {
    joined: Range<usize>,
    ends: Range<usize>,
    scores: Range<usize>,
}

impl BareLists {
    pub fn clear(&mut self) {
        self.joined.clear();
        self.ends.clear();
        self.scores.clear();
    }

    /// Copies a list in. Any other kind gives `None`, and is left for a record to read or refuse.
    pub fn add(&mut self, hypotheses: &Bound<PyAny>) -> Option<BareList> {
        let hypotheses = hypotheses.cast_exact::<PyList>().ok()?;
        let (start, first, first_score) = (self.joined.len(), self.ends.len(), self.scores.len());
        self.ends.reserve(hypotheses.len());
        for mut text in hypotheses {
            if let Ok(fields) = text.cast_exact::<PyDict>() {
                text = self.add_score_of(fields)?;
            }
            let text = text.cast_exact::<PyString>().ok()?.to_str().ok()?;
            if self.joined.capacity() == 0 {
                // The others are of much the same length.
                let size = (text.len() + text.len() / 4).saturating_mul(hypotheses.len());
                self.joined.try_reserve(size).ok()?;
            }
            self.joined.push_str(text);
            self.ends.push(self.joined.len() - start);
        }
        let list = BareList {
            joined: start..self.joined.len(),
            ends: first..self.ends.len(),
            scores: first_score..self.scores.len(),
        };
        (list.scores.is_empty() || list.scores.len() == list.ends.len()).then_some(list)
    }

    /// As `add`, for the fields of a record. It also gives the names of those that it has taken.
    pub fn add_fields(
        &mut self,
        fields: &Bound<PyDict>,
    ) -> (Option<BareList>, &'static [&'static str]) {
        let (py, field) = (fields.py(), |name| fields.get_item(name).ok().flatten());
        let Some(mut list) = field(intern!(py, "hypotheses")).and_then(|it| self.add(&it)) else {
            return (None, &[]);
        };
        match field(intern!(py, "scores")).and_then(|it| self.add_scores(&mut list, &it)) {
            Some(()) => (Some(list), &["hypotheses", "scores"]),
            None => (Some(list), &["hypotheses"]),
        }
    }

    /// Gives a `list` these scores in place of its own, if they are floats.
    fn add_scores(&mut self, list: &mut BareList, scores: &Bound<PyAny>) -> Option<()> {
        let scores = scores.cast_exact::<PyList>().ok().filter(|it| it.len() == list.ends.len())?;
        let first = self.scores.len();
        for score in scores {
            self.scores.push(score.cast::<PyFloat>().ok()?.value());
        }
        list.scores = first..self.scores.len();
        Some(())
    }

    /// Gives the hypothesis's text, if it has no field but that and a score.
    fn add_score_of<'py>(&mut self, fields: &Bound<'py, PyDict>) -> Option<Bound<'py, PyAny>> {
        let (py, field) = (fields.py(), |name| fields.get_item(name).ok().flatten());
        match fields.len() {
            1 => {}
            2 => self.scores.push(field(intern!(py, "score"))?.cast::<PyFloat>().ok()?.value()),
            _ => return None,
        }
        field(intern!(py, "text"))
    }

    /// How many hypotheses it holds, and how many bytes of text.
    pub fn size(&self) -> (usize, usize) {
        (self.ends.len(), self.joined.len())
    }

    /// A list's texts end to end, and where each stops.
    pub fn texts(&self, list: &BareList) -> (&str, &[usize]) {
        (&self.joined[list.joined.clone()], &self.ends[list.ends.clone()])
    }

    pub fn scores(&self, list: &BareList) -> Option<&[f64]> {
        (!list.scores.is_empty()).then(|| &self.scores[list.scores.clone()])
    }
}
