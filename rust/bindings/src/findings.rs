//! What a review found, for Python's writers: in each segment, and in sum.

use pyo3::prelude::*;
use wce_core::confidence::Report;
use wce_core::lists::Id;
use wce_core::write::{findings, summary};

use crate::gil::without_gil;
use crate::report::Reports;

#[pyclass(frozen, get_all, module = "wce._core")]
#[derive(Clone)]
pub struct Mark {
    start: usize,
    end: usize,
    kind: Option<&'static str>,
    severity: &'static str,
    message: String,
}

#[derive(Clone, IntoPyObject)]
enum Name {
    Number(i64),
    Text(String),
}

#[pyclass(frozen, get_all, module = "wce._core")]
pub struct Findings {
    file: Option<String>,
    line: usize,
    id: Name,
    system: Option<String>,
    source: Option<String>,
    text: String,
    risk: f64,
    expected_penalty: f64,
    /// Each issue as a line.
    issues: Vec<String>,
    suggestions: Vec<String>,
    doubtful: String,
    marks: Vec<Mark>,
    /// The issues that are about the whole text.
    unplaced: Vec<Mark>,
}

impl Findings {
    pub fn of(report: &Report) -> Self {
        let marks = findings::marks(report).into_iter().map(|mark| Mark {
            start: mark.start,
            end: mark.end,
            kind: mark.kind,
            severity: mark.severity.name(),
            message: mark.message,
        });
        let unplaced =
            report.issues().iter().filter(|issue| issue.start.is_none()).map(|issue| Mark {
                start: 0,
                end: 0,
                kind: Some(issue.kind),
                severity: "major",
                message: issue.message.clone(),
            });
        Self {
            file: report.file.clone(),
            line: report.line,
            id: match &report.id {
                Id::Number(number) => Name::Number(*number),
                Id::Name(name) => Name::Text(name.clone()),
            },
            system: report.system.clone(),
            source: report.source.clone(),
            text: report.text.clone(),
            risk: report.risk(),
            expected_penalty: report.segment.as_ref().map_or(0.0, |it| it.expected_penalty),
            issues: report.issues().iter().map(ToString::to_string).collect(),
            suggestions: report.suggestions().iter().map(|it| it.message.clone()).collect(),
            doubtful: findings::doubtful_words(report),
            marks: marks.collect(),
            unplaced: unplaced.collect(),
        }
    }
}

#[pyclass(module = "wce._core")]
pub struct Summary(summary::Summary);

#[pymethods]
impl Summary {
    #[new]
    fn new() -> Self {
        Self(summary::Summary::default())
    }

    fn begin_file(&mut self, compares_engines: bool, untranslated: usize) {
        self.0.begin_file(compares_engines, untranslated);
    }

    fn add(&mut self, py: Python, reports: &Reports) {
        without_gil(py, || reports.0.iter().for_each(|report| self.0.add(report)));
    }

    fn lines(&self) -> Vec<String> {
        self.0.lines()
    }

    fn text(&self, colour: bool) -> Vec<u8> {
        self.0.text(colour).into()
    }

    /// The ranking of the engines, as JSON.
    fn engines(&self) -> Vec<u8> {
        wce_core::write::lines::json(&[self.0.ranking()])
    }
}
