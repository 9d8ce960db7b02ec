//! A segment's findings, as they are written into a translator's file.

use crate::confidence::Report;
use crate::lists::ratings::Severity;

/// A stretch of the translation to mark, in characters.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub start: usize,
    pub end: usize,
    /// That of an issue. Doubtful words have none.
    pub kind: Option<&'static str>,
    pub severity: Severity,
    pub message: String,
}

/// The doubts and the issues that have a place. None overlaps another, since an issue hides a doubt.
pub fn marks(report: &Report) -> Vec<Mark> {
    let doubts = report.spans.iter().map(|doubt| {
        let severity = doubt.severity.unwrap_or(Severity::Minor);
        let message = format!("Doubtful; if it is wrong, the error is {}", severity.name());
        Mark { start: doubt.start, end: doubt.end, kind: None, severity, message }
    });
    let issues = report.issues().iter().filter_map(|issue| {
        let (start, end) = issue.start.zip(issue.end)?;
        let (kind, message) = (Some(issue.kind), issue.message.clone());
        Some(Mark { start, end, kind, severity: Severity::Major, message })
    });
    let all: Vec<_> = doubts.chain(issues).collect();
    let mut owners = vec![None; all.iter().map(|mark| mark.end).max().unwrap_or(0)];
    for (at, mark) in all.iter().enumerate() {
        owners[mark.start..mark.end].fill(Some(at));
    }
    let (mut marks, mut start) = (Vec::new(), 0);
    for run in owners.chunk_by(PartialEq::eq) {
        let end = start + run.len();
        marks.extend(run[0].map(|owner| Mark { start, end, ..all[owner].clone() }));
        start = end;
    }
    marks
}

/// The doubtful words, in quotation marks.
pub fn doubtful_words(report: &Report) -> String {
    let quoted = report.spans.iter().map(|doubt| {
        let words: String = report.text.chars().take(doubt.end).skip(doubt.start).collect();
        let note = if doubt.severity == Some(Severity::Major) { " (major)" } else { "" };
        format!("“{words}”{note}")
    });
    quoted.collect::<Vec<_>>().join(", ")
}
