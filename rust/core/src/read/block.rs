//! Whole lines that have been read. They are checked where they are parsed, on any thread.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::lists::{Batch, Settings};

const NOT_UTF_8: &str =
    "the text is not UTF-8; save it in that encoding, or from Excel as \"CSV UTF-8\" or XLSX";
const HAS_NUL: &str =
    "the text is not UTF-8, or is damaged: it holds a NUL; convert it or remove that";

pub(super) fn count_lines(bytes: &[u8]) -> usize {
    memchr_iter(b'\n', bytes).count()
}

pub(super) fn line_start(bytes: &[u8], inside: usize) -> usize {
    memrchr(b'\n', &bytes[..inside]).map_or(0, |end| end + 1)
}

/// The text of one row, or why it has none. The row may have its line end.
pub fn row_text<'a>(row: &'a [u8], limit: &Limit) -> Result<&'a str> {
    limit.check(row.strip_suffix(b"\n").unwrap_or(row).len())?;
    if memchr(0, row).is_some() {
        return Err(Error::new(HAS_NUL));
    }
    simdutf8::basic::from_utf8(row).map_err(|_| Error::new(NOT_UTF_8))
}

#[derive(Clone, Debug)]
pub struct Block {
    pub(super) bytes: Vec<u8>,
    pub(super) first_line: usize,
    pub(super) may_have_nul: bool,
    /// All that lies outside these parts is ASCII. They may run on past the block's end.
    pub(super) beyond_ascii: Vec<Range<usize>>,
    pub(super) limit: Limit,
    /// Whether its stream was given up at a line that had no end.
    pub(super) is_cut_short: bool,
}

impl Block {
    /// Gives `parse` the text and the number of its first line.
    ///
    /// The lines before a bad one are parsed too, so that the first fault is the one reported.
    pub fn parse<T>(mut self, parse: impl FnOnce(String, usize) -> Result<T>) -> Result<T> {
        let fault = self.fault().map(|(at, error)| {
            self.bytes.truncate(line_start(&self.bytes, at));
            error.at(self.first_line + count_lines(&self.bytes))
        });
        // SAFETY: the bytes are UTF-8 up to the first fault, and end before its line.
        let parsed = parse(unsafe { String::from_utf8_unchecked(self.bytes) }, self.first_line)?;
        fault.map_or(Ok(parsed), Err)
    }

    /// Its lines with their ends, unchecked, for a job that rejects bad ones by themselves.
    ///
    /// A file that opens with many bad lines is in another encoding, and is refused as a whole.
    pub fn raw_lines(&self) -> Result<Vec<&[u8]>> {
        let lines: Vec<_> = self.bytes.split_inclusive(|&byte| byte == b'\n').collect();
        let mut is_refused = self.is_cut_short || self.has_only_cr();
        if self.first_line == 1 {
            let is_bad = |line: &[u8]| row_text(line, &self.limit).is_err_and(|it| !it.is_limit);
            let bad = lines.iter().filter(|line| is_bad(line)).count();
            // Only a line that is not ASCII shows that the file is UTF-8.
            let good = lines.iter().filter(|line| !line.is_ascii() && !is_bad(line)).count();
            is_refused |= bad > good.max(1 + lines.len() / 100);
        }
        if is_refused {
            self.clone().parse(|_, _| Ok(()))?;
        }
        Ok(lines)
    }

    /// Makes a batch of some `rows`, each a range of line numbers. The first is the sentence `first`.
    ///
    /// `push` adds the text of the nth row. The batch keeps each row's bytes, and rejects bad rows.
    pub(super) fn parse_rows(
        &self,
        rows: &[Range<usize>],
        settings: Settings,
        first: usize,
        mut push: impl FnMut(&mut Batch, usize, &str) -> Result<()>,
    ) -> Result<Batch> {
        let (lines, mut batch) = (self.raw_lines()?, Batch::new(settings));
        for (at, numbers) in rows.iter().enumerate() {
            let row =
                lines[numbers.start - self.first_line..numbers.end - self.first_line].concat();
            let pushed = row_text(&row, &self.limit).and_then(|text| push(&mut batch, at, text));
            batch.or_reject(pushed, first + at, numbers.start)?;
            batch.rows.main.push(row);
        }
        Ok(batch)
    }

    fn fault(&self) -> Option<(usize, Error)> {
        let bytes = &self.bytes[..];
        let (mut long, mut start) = (None, 0);
        while long.is_none() && bytes.len() - start.min(bytes.len()) > self.limit.most {
            let length = memchr(b'\n', &bytes[start..]).unwrap_or(bytes.len() - start);
            long = self.limit.check(length).err().map(|error| (start, error));
            start += length + 1;
        }
        let before = &bytes[..long.as_ref().map_or(bytes.len(), |it| it.0)];
        let clipped = |at: usize| at.min(before.len());
        let is_valid = self.beyond_ascii.iter().all(|part| {
            simdutf8::basic::from_utf8(&before[clipped(part.start)..clipped(part.end)]).is_ok()
        });
        // The quicker check does not say where the fault is.
        let invalid = if is_valid { None } else { str::from_utf8(before).err() };
        let invalid = invalid.map(|error| error.valid_up_to());
        let valid = &before[..invalid.unwrap_or(before.len())];
        // UTF-16 without a byte-order mark can be valid UTF-8, with a NUL in every other place.
        let nul = self.may_have_nul.then(|| memchr(0, valid)).flatten();
        let at = |at: Option<usize>, cause| at.map(|at| (at, Error::new(cause)));
        at(nul, HAS_NUL)
            .or(at(invalid, NOT_UTF_8))
            .or(at(
                self.has_only_cr().then_some(0),
                "the lines end in CR alone; convert them to LF or CRLF",
            ))
            .or(long)
    }

    fn has_only_cr(&self) -> bool {
        self.first_line == 1
            && memchr(b'\n', &self.bytes).is_none()
            && self.bytes.trim_ascii().contains(&b'\r')
    }
}
