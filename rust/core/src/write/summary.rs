//! What a review found, in a few lines.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::terminal::{self, printable};
use crate::checks::kinds;
use crate::confidence::Report;
use crate::lists::Id;

/// The segments that a summary shows. Only they need suggestions.
pub const WORST_SHOWN: usize = 5;
/// Without groups each segment is a document, and memory must not grow with those.
const MOST_GROUPS: usize = 10_000;

/// For each kind of issue, how many segments have it.
#[derive(Clone, Debug, Default)]
struct IssueCounts(HashMap<&'static str, usize>);

impl IssueCounts {
    fn add(&mut self, report: &Report) {
        for run in report.issues().chunk_by(|one, next| one.kind == next.kind) {
            *self.0.entry(run[0].kind).or_default() += 1;
        }
    }

    fn shown(&self) -> String {
        let found = kinds().into_iter().filter_map(|kind| Some((kind, *self.0.get(kind)?)));
        let found: Vec<_> =
            found.map(|(kind, count)| format!("{kind} {}", grouped(count))).collect();
        if found.is_empty() { "none".into() } else { found.join(", ") }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Document {
    segments: f64,
    penalty: f64,
}

/// The sums over documents that a ratio and its variance need.
#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    documents: f64,
    segments: f64,
    penalty: f64,
    segments_squared: f64,
    penalty_squared: f64,
    products: f64,
}

impl Sums {
    fn with(mut self, &Document { segments, penalty }: &Document) -> Self {
        self.documents += 1.0;
        self.segments += segments;
        self.penalty += penalty;
        self.segments_squared += segments * segments;
        self.penalty_squared += penalty * penalty;
        self.products += segments * penalty;
        self
    }
}

#[derive(Debug, Default)]
struct Engine {
    recent: IndexMap<Id, Document>,
    earlier: Sums,
    issues: IssueCounts,
}

/// An engine's mean expected penalty for a segment.
#[derive(Debug, Serialize)]
pub struct Ranked {
    pub name: String,
    pub penalty: f64,
    /// Its 95% interval over documents, if there are several.
    pub interval: Option<String>,
    pub issues: String,
}

impl Engine {
    fn add(&mut self, report: &Report, penalty: f64) {
        let group = report.group.as_ref().unwrap_or(&report.id);
        if self.recent.len() == MOST_GROUPS && !self.recent.contains_key(group) {
            self.earlier = std::mem::take(&mut self.recent).values().fold(self.earlier, Sums::with);
        }
        let document = self.recent.entry(group.clone()).or_default();
        document.segments += 1.0;
        document.penalty += penalty;
        self.issues.add(report);
    }

    fn ranked(&self, name: &str) -> Ranked {
        let sums = self.recent.values().fold(self.earlier, Sums::with);
        let (mean, count) = (sums.penalty / sums.segments, sums.documents);
        let interval = (count > 1.0).then(|| {
            let residuals = sums.penalty_squared - 2.0 * mean * sums.products
                + mean * mean * sums.segments_squared;
            let error = (residuals.max(0.0) * count / (count - 1.0)).sqrt() / sums.segments;
            let reach = distrs::StudentsT::ppf(0.975, count - 1.0) * error;
            format!("{:.2} to {:.2}", (mean - reach).max(0.0), mean + reach)
        });
        Ranked { name: name.into(), penalty: mean, interval, issues: self.issues.shown() }
    }
}

/// With a comma between thousands.
fn grouped(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

#[derive(Debug, Default)]
pub struct Summary {
    compares_engines: bool,
    /// The segments that have no target, and so get no report.
    untranslated: usize,
    issues: IssueCounts,
    /// The segments that have an issue of any kind.
    with_issues: usize,
    words: usize,
    marked: usize,
    segments: usize,
    alone: usize,
    expected_major: f64,
    engines: IndexMap<String, Engine>,
    worst: Vec<Report>,
}

impl Summary {
    /// To be called before the reports of each file are added.
    pub fn begin_file(&mut self, compares_engines: bool, untranslated: usize) {
        self.compares_engines = compares_engines;
        self.untranslated += untranslated;
    }

    fn marked_share(&self) -> f64 {
        self.marked as f64 / self.words.max(1) as f64
    }

    pub fn add(&mut self, report: &Report) {
        self.words += report.words.len();
        self.marked += report.words.iter().filter(|word| !word.ok).count();
        let Some(assessment) = &report.segment else { return };
        self.segments += 1;
        self.alone += usize::from(report.low_evidence);
        self.expected_major += assessment.risk;
        self.issues.add(report);
        self.with_issues += usize::from(!report.issues().is_empty());
        if let Some(system) = report.system.as_ref().filter(|_| self.compares_engines) {
            self.engines
                .entry(system.clone())
                .or_default()
                .add(report, assessment.expected_penalty);
        }
        let place = self.worst.partition_point(|other| other.gravity() >= report.gravity());
        if place < WORST_SHOWN {
            self.worst.insert(place, report.clone());
            self.worst.truncate(WORST_SHOWN);
        }
    }

    /// The engines, with the least expected penalty first.
    pub fn ranking(&self) -> Vec<Ranked> {
        let mut ranked: Vec<_> = self.engines.iter().map(|(name, it)| it.ranked(name)).collect();
        ranked.sort_by(|one, other| one.penalty.total_cmp(&other.penalty));
        ranked
    }

    fn headline(&self) -> Vec<String> {
        let together = match self.engines.len() {
            0 | 1 => String::new(),
            count => format!(" from {count} engines together"),
        };
        // With nothing to compare, a risk goes by little but length, and their sum means nothing.
        let expected = match 2 * self.alone < self.segments {
            true => format!(
                ", with about {} expected to hold a major error",
                grouped(self.expected_major.round() as usize)
            ),
            false => String::new(),
        };
        let percent = 100.0 * self.marked_share();
        let mut lines = vec![
            format!("Segments: {}{together}{expected}.", grouped(self.segments)),
            format!(
                "Words marked: {} of {} ({percent:.0}%).",
                grouped(self.marked),
                grouped(self.words)
            ),
            format!("Segments with issues: {}.", self.issues.shown()),
        ];
        if self.untranslated > 0 {
            lines.push(format!("Segments with no translation: {}.", grouped(self.untranslated)));
        }
        if self.alone > 0 {
            lines.push(format!(
                "Segments with no other output to compare with: {}. Copies and broken outputs do not \
                 count. For doubtful words, give other engines' translations after --with, or past \
                 ones after --memory.",
                grouped(self.alone)
            ));
        }
        lines
    }

    fn engine_lines(&self) -> Vec<String> {
        if self.engines.len() < 2 {
            return Vec::new();
        }
        let width = self.engines.keys().map(|name| name.chars().count()).max().unwrap_or(0);
        let mut lines =
            vec!["Engines, by expected penalty for a segment, with 95% intervals:".into()];
        for Ranked { name, penalty, interval, issues } in self.ranking() {
            let interval = interval.map(|it| format!(" ({it})")).unwrap_or_default();
            lines.push(format!("  {name:width$}  {penalty:5.2}{interval}  issues: {issues}"));
        }
        lines.push("This measures agreement: an engine that is better than all the others looks like an outlier.".into());
        lines
    }

    /// What is said beside other output.
    pub fn lines(&self) -> Vec<String> {
        [self.headline(), self.engine_lines()].concat()
    }

    /// What a terminal shows in place of other output.
    pub fn text(&self, colour: bool) -> String {
        let mut text = String::new();
        for lines in [self.headline(), self.engine_lines()].iter().filter(|it| !it.is_empty()) {
            text.extend(lines.iter().map(|line| printable(line) + "\n"));
            text.push('\n');
        }
        text += "The segments to read first, by their issues and their risk of a major error:\n";
        text += &terminal::text(&self.worst, colour);
        text.push('\n');
        if let more @ 1.. = self.with_issues.saturating_sub(WORST_SHOWN) {
            text += &format!("Segments with issues that are not shown: {}. ", grouped(more));
        }
        text + "For all segments, give -o with a name in .html, .xlsx or .jsonl.\n"
    }
}

#[test]
fn thousands_are_grouped() {
    assert_eq!([7, 1_000, 12_034_005].map(grouped), ["7", "1,000", "12,034,005"]);
}

#[test]
fn an_engines_interval_is_students_over_its_documents() {
    let documents =
        [1.0, 2.0, 4.0, 5.0].map(|mean| Document { segments: 3.0, penalty: 3.0 * mean });
    let earlier = documents[..2].iter().fold(Sums::default(), Sums::with);
    let recent = (0..).map(Id::Number).zip(documents).skip(2).collect();
    let ranked = Engine { recent, earlier, issues: IssueCounts::default() }.ranked("a");
    // The standard error is 0.913, and Student's t for three degrees of freedom is 3.182.
    assert_eq!((ranked.penalty, ranked.interval.as_deref()), (3.0, Some("0.09 to 5.91")));
}
