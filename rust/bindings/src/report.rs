//! From a batch and a model's verdicts to what users see.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pythonize::pythonize;
use wce_core::confidence::html;
use wce_core::confidence::report::{self, Judged, Report, Word};

use crate::batch::Batch;
use crate::calls::raise;

type Cut<'py> = (PyReadonlyArray1<'py, f64>, f64);

#[derive(FromPyObject)]
pub struct Verdicts<'py> {
    words: Cut<'py>,
    gaps: Option<Cut<'py>>,
    alternatives: Option<f64>,
    uses_lists: bool,
}

fn judged<'a>((confidences, threshold): &'a Cut) -> PyResult<Judged<'a>> {
    Ok(Judged { confidences: confidences.as_slice()?, threshold: *threshold })
}

impl Verdicts<'_> {
    fn write<'a, T: Send>(
        &self,
        batch: &'a Batch,
        write: impl FnOnce(Vec<Report<'a>>) -> T + Send,
    ) -> PyResult<T> {
        let verdicts = report::Verdicts {
            words: judged(&self.words)?,
            gaps: self.gaps.as_ref().map(judged).transpose()?,
            alternatives: self.alternatives,
            uses_lists: self.uses_lists,
        };
        self.words.0.py().detach(|| verdicts.reports(&batch.0).map(write)).map_err(raise)
    }
}

/// Tuples, in the order of the fields of `wce.ScoredSentence`.
#[pyfunction]
pub fn reports<'py>(
    py: Python<'py>,
    batch: &Batch,
    verdicts: Verdicts,
) -> PyResult<Bound<'py, PyAny>> {
    let reports = verdicts.write(batch, |reports| reports)?;
    let tuples = reports.into_iter().map(|it| {
        let words = it.words.into_iter().map(
            |Word { word, start, end, confidence, ok, logprob, alternatives }| {
                let others = alternatives
                    .map(|all| all.iter().map(|it| (it.word, it.posterior)).collect::<Vec<_>>());
                (word, start, end, confidence, ok, logprob, others)
            },
        );
        let spans: Vec<_> = it.spans.iter().map(|it| (it.start, it.end, it.confidence)).collect();
        let gaps =
            it.gaps.map(|all| all.iter().map(|it| (it.confidence, it.ok)).collect::<Vec<_>>());
        (it.id, it.text, words.collect::<Vec<_>>(), it.expected_error, spans, it.low_evidence, gaps)
    });
    Ok(pythonize(py, &tuples.collect::<Vec<_>>())?)
}

/// Tuples, in the order of the fields of `wce.confidence.results.Summary`.
#[pyfunction]
pub fn summaries<'py>(
    py: Python<'py>,
    batch: &Batch,
    verdicts: Verdicts,
    as_html: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let summary = |it: Report| {
        let text = if as_html { html::marked_text(&it) } else { it.text.to_owned() };
        let least = it.words.iter().map(|word| word.confidence).reduce(f64::min);
        (it.id.clone(), text, it.expected_error, least.unwrap_or(0.0), it.low_evidence)
    };
    let summaries: Vec<_> = verdicts.write(batch, |all| all.into_iter().map(summary).collect())?;
    Ok(pythonize(py, &summaries)?)
}

#[pyfunction]
pub fn json_lines(batch: &Batch, verdicts: Verdicts) -> PyResult<Vec<u8>> {
    verdicts.write(batch, |reports| report::json_lines(&reports))
}

#[pyfunction]
pub fn tag_lines(batch: &Batch, verdicts: Verdicts) -> PyResult<Vec<u8>> {
    verdicts.write(batch, |reports| report::tag_lines(&reports))
}
