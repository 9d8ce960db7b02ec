//! JSON Lines, a sentence a line: our own objects, or those of another writer.

use super::chunk::Chunk;
use super::lines::{Lines, try_each};
use super::reader::Reader;
use super::{responses, sockeye};
use crate::error::{Error, Result};
use crate::lists::{Batch, Record, Settings, json};

type Writer = fn(&str, &Settings) -> Option<Result<Record>>;
/// Each gives `None` for a line that is not its writer's.
const OTHER_WRITERS: &[Writer] = &[responses::record, sockeye::record];

pub(super) struct JsonLines(Settings);

impl Reader for JsonLines {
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
        Self(settings)
    }

    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>> {
        let (mut rest, mut count) = (lines.whole().trim_ascii(), 0);
        while !rest.is_empty() {
            let end = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
            (rest, count) = (rest[end..].trim_ascii_start(), count + 1);
        }
        let (block, settings) = (lines.take(lines.whole().len()), self.0);
        let parse = move || block.parse(|text, line| scan(&text, line, first, settings));
        Ok((count > 0).then(|| Chunk::new(first..first + count, parse)))
    }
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
    let reading = settings.reading;
    let is_kept = reading.keeps_lines || reading.keeps_fields && !record.unknown.is_empty();
    Ok(Record { whole: is_kept.then(|| line.to_owned()), ..record })
}

fn scan(text: &str, first_line: usize, first: usize, settings: Settings) -> Result<Batch> {
    let mut batch = Batch::new(settings);
    try_each(text, first_line, |line, number| {
        batch.push(record(line, &settings)?, first + batch.sentences.len(), number)
    })?;
    Ok(batch)
}
