//! From a table with a row for each hypothesis to a batch. The rows of each list are together.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use wce_core::lists::{Batch, Entry, Id, Layout, Record, Settings};
use wce_core::rerank::own_scores::number_in;
use wce_core::{Error, Result};

use super::Frame;
use super::cells::Cells;
use super::columns::{Joined, Texts};
use super::read::id_of;

/// The columns that are read. Those that nobody has named may mean something else, and are then passed over.
struct Columns<'a> {
    layout: &'a Layout,
    keys: Vec<Id>,
    targets: Texts,
    sources: Option<Texts>,
    /// The decoder's.
    scores: Option<Vec<f64>>,
    /// Those of the layout's `scores`.
    own_scores: Vec<Vec<f64>>,
    metadata: Vec<Vec<Value>>,
    groups: Option<Vec<Value>>,
    references: Option<Vec<Value>>,
    pseudo_references: Option<Vec<Value>>,
    systems: Option<Vec<Value>>,
    finish_reasons: Option<Vec<Value>>,
    tokens: Option<Vec<Value>>,
    token_logprobs: Option<Vec<Value>>,
}

/// A column's cell, if it has the right type.
fn cell<T: DeserializeOwned>(column: &Option<Vec<Value>>, row: usize) -> Option<T> {
    T::deserialize(&column.as_ref()?[row]).ok()
}

impl<'a> Columns<'a> {
    fn of(frame: &Frame, layout: &'a Layout, settings: &Settings) -> Result<Self> {
        let cells = Cells::of(frame, settings)?;
        let usual = |name: &str| cells.has(name)?.then(|| cells.values(name)).transpose();
        let if_any =
            |name: &str| cells.has(name).map(|has| has.then(|| cells.values(name).ok()).flatten());
        let numbers = |name: &str| -> Result<Vec<f64>> {
            let values = cells.values(name)?;
            values
                .iter()
                .zip(&frame.lines)
                .map(|(cell, &line)| number_in(cell, name).map_err(|it| it.at(line)))
                .collect()
        };
        let source = match layout.source.as_deref() {
            None => cells.has("source")?.then_some("source"),
            named => named,
        };
        Ok(Self {
            layout,
            keys: cells.keys(layout.list.as_deref().unwrap_or_default(), &frame.lines)?,
            targets: cells.texts(layout.target.as_deref().unwrap_or("target"))?,
            sources: source.map(|name| cells.texts(name)).transpose()?,
            scores: cells.has("score")?.then(|| numbers("score").ok()).flatten(),
            own_scores: layout.scores.iter().map(|name| numbers(name)).collect::<Result<_>>()?,
            metadata: layout
                .metadata
                .iter()
                .map(|(_, name)| cells.values(name))
                .collect::<Result<_>>()?,
            groups: if_any("group")?,
            references: match if_any("reference")? {
                None => if_any("references")?,
                found => found,
            },
            pseudo_references: usual("pseudo_references")?,
            systems: match &layout.engines {
                Some(name) => Some(cells.values(name)?),
                None => if_any("system")?,
            },
            finish_reasons: if_any("finish_reason")?,
            tokens: if_any("tokens")?,
            token_logprobs: if_any("token_logprobs")?,
        })
    }

    /// The source of a list. Two would mean that the wrong column has been named for the lists.
    fn source(&self, rows: Range<usize>, lines: &[usize]) -> Result<Option<String>> {
        let Some(sources) = &self.sources else { return Ok(None) };
        let mut given = rows
            .filter_map(|row| Some((row, sources.get(row)?.trim())))
            .filter(|it| !it.1.is_empty());
        let Some((first, source)) = given.next() else { return Ok(Some(String::new())) };
        if let Some((row, _)) = given.find(|(_, other)| *other != source) {
            let (name, line) = (self.layout.list.as_deref().unwrap_or_default(), lines[row]);
            let cause = format!(
                "line {line} has the same {name:?}, but another source; give a --list-column that differs for each source"
            );
            return Err(Error::new(cause));
        }
        Ok(sources.get(first).map(String::from))
    }

    /// All of a list's record but its hypotheses. What holds for the list is read from its first row.
    fn record(&self, rows: Range<usize>, lines: &[usize]) -> Result<Record> {
        let (first, mut record) = (rows.start, Record::default());
        record.id = Some(self.keys[first].clone());
        record.source = self.source(rows.clone(), lines)?;
        record.group = self.groups.as_ref().and_then(|it| id_of(&it[first]));
        record.reference = cell(&self.references, first);
        if let Some(all) = &self.pseudo_references {
            let wrong = |error| {
                Error::new(format!("the column \"pseudo_references\" cannot be read: {error}"))
            };
            record.pseudo_references =
                serde::Deserialize::deserialize(&all[first]).map_err(wrong)?;
        }
        if !self.metadata.is_empty() {
            record.metadata =
                self.layout.metadata_from(|at| Ok(self.metadata[at][first].clone()))?;
        }
        let known = |score: &f64| Some(*score).filter(|it| it.is_finite());
        record.scores =
            self.scores.as_ref().map(|all| all[rows.clone()].iter().map(known).collect());
        if !self.own_scores.is_empty() {
            let fields = |row: usize| -> Map<_, _> {
                self.layout
                    .scores
                    .iter()
                    .cloned()
                    .zip(self.own_scores.iter().map(|it| it[row].into()))
                    .collect()
            };
            record.whole =
                Some(json!({"hypotheses": rows.map(fields).collect::<Vec<_>>()}).to_string());
        }
        Ok(record)
    }

    fn are_bare_texts(&self, mut rows: Range<usize>) -> bool {
        let details = [&self.systems, &self.finish_reasons, &self.tokens, &self.token_logprobs];
        details.iter().all(|it| it.is_none()) && rows.all(|row| self.targets.get(row).is_some())
    }

    fn entry(&self, row: usize) -> Entry {
        let Some(text) = self.targets.get(row) else { return Entry::missing() };
        Entry {
            system: cell::<Value>(&self.systems, row).filter(|it| !it.is_null()),
            finish_reason: cell(&self.finish_reasons, row),
            tokens: cell(&self.tokens, row),
            token_logprobs: cell(&self.token_logprobs, row),
            ..text.to_owned().into()
        }
    }
}

/// The first of the frame's lists is the sentence `first`.
pub fn batch(
    frame: &Frame,
    starts: &[usize],
    layout: &Layout,
    first: usize,
    settings: Settings,
) -> Result<Batch> {
    let (columns, mut batch) = (Columns::of(frame, layout, &settings)?, Batch::new(settings));
    batch.reserve(starts.len(), frame.lines.len(), columns.targets.size());
    let mut joined = Joined::default();
    for (index, ends) in (first..).zip(starts.windows(2)) {
        let (rows, line) = (ends[0]..ends[1], frame.lines[ends[0]]);
        let pushed = columns.record(rows.clone(), &frame.lines).and_then(|mut record| {
            if columns.are_bare_texts(rows.clone()) {
                let texts = columns.targets.joined(rows, &mut joined);
                return batch.push_texts(&mut record, texts, None, (index, line));
            }
            record.hypotheses = Some(rows.map(|row| columns.entry(row)).collect());
            batch.push(record, index, line)
        });
        batch.or_reject(pushed, index, line)?;
    }
    Ok(batch)
}
