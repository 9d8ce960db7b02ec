//! Features and verdicts as rows of a table.

use std::borrow::Cow;
use std::fmt::Write;

use crate::confidence::Report;
use crate::lists::{Batch, Id};

/// Keeps a spreadsheet from running the text as a formula, or from splitting it.
///
/// Text that starts with an apostrophe gets a second one, so that a reader can always drop one.
fn cell(text: &str, separator: char) -> Cow<'_, str> {
    let mut cell = Cow::Borrowed(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) {
        cell = format!("'{text}").into();
    }
    if text.contains(['"', separator, '\r', '\n']) {
        cell = format!("\"{}\"", cell.replace('"', "\"\"")).into();
    }
    cell
}

/// Rows of any cells. A negative number is no formula, and stays a number.
pub fn of_cells(rows: &[Vec<String>], separator: char) -> String {
    let is_negative = |text: &str| {
        text.strip_prefix('-').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
            && !text.contains(separator)
            && text.replacen(',', ".", 1).parse::<f64>().is_ok()
    };
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().map(|it| if is_negative(it) { it.into() } else { cell(it, separator) });
        cells.collect::<Vec<_>>().join(&separator.to_string()) + "\n"
    };
    rows.iter().map(line).collect()
}

fn id_cell(id: &Id, separator: char) -> Cow<'_, str> {
    match id {
        Id::Number(number) => number.to_string().into(),
        Id::Name(name) => cell(name, separator),
    }
}

/// For each word, its sentence's id, its position, the word, its place and its verdict.
pub fn verdicts(reports: &[Report], separator: char) -> String {
    let rows = reports.iter().flat_map(|report| {
        report.words.iter().enumerate().map(move |(at, it)| {
            let numbers = [&it.start as &dyn ToString, &it.end, &it.confidence, &it.ok]
                .map(ToString::to_string);
            let texts =
                [id_cell(&report.id, separator), at.to_string().into(), cell(&it.word, separator)];
            [texts.map(String::from).as_slice(), &numbers].concat().join(&separator.to_string())
                + "\n"
        })
    });
    rows.collect()
}

/// For each word, its sentence's id, its position, the word, and its `width` values.
pub fn rows(batch: &Batch, values: &[f32], width: usize, labels: &[bool]) -> String {
    let mut labels = labels.iter();
    let (mut table, mut rows) = (String::new(), values.chunks_exact(width));
    for sentence in &batch.sentences {
        let id = id_cell(&sentence.id, '\t');
        for ((at, word), row) in
            batch.written_words(batch.judged(sentence)).enumerate().zip(&mut rows)
        {
            write!(table, "{id}\t{at}\t{}", cell(word, '\t'))
                .and_then(|()| row.iter().try_for_each(|value| write!(table, "\t{value}")))
                .expect("memory takes all text");
            table.push_str(labels.next().map_or("\n", |&ok| if ok { "\t1\n" } else { "\t0\n" }));
        }
    }
    table
}
