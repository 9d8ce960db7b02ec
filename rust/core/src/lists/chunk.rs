//! Whole lists that wait to be scanned.

use std::ops::Range;

use super::batch::Batch;
use super::options::Settings;
use super::record::Record;
use super::{bars, json};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(super) enum Content {
    Bars(Vec<u8>),
    Json(Vec<u8>),
    /// Each with its index and its line.
    Records(Vec<(Record, usize, usize)>),
}

#[derive(Clone, Debug)]
pub struct Chunk {
    pub(super) content: Content,
    pub(super) first_line: usize,
    /// The lines of the source and reference files that it covers, skipped ids among them.
    pub indices: Range<usize>,
    pub(super) settings: Settings,
}

impl Chunk {
    /// Sentences from memory. Errors count them from 1, as they would lines.
    pub fn from_records(records: Vec<Record>, first_index: usize, settings: Settings) -> Self {
        let indices = first_index..first_index + records.len();
        let numbered = records
            .into_iter()
            .zip(indices.clone())
            .map(|(record, index)| (record, index, index + 1));
        Self {
            content: Content::Records(numbered.collect()),
            first_line: first_index + 1,
            indices,
            settings,
        }
    }

    /// The id that starts it, if its lines have `|||`.
    pub fn first_id(&self) -> Option<u64> {
        let Content::Bars(bytes) = &self.content else { return None };
        bars::id_of(bytes).map(|(id, _)| id)
    }

    pub fn scan(self) -> Result<Batch> {
        let Self { content, first_line, indices, settings } = self;
        match content {
            Content::Bars(bytes) => {
                bars::scan(decode(bytes, first_line)?, first_line, indices.start, settings)
            }
            Content::Json(bytes) => {
                json::scan(&decode(bytes, first_line)?, first_line, indices.start, settings)
            }
            Content::Records(records) => {
                let mut batch = Batch::new(settings);
                for (record, index, line) in records {
                    batch.push(record, index, line).map_err(|error| error.at(line))?;
                }
                Ok(batch)
            }
        }
    }
}

pub(super) fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

pub(super) fn not_utf8(line: usize) -> Error {
    Error::new("the text is not UTF-8; convert it, for example with iconv").at(line)
}

pub(super) fn decode(bytes: Vec<u8>, first_line: usize) -> Result<String> {
    if let Err(error) = simdutf8::compat::from_utf8(&bytes) {
        return Err(not_utf8(first_line + count_lines(&bytes[..error.valid_up_to()])));
    }
    if first_line == 1 && !bytes.contains(&b'\n') && bytes.trim_ascii().contains(&b'\r') {
        return Err(Error::new("the lines end in CR alone; convert them to LF or CRLF").at(1));
    }
    // SAFETY: the bytes were just found to be UTF-8.
    Ok(unsafe { String::from_utf8_unchecked(bytes) })
}

/// The lines that are not blank, each with its number.
pub(super) fn lines<'a>(
    text: &'a str,
    first_line: usize,
    settings: &Settings,
) -> impl Iterator<Item = (usize, Result<&'a str>)> + use<'a> {
    let limit = settings.limits.line_bytes;
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    (first_line..).zip(ends).filter_map(move |(number, end)| {
        let line = &text[std::mem::replace(&mut start, end + 1)..end];
        (!line.trim_ascii().is_empty()).then(|| (number, limit.check(line.len()).map(|()| line)))
    })
}
