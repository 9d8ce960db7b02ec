//! Features as tab-separated rows.

use std::borrow::Cow;
use std::fmt::Write;

use crate::lists::{Batch, Id};

/// Keeps a spreadsheet from running the text as a formula, or from splitting it.
///
/// Text that starts with an apostrophe gets a second one, so that a reader can always drop one.
fn cell(text: &str) -> Cow<'_, str> {
    let mut cell = Cow::Borrowed(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) {
        cell = format!("'{text}").into();
    }
    if text.contains(['"', '\t', '\r', '\n']) {
        cell = format!("\"{}\"", cell.replace('"', "\"\"")).into();
    }
    cell
}

/// For each word, its sentence's id, its position, the word, and its `width` values.
pub fn rows(batch: &Batch, values: &[f32], width: usize) -> String {
    let (mut table, mut rows) = (String::new(), values.chunks_exact(width));
    for sentence in &batch.sentences {
        let id = match &sentence.id {
            Id::Number(number) => number.to_string().into(),
            Id::Name(name) => cell(name),
        };
        for ((at, word), row) in batch.written_words(sentence.judged()).enumerate().zip(&mut rows) {
            write!(table, "{id}\t{at}\t{}", cell(word))
                .and_then(|()| row.iter().try_for_each(|value| write!(table, "\t{value}")))
                .expect("memory takes all text");
            table.push('\n');
        }
    }
    table
}
