//! CSV and TSV, a few rows at a time, for a job that goes through more rows than memory holds.
//!
//! The caller has found the header and the columns. A row that is malformed costs only its own line.

use std::borrow::Cow;
use std::sync::Arc;

use memchr::{memchr, memchr2};

use super::block::count_lines;
use super::chunk::Chunk;
use super::lines::Lines;
use super::quoting::is_quoted;
use super::reader::Reader;
use crate::error::{Result, refuse};
use crate::lists::{Layout, Record, Settings};

/// A quotation mark that is not closed within this many bytes is taken for a stray one.
const MOST_QUOTED_BYTES: usize = 1 << 20;

type Cells<'a> = Vec<Cow<'a, [u8]>>;

/// How a table is written, and where the columns of its `layout` are, counted from 0.
#[derive(Clone, Debug)]
pub struct Dialect {
    pub delimiter: u8,
    /// Whether spaces after a delimiter belong to it, as in `a, b`.
    pub is_spaced: bool,
    /// The lines before the first row.
    pub header_lines: usize,
    pub width: usize,
    pub layout: Layout,
    pub source: Option<usize>,
    pub outputs: Vec<usize>,
    pub metadata: Vec<usize>,
}

enum Quoted<'a> {
    /// A row's cells, and its length with its line end.
    Row(Cells<'a>, usize),
    /// A quotation mark is still open where the text ends.
    Open,
    Malformed,
}

fn line_length(text: &[u8]) -> usize {
    memchr(b'\n', text).map_or(text.len(), |end| end + 1)
}

fn without_line_end(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\n' | b'\r'] = line {
        line = rest;
    }
    line
}

impl Dialect {
    /// Reads the row that starts a `text` by the rules of RFC 4180.
    fn quoted_row<'a>(&self, text: &'a [u8]) -> Quoted<'a> {
        let (mut cells, mut rest) = (Cells::with_capacity(self.width), text);
        loop {
            while self.is_spaced && rest.starts_with(b" ") {
                rest = &rest[1..];
            }
            if let Some(inside) = rest.strip_prefix(b"\"") {
                let mut cell = Vec::new();
                rest = inside;
                loop {
                    let Some(end) = memchr(b'"', rest) else { return Quoted::Open };
                    let is_doubled = rest.get(end + 1) == Some(&b'"');
                    cell.extend(&rest[..end + usize::from(is_doubled)]);
                    rest = &rest[end + 1 + usize::from(is_doubled)..];
                    if !is_doubled {
                        break;
                    }
                }
                cells.push(cell.into());
            } else {
                let cell;
                (cell, rest) =
                    rest.split_at(memchr2(self.delimiter, b'\n', rest).unwrap_or(rest.len()));
                cells.push(without_line_end(cell).into());
            }
            match rest {
                [first, after @ ..] if *first == self.delimiter => rest = after,
                _ if without_line_end(&rest[..line_length(rest)]).is_empty() => {
                    return Quoted::Row(cells, text.len() - rest.len() + line_length(rest));
                }
                _ => return Quoted::Malformed,
            }
        }
    }

    /// A row may stop after the last column that is read, or go on with empty cells.
    fn check(&self, cells: &Cells) -> Result<()> {
        let needed = self.source.iter().chain(&self.outputs).max().map_or(0, |last| last + 1);
        if cells.len() < needed
            || cells.iter().skip(self.width).any(|it| !it.trim_ascii().is_empty())
        {
            let (found, wanted) = (cells.len(), self.width);
            refuse!(
                "the row has {found} cell{}, where the table has {wanted} columns",
                if found == 1 { "" } else { "s" }
            );
        }
        Ok(())
    }

    /// Whether a `row` that can be read with quoting was written so.
    ///
    /// Most TSV has no quoting, and its quotation marks are the text's own.
    fn is_meant(&self, row: &[u8], cells: &Cells) -> bool {
        self.check(cells).is_ok()
            && (self.delimiter != b'\t' || is_quoted(&String::from_utf8_lossy(row)))
    }

    /// The length of the row that starts a `text`. It is `None` if only more text can tell.
    fn row_length(&self, text: &[u8], is_all: bool) -> Option<usize> {
        let line = line_length(text);
        if memchr(b'"', &text[..line]).is_none() || line >= MOST_QUOTED_BYTES {
            return Some(line);
        }
        // Whole lines only, so that the limit does not pass for the end of a row.
        let reach = text.len().min(MOST_QUOTED_BYTES);
        let text = &text[..reach - 1 + line_length(&text[reach - 1..])];
        match self.quoted_row(text) {
            Quoted::Row(cells, length)
                if length == line || self.is_meant(&text[..length], &cells) =>
            {
                Some(length)
            }
            Quoted::Open if !is_all && text.len() < MOST_QUOTED_BYTES => None,
            _ => Some(line),
        }
    }

    /// The cells of one whole row.
    pub fn cells<'a>(&self, row: &'a [u8]) -> Result<Cells<'a>> {
        let is_tsv = self.delimiter == b'\t';
        let cells = match (memchr(b'"', row).is_some() || !is_tsv).then(|| self.quoted_row(row)) {
            Some(Quoted::Row(cells, _)) if !is_tsv || self.is_meant(row, &cells) => cells,
            _ if is_tsv => {
                without_line_end(row).split(|&byte| byte == b'\t').map(Cow::from).collect()
            }
            _ => refuse!("a quotation mark is out of place"),
        };
        self.check(&cells).map(|()| cells)
    }

    fn record(&self, row: &str) -> Result<Record> {
        let cells = self.cells(row.as_bytes())?;
        // Text that is cut at ASCII bytes is still UTF-8.
        let cell =
            |&at: &usize| cells.get(at).and_then(|it| str::from_utf8(it).ok()).unwrap_or_default();
        let systems = self.layout.outputs().map(|name| self.layout.system_of(name));
        let mut record = Record::default();
        record.set_pair(self.source.as_ref().map(cell), systems.zip(self.outputs.iter().map(cell)));
        if !self.metadata.is_empty() {
            record.metadata =
                self.layout.metadata_from(|at| Ok(cell(&self.metadata[at]).into()))?;
        }
        Ok(record)
    }
}

pub(super) struct Delimited {
    pub dialect: Arc<Dialect>,
    pub settings: Settings,
}

impl Reader for Delimited {
    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>> {
        let (whole, first_line) = (lines.whole(), lines.line());
        // Each row's first line, and its number of lines.
        let (mut rows, mut end, mut line) = (Vec::new(), 0, first_line);
        while end < whole.len() {
            let rest = &whole[end..];
            let is_row = line > self.dialect.header_lines
                && !without_line_end(&rest[..line_length(rest)]).is_empty();
            let length = if is_row {
                self.dialect.row_length(rest, lines.has_ended())
            } else {
                Some(line_length(rest))
            };
            let Some(length) = length else { break };
            let count = 1 + count_lines(&rest[..length - 1]);
            rows.extend(is_row.then_some(line..line + count));
            (end, line) = (end + length, line + count);
        }
        let (block, count) = (lines.take(end), rows.len());
        let (dialect, settings) = (self.dialect.clone(), self.settings);
        let parse = move || {
            block.parse_rows(&rows, settings, first, |batch, at, row| {
                batch.push(dialect.record(row)?, first + at, rows[at].start)
            })
        };
        Ok((count > 0).then(|| Chunk::new(first..first + count, parse)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;

    fn dialect(delimiter: u8) -> Dialect {
        let (layout, source, outputs) = (Layout::default(), Some(0), vec![1]);
        Dialect {
            delimiter,
            is_spaced: false,
            header_lines: 0,
            width: 2,
            layout,
            source,
            outputs,
            metadata: vec![],
        }
    }

    /// Each row's cells, or nothing for one that cannot be read.
    fn rows(delimiter: u8, mut text: &[u8]) -> Vec<Vec<String>> {
        let (dialect, mut rows) = (dialect(delimiter), Vec::new());
        while !text.is_empty() {
            let row = text.split_off(..dialect.row_length(text, true).unwrap()).unwrap();
            let cells = dialect.cells(row).unwrap_or_default();
            rows.push(cells.iter().map(|it| String::from_utf8_lossy(it).into()).collect());
        }
        rows
    }

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn reads_what_the_csv_crate_writes(table in prop::collection::vec(["[a \",\n\t]{0,6}", "[é\",\r\n]{0,4}b"], 1..6)) {
            let mut writer = csv::Writer::from_writer(Vec::new());
            table.iter().for_each(|row| writer.write_record(row).unwrap());
            prop_assert_eq!(rows(b',', &writer.into_inner().unwrap()), table);
        }
    }

    #[test]
    fn a_stray_quotation_mark_costs_only_its_line() {
        assert_eq!(rows(b',', b"\"a,b\nc,d\n\"e\",f\n"), [&[][..], &["c", "d"], &["e", "f"]]);
    }

    #[test]
    fn a_tsv_keeps_the_texts_own_quotation_marks() {
        let found = rows(b'\t', b"a\t\"Go\nb\tnow.\"\r\nc\t\"say \"\"ah\"\"\nagain\"\nd\te\tf");
        assert_eq!(found, [&["a", "\"Go"][..], &["b", "now.\""], &["c", "say \"ah\"\nagain"], &[]]);
    }
}
