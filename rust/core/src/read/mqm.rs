//! MQM ratings as Google publishes them: a row for each error, with `<v>…</v>` around it.

use indexmap::IndexMap;

use super::chunk::Chunk;
use super::lines::Lines;
use super::quoting::is_quoted;
use super::reader::{Named, Reader};
use crate::error::{Error, Result, excerpt, refuse};
use crate::lists::ratings::{Marked, Rating, Severity};
use crate::lists::{Entry, Id, Record, Settings};

const SEGMENTS_OF_A_CHUNK: usize = 128;
/// Each column, by the names that it has had.
const COLUMNS: [&[&str]; 8] = [
    &["system"],
    &["doc"],
    &["seg_id", "globalsegid", "docsegid"],
    &["rater"],
    &["source"],
    &["target"],
    &["category"],
    &["severity"],
];

#[derive(Default)]
struct Segment {
    line: usize,
    source: String,
    /// Each system's text, and each rater's rating of it.
    outputs: IndexMap<String, (String, IndexMap<String, Rating>)>,
}

/// A segment's rows may lie anywhere, so the table is held whole.
pub(super) struct Table {
    places: Option<Vec<usize>>,
    segments: IndexMap<(String, String), Segment>,
    settings: Settings,
}

fn places_in(header: &str) -> Option<Vec<usize>> {
    let header = header.to_lowercase();
    let place =
        |name: &&str| header.split('\t').position(|it| it.trim().trim_matches('"') == *name);
    COLUMNS.iter().map(|names| names.iter().find_map(place)).collect()
}

/// The text without its marks, and the characters that they were around.
fn unmarked(marked: &str) -> (String, Vec<(usize, usize)>) {
    let mut parts = marked.split("<v>");
    let (mut text, mut spans) = (parts.next().unwrap_or_default().replace("</v>", ""), Vec::new());
    for (inside, after) in parts.map(|it| it.split_once("</v>").unwrap_or((it, ""))) {
        let start = text.chars().count();
        spans.push((start, start + inside.chars().count()));
        text.extend([inside, after]);
    }
    (text, spans)
}

/// Google's weights, after Freitag and others (2021).
fn weight(category: &str, severity: Severity) -> f64 {
    match severity {
        _ if category.starts_with("non-translation") => 25.0,
        Severity::Major => 5.0,
        Severity::Minor if category.starts_with("fluency/punctuation") => 0.1,
        Severity::Minor => 1.0,
    }
}

impl Table {
    fn read_rows(&mut self, text: &str, first_line: usize) -> Result<()> {
        let mut dialect = csv::ReaderBuilder::new();
        dialect.delimiter(b'\t').has_headers(false).flexible(true).quoting(is_quoted(text));
        dialect.terminator(csv::Terminator::Any(b'\n'));
        for row in dialect.from_reader(text.replace("\r\n", "\n").as_bytes()).records() {
            let row = row.map_err(|error| Error::new(error.to_string()))?;
            let line = first_line + row.position().map_or(0, |it| it.line() as usize - 1);
            if !row.as_slice().trim().is_empty() {
                self.read_row(row.iter().collect(), line).map_err(|error| error.at(line))?;
            }
        }
        Ok(())
    }

    fn read_row(&mut self, cells: Vec<&str>, line: usize) -> Result<()> {
        let Some(places) = &self.places else {
            self.places = places_in(&cells.join("\t"));
            let names = COLUMNS.map(|it| it[0]).join(", ");
            return self
                .places
                .as_ref()
                .map(drop)
                .ok_or(Error::new(format!("expected a header with {names}")));
        };
        let wanted: Vec<_> = places.iter().filter_map(|&at| cells.get(at).copied()).collect();
        let [system, doc, id, rater, source, target, category, severity] = wanted[..] else {
            refuse!("the row has {} cells, which is fewer than the header", cells.len());
        };
        let severity = match &*severity.trim().to_lowercase() {
            "major" | "critical" => Some(Severity::Major),
            "minor" | "trivial" => Some(Severity::Minor),
            "no-error" | "no_error" | "neutral" | "" => None,
            // The text was altered on purpose, to test the rater.
            "hotw-test" => return Ok(()),
            _ => refuse!("the severity {} is none of MQM's", excerpt(severity)),
        };
        let fresh = || Segment { line, source: unmarked(source).0, ..Segment::default() };
        let segment = self.segments.entry((doc.to_owned(), id.to_owned())).or_insert_with(fresh);
        let ((text, mut spans), category) = (unmarked(target), category.to_lowercase());
        let (known, ratings) =
            segment.outputs.entry(system.to_owned()).or_insert((text, IndexMap::new()));
        let (rating, length) =
            (ratings.entry(rater.to_owned()).or_default(), known.chars().count());
        let penalty = rating.penalty.get_or_insert(0.0);
        let Some(severity) = severity.filter(|_| !category.starts_with("source")) else {
            return Ok(());
        };
        *penalty += weight(&category, severity);
        if spans.is_empty() && category.starts_with("non-translation") {
            spans.push((0, length));
        }
        // A rating's `omissions` are major. A minor one shows only in its penalty.
        let is_omission = spans.is_empty() && category.contains("omission");
        rating.omissions += usize::from(is_omission && severity == Severity::Major);
        let errors = spans.into_iter().map(|(start, end)| Marked {
            start: start.min(length),
            end: end.min(length),
            severity,
        });
        rating.errors.extend(errors);
        Ok(())
    }
}

fn record(((doc, id), segment): ((String, String), Segment)) -> Record {
    let entries = segment.outputs.into_iter().map(|(system, (text, ratings))| Entry {
        system: Some(system.into()),
        ratings: Some(ratings.into_values().collect()),
        ..text.into()
    });
    Record {
        id: Some(id.parse().map_or(Id::Name(id), Id::Number)),
        group: Some(Id::Name(doc)),
        source: Some(segment.source),
        verbatim: true,
        ..Record::of(entries.collect())
    }
}

impl Named for Table {
    fn names() -> &'static [&'static str] {
        &["mqm"]
    }

    fn recognizes(opening: &[u8]) -> bool {
        let first = opening.split(|&byte| byte == b'\n').next().unwrap_or_default();
        places_in(&String::from_utf8_lossy(first)).is_some()
    }

    fn open(_: Option<&str>, settings: Settings) -> Self {
        Self { places: None, segments: IndexMap::new(), settings }
    }
}

impl Reader for Table {
    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>> {
        if !lines.has_ended() {
            return Ok(None);
        }
        lines.take(lines.whole().len()).parse(|text, line| self.read_rows(&text, line))?;
        let count = self.segments.len().min(SEGMENTS_OF_A_CHUNK);
        let segments = self.segments.drain(..count).zip(first..);
        let records = segments
            .map(|(it, index)| (it.1.line, index, it))
            .map(|(line, index, it)| (record(it), index, line));
        let records = records.collect();
        Ok((count > 0).then(|| Chunk::of_records(first..first + count, records, self.settings)))
    }
}
