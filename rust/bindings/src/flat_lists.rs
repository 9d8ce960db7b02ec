//! Lists that hold only what decoders give, in Python's plainest types, as most of a caller's do.
//!
//! No other thread can run Python while objects are read, so these are only copied end to end,
//! with no allocation for each. Any other list gives `None` here, and is left for a record to read
//! or refuse.

use std::ops::Range;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use wce_core::lists::Answer;
use wce_core::text::range_of;

use crate::flat_details::{FlatDetails, float_of, text_of};

/// The fields of a record that may be taken. Only an `NBestList` has the last.
const FIELDS: [&str; 5] = ["scores", "hypotheses", "tokens", "token_logprobs", "details"];

#[derive(Default)]
pub struct FlatLists {
    joined: String,
    /// Where each text stops, from the start of its own list.
    ends: Vec<usize>,
    scores: Vec<f64>,
    pub details: FlatDetails,
}

/// Where one list lies among the others.
pub struct FlatList {
    joined: Range<usize>,
    ends: Range<usize>,
    scores: Range<usize>,
    /// Whether its hypotheses were given as dicts.
    has_dicts: bool,
    pub has_details: bool,
}

/// The fields of a record that have been copied into a list.
pub struct Taken {
    pub names: &'static [&'static str],
    /// Whether the record has no others.
    pub are_all: bool,
}

impl FlatLists {
    pub fn clear(&mut self) {
        self.joined.clear();
        self.ends.clear();
        self.scores.clear();
        self.details.clear();
    }

    pub fn add(&mut self, hypotheses: &Bound<PyAny>) -> Option<FlatList> {
        let hypotheses = hypotheses.cast_exact::<PyList>().ok()?;
        let (start, first, first_score) = (self.joined.len(), self.ends.len(), self.scores.len());
        // The list before may have been given up in the middle of a hypothesis.
        self.details.forget_from(first);
        self.ends.reserve(hypotheses.len());
        let mut has_dicts = false;
        for mut text in hypotheses {
            if let Ok(fields) = text.cast_exact::<PyDict>() {
                (text, has_dicts) = (self.add_all_but_text(fields)?, true);
            }
            let text = text_of(&text)?;
            if self.joined.capacity() == 0 {
                // The others are of much the same length.
                let size = (text.len() + text.len() / 4).saturating_mul(hypotheses.len());
                self.joined.try_reserve(size).ok()?;
            }
            self.joined.push_str(text);
            self.ends.push(self.joined.len() - start);
        }
        let list = FlatList {
            joined: start..self.joined.len(),
            ends: first..self.ends.len(),
            scores: first_score..self.scores.len(),
            has_dicts,
            has_details: self.details.has_any_from(first),
        };
        (list.scores.is_empty() || list.scores.len() == list.ends.len()).then_some(list)
    }

    /// Takes the `fields` of the next hypothesis, and gives its text.
    fn add_all_but_text<'py>(&mut self, fields: &Bound<'py, PyDict>) -> Option<Bound<'py, PyAny>> {
        let mut text = None;
        for (name, value) in fields {
            match text_of(&name)? {
                "text" => text = Some(value),
                "score" => self.scores.push(float_of(&value)?),
                name => self.details.add(self.ends.len(), name, &value)?,
            }
        }
        text
    }

    /// As `add`, for the `fields` of a dict or of an `NBestList`.
    pub fn add_record(
        &mut self,
        fields: &Bound<PyDict>,
        is_nbest_list: bool,
    ) -> Option<(FlatList, Taken)> {
        let (py, mut found) = (fields.py(), 0);
        let mut field = |name| {
            let value = fields.get_item(name).ok().flatten().filter(|it| !it.is_none());
            value.inspect(|_| found += 1)
        };
        let mut list = self.add(&field(intern!(py, "hypotheses"))?)?;
        // Scores of another type, such as NumPy's, are few enough for the record to read.
        let leaves_scores = field(intern!(py, "scores"))
            .is_some_and(|it| self.add_scores(&mut list, &it).is_none());
        for name in [intern!(py, "tokens"), intern!(py, "token_logprobs")] {
            if let Some(column) = field(name) {
                for (hypothesis, value) in list.numbered(&column)? {
                    self.details.add(hypothesis, name.to_str().ok()?, &value)?;
                }
            }
        }
        if is_nbest_list && let Some(column) = field(intern!(py, "details")) {
            for (hypothesis, own) in list.numbered(&column)? {
                for (name, value) in own.cast_exact::<PyDict>().ok()? {
                    self.details.add(hypothesis, text_of(&name)?, &value)?;
                }
            }
        }
        list.has_details = self.details.has_any_from(list.ends.start);
        let names = &FIELDS[usize::from(leaves_scores)..FIELDS.len() - usize::from(!is_nbest_list)];
        Some((list, Taken { names, are_all: found == fields.len() && !leaves_scores }))
    }

    /// Gives a `list` these scores in place of its own.
    fn add_scores(&mut self, list: &mut FlatList, scores: &Bound<PyAny>) -> Option<()> {
        let scores = scores.cast_exact::<PyList>().ok().filter(|it| it.len() == list.ends.len())?;
        let first = self.scores.len();
        for score in scores {
            self.scores.push(float_of(&score)?);
        }
        list.scores = first..self.scores.len();
        Some(())
    }

    /// How many hypotheses it holds, and about how many bytes they take.
    pub fn size(&self) -> (usize, usize) {
        (self.ends.len(), self.joined.len() + self.details.bytes())
    }

    /// A list's texts end to end, and where each stops.
    pub fn texts(&self, list: &FlatList) -> (&str, &[usize]) {
        (&self.joined[list.joined.clone()], &self.ends[list.ends.clone()])
    }

    pub fn scores(&self, list: &FlatList) -> Option<&[f64]> {
        (!list.scores.is_empty()).then(|| &self.scores[list.scores.clone()])
    }

    /// A list's hypotheses in full. The `strings` are those of the details.
    pub fn answers<'a>(
        &'a self,
        list: &FlatList,
        strings: &'a [&'a str],
    ) -> impl ExactSizeIterator<Item = Answer<'a, &'a str>> + use<'a> {
        let ((joined, ends), scores) = (self.texts(list), self.scores(list));
        list.ends.clone().enumerate().map(move |(place, hypothesis)| {
            let mut answer = self.details.answer(hypothesis, strings);
            answer.text = &joined[range_of(place, ends)];
            answer.score = scores.map(|it| Some(it[place]));
            answer
        })
    }
}

impl FlatList {
    /// Each value of a `column`, with the number of its hypothesis. Columns go only with strings.
    fn numbered<'py>(
        &self,
        column: &Bound<'py, PyAny>,
    ) -> Option<impl Iterator<Item = (usize, Bound<'py, PyAny>)> + use<'py>> {
        let column = column.cast_exact::<PyList>().ok()?;
        let fits = column.len() == self.ends.len() && !self.has_dicts;
        fits.then(|| self.ends.clone().zip(column.iter()))
    }
}
