//! Reports as Python's objects, and in each format of output.

use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;
use pythonize::pythonize;
use wce_core::checks::Issue;
use wce_core::confidence;
use wce_core::suggest::Suggestion;
use wce_core::write::{lines, page, table, terminal};

use crate::calls::{Vector, raise};
use crate::findings::Findings;
use crate::instances::Slotted;
use crate::tables::{self, Frame};

/// An instance of a class of `wce.confidence.results`.
macro_rules! instance {
    ($py:expr, $class:literal, $($field:ident: $value:expr),*) => {{
        const FIELDS: usize = [$(stringify!($field)),*].len();
        static CLASS: PyOnceLock<Slotted<FIELDS>> = PyOnceLock::new();
        let import = || Slotted::import($py, "wce.confidence.results", $class, [$(stringify!($field)),*]);
        CLASS.get_or_try_init($py, import)?.make($py, [$(($value).into_bound_py_any($py)?),*])
    }};
}

fn list<'py, T>(
    py: Python<'py>,
    items: impl IntoIterator<Item = T>,
    make: impl Fn(T) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let items = items.into_iter();
    let mut made = Vec::with_capacity(items.size_hint().0);
    for item in items {
        made.push(make(item)?);
    }
    Ok(PyList::new(py, made)?.into_any())
}

fn word<'py>(py: Python<'py>, it: &confidence::Word) -> PyResult<Bound<'py, PyAny>> {
    let others = it.alternatives.as_ref().map(|all| {
        list(py, all, |it| instance!(py, "Alternative", word: &*it.word, posterior: it.posterior))
    });
    instance!(py, "Word", word: &*it.word, start: it.start, end: it.end, confidence: it.confidence,
        ok: it.ok, logprob: it.logprob, alternatives: others.transpose()?)
}

/// What a `ScoredSentence` makes each of its fields from, when that is first read.
#[pyclass(frozen, module = "wce._core")]
pub struct Report(confidence::Report);

#[pymethods]
impl Report {
    fn field<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let report = &self.0;
        match name {
            "id" => Ok(pythonize(py, &report.id)?),
            "text" => (&report.text).into_bound_py_any(py),
            "words" => list(py, &report.words, |it| word(py, it)),
            "expected_error" => report.expected_error.into_bound_py_any(py),
            "spans" => list(
                py,
                &report.spans,
                |it| instance!(py, "Span", start: it.start, end: it.end, confidence: it.confidence, severity: pythonize(py, &it.severity)?),
            ),
            "low_evidence" => report.low_evidence.into_bound_py_any(py),
            "gaps" => {
                let gap = |it: &confidence::Verdict| instance!(py, "Gap", confidence: it.confidence, ok: it.ok);
                report
                    .gaps
                    .as_ref()
                    .map(|all| list(py, all, gap))
                    .transpose()?
                    .into_bound_py_any(py)
            }
            "system" => report.system.as_deref().into_bound_py_any(py),
            "risk" => report.segment.as_ref().map(|it| it.risk).into_bound_py_any(py),
            "expected_penalty" => {
                report.segment.as_ref().map(|it| it.expected_penalty).into_bound_py_any(py)
            }
            "issues" => {
                let issue = |it: &Issue| {
                    instance!(py, "Issue", kind: it.kind, message: &it.message, start: it.start, end: it.end,
                    source_start: it.source_start, source_end: it.source_end)
                };
                report
                    .segment
                    .as_ref()
                    .map(|it| list(py, &it.issues, issue))
                    .transpose()?
                    .into_bound_py_any(py)
            }
            "suggestions" => {
                let suggestion = |it: &Suggestion| {
                    instance!(py, "Suggestion", start: it.start, end: it.end, text: &it.text,
                    systems: &it.systems, message: &it.message)
                };
                let all = report.segment.as_ref().map(|it| list(py, &it.suggestions, suggestion));
                all.transpose()?.into_bound_py_any(py)
            }
            _ => Err(PyAttributeError::new_err(name.to_owned())),
        }
    }
}

#[pyclass(module = "wce._core")]
pub struct Reports(pub Vec<confidence::Report>);

#[pymethods]
impl Reports {
    /// It empties the parts.
    #[staticmethod]
    fn joined(parts: Vec<PyRefMut<Self>>) -> Self {
        Self(parts.into_iter().flat_map(|mut part| std::mem::take(&mut part.0)).collect())
    }

    fn confidences<'py>(&self, py: Python<'py>) -> Vector<'py, f64> {
        PyArray1::from_iter(py, self.0.iter().flat_map(|it| &it.words).map(|it| it.confidence))
    }

    fn mark_below(&mut self, threshold: f64) {
        self.0.iter_mut().for_each(|it| it.mark_below(threshold));
    }

    fn sort(&mut self) {
        // The bits of numbers that are not negative have their order.
        self.0.sort_by_cached_key(|it| std::cmp::Reverse(it.urgency().to_bits()));
    }

    /// It gives the reports up, so that they need no copy.
    fn sentences<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        list(py, self.0.drain(..), |it| instance!(py, "ScoredSentence", _report: Report(it)))
    }

    fn findings(&self, py: Python) -> Vec<Findings> {
        py.detach(|| self.0.iter().map(Findings::of).collect())
    }

    /// Those of the segments that have an issue of these kinds, or more than this risk.
    fn failing(&self, kinds: Vec<String>, most_risk: f64) -> Vec<Findings> {
        let is_named = |issue: &Issue| kinds.iter().any(|kind| kind == issue.kind);
        let fails =
            |it: &&confidence::Report| it.risk() > most_risk || it.issues().iter().any(is_named);
        self.0.iter().filter(fails).map(Findings::of).collect()
    }

    fn name_file(&mut self, file: &str) {
        self.0.iter_mut().for_each(|report| report.file = Some(file.to_owned()));
    }

    fn page_data(&self, py: Python) -> Vec<u8> {
        py.detach(|| page::segments(&self.0))
    }

    fn jsonl(&mut self, py: Python, in_utf16: bool) -> Vec<u8> {
        py.detach(|| {
            self.0.iter_mut().filter(|_| in_utf16).for_each(confidence::Report::count_in_utf16);
            lines::json(&self.0)
        })
    }

    fn tags(&self, py: Python) -> Vec<u8> {
        py.detach(|| lines::tags(&self.0).into())
    }

    fn table(&self, py: Python, separator: char) -> Vec<u8> {
        py.detach(|| table::verdicts(&self.0, separator).into())
    }

    fn text(&self, py: Python, colour: bool) -> Vec<u8> {
        py.detach(|| terminal::text(&self.0, colour).into())
    }

    /// A row for each sentence. Ids are strings if they are `named`, or else if any is.
    fn to_table(&self, py: Python, named: Option<bool>) -> PyResult<Frame> {
        py.detach(|| tables::of_reports(&self.0, named)).map_err(raise)
    }
}

#[pyfunction]
pub fn table_rows(rows: Vec<Vec<String>>, separator: char) -> Vec<u8> {
    table::of_cells(&rows, separator).into()
}
