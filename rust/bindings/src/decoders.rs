//! What the adapters for decoders' objects need.

use pyo3::prelude::*;
use pythonize::pythonize;
use wce_core::lists;
use wce_core::read::responses::{Response, joined};
use wce_core::text::{Scheme, marks};

use crate::calls::{Plain, raise, warn};

/// The texts of one decoder's hypotheses, from their pieces.
#[pyfunction]
pub fn join_lists(pieces: Vec<Vec<String>>) -> Vec<String> {
    let scheme = Scheme::of_pieces(&pieces.iter().map(Vec::as_slice).collect::<Vec<_>>());
    pieces.iter().map(|it| scheme.join_pieces(it.iter().map(String::as_str))).collect()
}

#[pyfunction]
pub fn join_subwords(pieces: Vec<String>) -> String {
    join_lists(vec![pieces]).concat()
}

#[pyfunction]
pub fn is_end(token: &str) -> bool {
    marks::is_end(token)
}

#[pyfunction]
pub fn is_opening(token: &str) -> bool {
    marks::is_opening(token)
}

/// One sentence's list. Each vector has an item for each answer.
#[pyclass(frozen, get_all, module = "wce._core")]
#[derive(Default)]
pub struct Answers {
    id: Option<Py<PyAny>>,
    is_beam: bool,
    texts: Vec<String>,
    scores: Vec<Option<f64>>,
    tokens: Vec<Vec<String>>,
    token_logprobs: Vec<Vec<f64>>,
    finish_reasons: Vec<Option<String>>,
}

impl Answers {
    pub fn of(entries: impl IntoIterator<Item = lists::Entry>) -> PyResult<Self> {
        let possible = |it: Option<f64>| it.unwrap_or(f64::NEG_INFINITY);
        let mut answers = Self::default();
        for entry in entries {
            entry.check_logprobs().map_err(raise)?;
            answers.texts.push(entry.text);
            answers.scores.push(entry.score.map(possible));
            answers.tokens.push(entry.tokens.unwrap_or_default());
            let logprobs = entry.token_logprobs.into_iter().flatten().map(possible);
            answers.token_logprobs.push(logprobs.collect());
            answers.finish_reasons.push(entry.finish_reason);
        }
        Ok(answers)
    }
}

#[pyfunction]
pub fn response(py: Python, responses: Plain<Vec<Response>>) -> PyResult<Option<Answers>> {
    let Some(mut record) = joined(responses.0).transpose().map_err(raise)? else { return Ok(None) };
    let entries = record.take_answers().map_err(raise)?;
    record.warnings.iter().try_for_each(|warning| warn(py, warning))?;
    let answers = Answers::of(entries.into_iter().map(|(_, entry)| entry))?;
    let id = Some(pythonize(py, &record.id)?.unbind());
    Ok(Some(Answers { id, is_beam: record.ranked, ..answers }))
}
