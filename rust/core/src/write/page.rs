//! What the page knows of each segment, as a line of JSON.

use serde::Serialize;

use super::terminal::word_notes;
use crate::checks::Issue;
use crate::confidence::{Doubt, Output, Report};
use crate::lists::Id;
use crate::lists::ratings::Severity;
use crate::suggest::Suggestion;
use crate::text::placeholders::written;
use crate::text::script::{is_right_to_left, typeface_language};

/// Confidences are written as whole numbers, of which this many are certainty.
const CERTAIN: f64 = 10_000.0;

#[derive(Serialize)]
struct Segment<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    id: &'a Id,
    risk: f64,
    urgency: f64,
    alone: bool,
    issues: &'a [Issue],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    suggestions: &'a [Suggestion],
    /// The placeholders of its text and of its source, which an edit must not break.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    codes: Vec<&'a str>,
    notes: Vec<String>,
    spans: &'a [Doubt],
    marked: usize,
    /// Five numbers for each word: see [`runs`].
    runs: Vec<usize>,
    /// Its place in the pool, which has its engine and its text.
    own: usize,
    /// Only the first of a pool's members has it.
    #[serde(flatten)]
    shared: Option<Shared<'a>>,
}

#[derive(Serialize)]
struct Shared<'a> {
    group: &'a Id,
    source: Text<'a>,
    pool: Vec<Member<'a>>,
}

#[derive(Serialize)]
struct Text<'a> {
    text: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lang: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rtl: bool,
}

impl<'a> Text<'a> {
    fn of(text: Option<&'a str>) -> Self {
        Self {
            text,
            lang: text.and_then(typeface_language),
            rtl: text.is_some_and(is_right_to_left),
        }
    }
}

#[derive(Serialize)]
struct Member<'a> {
    system: &'a Option<String>,
    #[serde(flatten)]
    text: Text<'a>,
    /// For each word, the characters before it and its own.
    cuts: Vec<usize>,
}

impl<'a> Member<'a> {
    fn of(Output { system, text, words }: &'a Output) -> Self {
        let mut done = 0;
        let edges = words.iter().flat_map(|word| [word.start, word.end]);
        let cuts = edges.map(|edge| text[std::mem::replace(&mut done, edge)..edge].chars().count());
        Self { system, text: Text::of(Some(text)), cuts: cuts.collect() }
    }
}

/// Every span that some threshold gives, so that the page can move the threshold.
///
/// A word that becomes doubtful joins the doubtful words around it in one span, which lasts until
/// the next neighbour joins. For each word, this gives the confidences at which its span begins
/// and ends, the span's words before and after it, and whether it is major.
fn runs(report: &Report) -> Vec<usize> {
    let levels: Vec<_> =
        report.words.iter().map(|it| (CERTAIN * it.confidence).round() as usize).collect();
    let each = levels.iter().enumerate().flat_map(|(at, &level)| {
        let before = levels[..at].iter().rev().take_while(|&&other| other <= level).count();
        let after = levels[at + 1..].iter().take_while(|&&other| other < level).count();
        let neighbours = [(at - before).checked_sub(1), Some(at + after + 1)];
        let until = neighbours.into_iter().filter_map(|it| levels.get(it?).copied()).min();
        let severity = Doubt::of(&report.words[at - before..=at + after]).severity;
        let is_major = usize::from(severity == Some(Severity::Major));
        [level, until.unwrap_or(2 * CERTAIN as usize), before, after, is_major]
    });
    each.collect()
}

/// The reports must have their contexts, and be in the input's order.
pub fn segments(reports: &[Report]) -> Vec<u8> {
    let segments = reports.iter().filter_map(|report| {
        let context = report.context.as_ref()?;
        Some(Segment {
            file: report.file.as_deref(),
            id: &report.id,
            risk: report.risk(),
            urgency: report.urgency(),
            alone: report.low_evidence,
            issues: report.issues(),
            suggestions: report.suggestions(),
            codes: report.source.iter().chain([&report.text]).flat_map(|it| written(it)).collect(),
            notes: word_notes(report),
            spans: &report.spans,
            marked: report.words.iter().filter(|word| !word.ok).count(),
            runs: runs(report),
            own: context.own,
            shared: (context.own == 0).then(|| Shared {
                group: report.group.as_ref().unwrap_or(&report.id),
                source: Text::of(report.source.as_deref()),
                pool: context.outputs.iter().map(Member::of).collect(),
            }),
        })
    });
    super::lines::json(&segments.collect::<Vec<_>>())
}
