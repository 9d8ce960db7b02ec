//! JSON Lines, a sentence a line: our own objects, or those of another writer.

use std::sync::Arc;

use super::chunk::Chunk;
use super::lines::{Lines, try_each};
use super::reader::{Named, Reader};
use super::{responses, sockeye};
use crate::error::{Error, Result};
use crate::lists::{Batch, Layout, Record, Settings, json};

type Writer = fn(&str, &Settings) -> Option<Result<Record>>;
/// Each gives `None` for a line that is not its writer's.
const OTHER_WRITERS: &[Writer] = &[responses::record, sockeye::record];

pub(super) struct JsonLines(pub Settings, pub Option<Arc<Layout>>);

impl Named for JsonLines {
    fn names() -> &'static [&'static str] {
        &["sockeye", "openai", "vllm", "jsonl"]
    }

    /// An array is refused, but in JSON's terms. A log's line may start with a bracket too.
    fn recognizes(opening: &[u8]) -> bool {
        match opening {
            [b'[', rest @ ..] => {
                rest.trim_ascii_start().first().is_none_or(|it| b"[{\"".contains(it))
            }
            _ => opening.starts_with(b"{"),
        }
    }

    fn open(_: Option<&str>, settings: Settings) -> Self {
        Self(settings, None)
    }
}

impl Reader for JsonLines {
    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>> {
        let (mut rest, mut line, mut rows) = (lines.whole(), lines.line(), Vec::new());
        while !rest.is_empty() {
            let own;
            (own, rest) =
                rest.split_at(memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1));
            rows.extend((!own.trim_ascii_start().is_empty()).then_some(line..line + 1));
            line += 1;
        }
        let (block, count) = (lines.take(lines.whole().len()), rows.len());
        let (settings, layout) = (self.0, self.1.clone());
        let push = move |batch: &mut Batch, line: &str, number| {
            let record = match &layout {
                Some(layout) => record_by(layout, line, &settings)?,
                None => record(line, &settings)?,
            };
            batch.push(record, first + batch.sentences.len(), number)
        };
        let parse = move || {
            if settings.reading.rejects {
                return block.parse_rows(&rows, settings, first, |batch, at, row| {
                    push(batch, row.trim_ascii_end(), rows[at].start)
                });
            }
            let mut batch = Batch::new(settings);
            block.parse(|text, first_line| {
                try_each(&text, first_line, |line, number| push(&mut batch, line, number))
            })?;
            Ok(batch)
        };
        Ok((count > 0).then(|| Chunk::new(first..first + count, parse)))
    }
}

/// As `record`, with the fields that the user has named.
fn record_by(layout: &Layout, line: &str, settings: &Settings) -> Result<Record> {
    let object: serde_json::Value = json::parse(&json::without_nan(line), settings)?;
    let is_pair = layout.names_outputs()
        || ["hypotheses", "translation"].iter().all(|it| object.get(it).is_none());
    let mut record = match is_pair {
        true => {
            let id =
                |name| object.get(name).and_then(|it| serde::Deserialize::deserialize(it).ok());
            Record { id: id("id"), group: id("group"), ..Record::default() }
        }
        false => record(line, settings)?,
    };
    record.unknown.clear();
    layout.fill(&mut record, &object).map(|()| record)
}

pub(super) fn record(line: &str, settings: &Settings) -> Result<Record> {
    let ours = match line.trim_start().starts_with('{') {
        true => json::parse_with(line, settings, |from| Record::read(from)),
        false => Err(Error::new("expected a JSON object with \"hypotheses\"")),
    };
    let record = match ours {
        Ok(record) if record.hypotheses.is_some() => record,
        ours => OTHER_WRITERS.iter().find_map(|read| read(line, settings)).unwrap_or(ours)?,
    };
    let has_target = record.unknown.iter().any(|(name, nested)| name == "target" && !nested);
    if has_target
        && record.hypotheses.is_none()
        && record.translation.is_none()
        && record.token_ids.is_none()
    {
        return record_by(&Layout { system: "target".into(), ..Layout::default() }, line, settings);
    }
    let reading = settings.reading;
    let is_kept = reading.keeps_lines || reading.keeps_fields && !record.unknown.is_empty();
    Ok(Record { whole: is_kept.then(|| line.to_owned()), ..record })
}
