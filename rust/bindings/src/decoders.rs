//! What the adapters for decoders' objects need.

use pyo3::prelude::*;
use pythonize::pythonize;
use wce_core::lists::{Answer, AnswerList, Entry};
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
    pub fn of<'a, Token: AsRef<str> + 'a>(
        given: impl IntoIterator<Item = Answer<'a, Token>>,
    ) -> PyResult<Self> {
        let possible = |it: Option<f64>| it.unwrap_or(f64::NEG_INFINITY);
        let mut answers = Self::default();
        for answer in given {
            answer.check_logprobs().map_err(raise)?;
            answers.texts.push(answer.text.into());
            answers.scores.push(answer.score.map(possible));
            let tokens = answer.tokens.into_iter().flatten().map(|it| it.as_ref().into());
            answers.tokens.push(tokens.collect());
            let logprobs = answer.token_logprobs.into_iter().flatten().copied().map(possible);
            answers.token_logprobs.push(logprobs.collect());
            answers.finish_reasons.push(answer.finish_reason.map(String::from));
        }
        Ok(answers)
    }
}

#[pyfunction]
pub fn response(py: Python, responses: Plain<Vec<Response>>) -> PyResult<Option<Answers>> {
    let Some(mut record) = joined(responses.0).transpose().map_err(raise)? else { return Ok(None) };
    let (entries, mut list) = (record.hypotheses.take().unwrap_or_default(), AnswerList::default());
    list.read(entries.iter().map(Entry::answer), &mut record).map_err(raise)?;
    record.warnings.iter().try_for_each(|warning| warn(py, warning))?;
    let answers = Answers::of(list.kept)?;
    let id = Some(pythonize(py, &record.id)?.unbind());
    Ok(Some(Answers { id, is_beam: record.ranked, ..answers }))
}
