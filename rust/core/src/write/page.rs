//! What the review page knows of each segment, as a line of JSON.

use std::sync::Arc;

use serde::Serialize;

use crate::checks::Issue;
use crate::confidence::{Doubt, Outputs, Report};
use crate::lists::Id;

#[derive(Serialize)]
struct Segment<'a> {
    id: &'a Id,
    risk: f64,
    penalty: f64,
    issues: &'a [Issue],
    spans: &'a [Doubt],
    marked: usize,
    /// For each: the gap before it, its length, its confidence in 10,000, and `major` in 100.
    words: Vec<usize>,
    /// Its place in the pool, which has its engine and its text.
    own: usize,
    /// Only the first of a pool's members has it.
    #[serde(flatten)]
    shared: Option<Shared<'a>>,
}

#[derive(Serialize)]
struct Shared<'a> {
    group: &'a Id,
    source: &'a Option<String>,
    pool: &'a [(Option<String>, String)],
}

fn words(report: &Report) -> Vec<usize> {
    let mut end = 0;
    let each = report.words.iter().flat_map(|it| {
        let gap = it.start - std::mem::replace(&mut end, it.end);
        let [confidence, major] = [1e4 * it.confidence, 100.0 * it.major.unwrap_or(0.0)];
        [gap, it.end - it.start, confidence.round() as usize, major.round() as usize]
    });
    each.collect()
}

/// The reports must have kept their outputs.
pub fn segments(reports: &[Report]) -> Vec<u8> {
    let mut last: Option<&Outputs> = None;
    let all = reports.iter().filter_map(|report| {
        let it = report.segment.as_ref()?;
        let (pool, own) = it.outputs.as_ref()?;
        let is_new = last.replace(pool).is_none_or(|last| !Arc::ptr_eq(last, pool));
        Some(Segment {
            id: &report.id,
            risk: it.risk,
            penalty: it.expected_penalty,
            issues: &it.issues,
            spans: &report.spans,
            marked: report.words.iter().filter(|it| !it.ok).count(),
            words: words(report),
            own: *own,
            shared: is_new.then_some(Shared { group: &it.group, source: &report.source, pool }),
        })
    });
    super::lines::json(&all.collect::<Vec<_>>())
}
