//! What the adapters for decoders' objects need.

use pyo3::prelude::*;
use pythonize::pythonize;
use wce_core::lists;
use wce_core::read::responses::{Response, joined};
use wce_core::text::{Scheme, marks};

use crate::calls::{Plain, raise, warn};

/// The texts of a list's hypotheses, from their pieces.
#[pyfunction]
pub fn join_lists(pieces: Vec<Vec<String>>) -> Vec<String> {
    let texts: Vec<_> = pieces.iter().map(|it| it.join(" ")).collect();
    let scheme = Scheme::of(texts.iter().map(String::as_str));
    texts.iter().map(|text| scheme.join(text)).collect()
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

#[pyfunction]
pub fn check_logprobs(values: Vec<f64>) -> PyResult<()> {
    lists::check_logprobs(&values).map_err(raise)
}

/// The list that some responses make. Each vector has an item for each answer.
#[pyclass(frozen, get_all, module = "wce._core")]
pub struct Answers {
    id: Py<PyAny>,
    is_beam: bool,
    texts: Vec<String>,
    scores: Vec<Option<f64>>,
    tokens: Vec<Vec<String>>,
    token_logprobs: Vec<Vec<f64>>,
}

#[pyfunction]
pub fn response(py: Python, responses: Plain<Vec<Response>>) -> PyResult<Option<Answers>> {
    let Some(mut record) = joined(responses.0).transpose().map_err(raise)? else { return Ok(None) };
    let entries = record.take_answers().map_err(raise)?;
    record.notes.iter().try_for_each(|note| warn(py, note))?;
    let possible = |it: Option<f64>| it.unwrap_or(f64::NEG_INFINITY);
    let (mut texts, mut scores, mut tokens, mut token_logprobs) = (vec![], vec![], vec![], vec![]);
    for (_, entry) in entries {
        entry.check_logprobs().map_err(raise)?;
        texts.push(entry.text);
        scores.push(entry.score.map(possible));
        tokens.push(entry.tokens.unwrap_or_default());
        token_logprobs.push(entry.token_logprobs.into_iter().flatten().map(possible).collect());
    }
    let id = pythonize(py, &record.id)?.unbind();
    Ok(Some(Answers { id, is_beam: record.ranked, texts, scores, tokens, token_logprobs }))
}
