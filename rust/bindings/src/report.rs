//! Reports as Python's objects, and in each format of output.

use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyType};
use pythonize::pythonize;
use wce_core::checks::Issue;
use wce_core::confidence;
use wce_core::suggest::Suggestion;
use wce_core::write::{lines, page, table, terminal};

use crate::calls::{Vector, raise};
use crate::findings::Findings;
use crate::gil::without_gil;
use crate::instances::Slotted;
use crate::tables::{self, Frame};

/// One of Python's classes of results. Its `N` slots are looked up when it is first used.
struct ResultClass<const N: usize> {
    class: Py<PyType>,
    slotted: PyOnceLock<Slotted<N>>,
}

impl<const N: usize> From<Py<PyType>> for ResultClass<N> {
    fn from(class: Py<PyType>) -> Self {
        Self { class, slotted: PyOnceLock::new() }
    }
}

/// Python hands its classes of results to the core, so that the core need not import them.
#[pyclass(frozen, module = "wce._core")]
pub struct ResultClasses {
    sentence: ResultClass<1>,
    word: ResultClass<7>,
    alternative: ResultClass<2>,
    span: ResultClass<4>,
    gap: ResultClass<2>,
    issue: ResultClass<6>,
    suggestion: ResultClass<5>,
}

#[pymethods]
impl ResultClasses {
    #[new]
    #[pyo3(signature = (*, sentence, word, alternative, span, gap, issue, suggestion))]
    fn new(
        sentence: Py<PyType>,
        word: Py<PyType>,
        alternative: Py<PyType>,
        span: Py<PyType>,
        gap: Py<PyType>,
        issue: Py<PyType>,
        suggestion: Py<PyType>,
    ) -> Self {
        Self {
            sentence: sentence.into(),
            word: word.into(),
            alternative: alternative.into(),
            span: span.into(),
            gap: gap.into(),
            issue: issue.into(),
            suggestion: suggestion.into(),
        }
    }
}

/// An instance of a [`ResultClass`].
macro_rules! instance {
    ($py:expr, $class:expr, $($field:ident: $value:expr),*) => {{
        let look_up = || Slotted::of($class.class.bind($py).clone(), [$(stringify!($field)),*]);
        $class.slotted.get_or_try_init($py, look_up)?.make($py, [$(($value).into_bound_py_any($py)?),*])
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

fn word<'py>(
    py: Python<'py>,
    classes: &ResultClasses,
    it: &confidence::Word,
) -> PyResult<Bound<'py, PyAny>> {
    let others = it.alternatives.as_ref().map(|all| {
        list(
            py,
            all,
            |it| instance!(py, classes.alternative, word: &*it.word, posterior: it.posterior),
        )
    });
    instance!(py, classes.word, word: &*it.word, start: it.start, end: it.end, confidence: it.confidence,
        ok: it.ok, logprob: it.logprob, alternatives: others.transpose()?)
}

/// What a `ScoredSentence` makes each of its fields from, when that is first read.
#[pyclass(frozen, module = "wce._core")]
pub struct Report {
    report: confidence::Report,
    classes: Py<ResultClasses>,
}

#[pymethods]
impl Report {
    fn field<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let (report, classes) = (&self.report, self.classes.get());
        match name {
            "id" => Ok(pythonize(py, &report.id)?),
            "text" => (&report.text).into_bound_py_any(py),
            "words" => list(py, &report.words, |it| word(py, classes, it)),
            "expected_error" => report.expected_error.into_bound_py_any(py),
            "spans" => list(
                py,
                &report.spans,
                |it| instance!(py, classes.span, start: it.start, end: it.end, confidence: it.confidence, severity: pythonize(py, &it.severity)?),
            ),
            "low_evidence" => report.low_evidence.into_bound_py_any(py),
            "gaps" => {
                let gap = |it: &confidence::Verdict| instance!(py, classes.gap, confidence: it.confidence, ok: it.ok);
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
                    instance!(py, classes.issue, kind: it.kind, message: &it.message, start: it.start, end: it.end,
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
                    instance!(py, classes.suggestion, start: it.start, end: it.end, text: &it.text,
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
    fn sentences<'py>(
        &mut self,
        classes: &Bound<'py, ResultClasses>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = classes.py();
        list(py, self.0.drain(..), |report| {
            let handle = Report { report, classes: classes.clone().unbind() };
            instance!(py, classes.get().sentence, _report: handle)
        })
    }

    fn findings(&self, py: Python) -> Vec<Findings> {
        without_gil(py, || self.0.iter().map(Findings::of).collect())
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
        without_gil(py, || page::segments(&self.0))
    }

    fn jsonl(&mut self, py: Python, in_utf16: bool) -> Vec<u8> {
        without_gil(py, || {
            self.0.iter_mut().filter(|_| in_utf16).for_each(confidence::Report::count_in_utf16);
            wce_core::write::reports::json_lines(&self.0)
        })
    }

    fn tags(&self, py: Python) -> Vec<u8> {
        without_gil(py, || lines::tags(&self.0).into())
    }

    fn table(&self, py: Python, separator: char) -> Vec<u8> {
        without_gil(py, || table::verdicts(&self.0, separator).into())
    }

    fn text(&self, py: Python, colour: bool) -> Vec<u8> {
        without_gil(py, || terminal::text(&self.0, colour).into())
    }

    /// A row for each sentence. Ids are strings if they are `named`, or else if any is.
    fn to_table(&self, py: Python, named: Option<bool>) -> PyResult<Frame> {
        without_gil(py, || tables::of_reports(&self.0, named)).map_err(raise)
    }
}

#[pyfunction]
pub fn table_rows(rows: Vec<Vec<String>>, separator: char) -> Vec<u8> {
    table::of_cells(&rows, separator).into()
}
