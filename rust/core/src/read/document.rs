//! JSON objects that each run over several lines, as a saved response does.

use serde::de::IgnoredAny;

use super::block::count_lines;
use super::chunk::Chunk;
use super::jsonl;
use super::lines::Lines;
use super::reader::{Named, Reader};
use crate::error::{Error, Result};
use crate::lists::{Batch, Settings};

pub(super) struct Documents(Settings);

impl Named for Documents {
    fn names() -> &'static [&'static str] {
        &["json"]
    }

    /// The first line opens an object, and stops where a writer would break it.
    fn recognizes(opening: &[u8]) -> bool {
        let first = opening.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii();
        first.starts_with(b"{")
            && first.last().is_some_and(|it| b"{[,".contains(it))
            && serde_json::from_slice::<IgnoredAny>(first).is_err_and(|it| it.is_eof())
    }

    fn open(_: Option<&str>, settings: Settings) -> Self {
        Self(settings)
    }
}

impl Reader for Documents {
    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>> {
        let (settings, whole) = (self.0, lines.whole());
        let (mut ends, mut depth, mut quoted, mut escaped) = (Vec::new(), 0i64, false, false);
        for (at, &byte) in whole.iter().enumerate() {
            match (byte, quoted) {
                _ if escaped => escaped = false,
                (b'\\', true) => escaped = true,
                (b'"', _) => quoted = !quoted,
                (b'{' | b'[', false) => depth += 1,
                (b'}' | b']', false) => depth -= 1,
                (b'\n', false)
                    if depth <= 0
                        && !whole[ends.last().copied().unwrap_or(0)..at]
                            .trim_ascii()
                            .is_empty() =>
                {
                    ends.push(at + 1)
                }
                _ => {}
            }
        }
        let rest = &whole[ends.last().copied().unwrap_or(0)..];
        if lines.has_ended() && !rest.trim_ascii().is_empty() {
            ends.push(whole.len());
        }
        let Some(&end) = ends.last() else {
            return settings
                .limits
                .line_bytes
                .check(rest.len())
                .map(|()| None)
                .map_err(|it: Error| it.at(lines.line()));
        };
        let (block, count) = (lines.take(end), ends.len());
        let parse = move |text: String, mut line: usize| {
            let (mut batch, mut start) = (Batch::new(settings), 0);
            // A line that is not text ends the block early, and is reported.
            for (index, end) in (first..).zip(ends).filter(|it| it.1 <= text.len()) {
                let object = &text[std::mem::replace(&mut start, end)..end];
                let record = jsonl::record(object, &settings);
                record.and_then(|it| batch.push(it, index, line)).map_err(|it| it.at(line))?;
                line += count_lines(object.as_bytes());
            }
            Ok(batch)
        };
        Ok(Some(Chunk::new(first..first + count, move || block.parse(parse))))
    }
}
