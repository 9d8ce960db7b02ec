//! Whether a table with tabs has quotes around its cells.
//!
//! Spreadsheets and pandas put them there. Other programs write tabs between texts that keep their
//! own quotation marks, which a reader must not take away.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// A cell in quotes, or else any text, up to the next tab or line end.
static CELL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?:"((?:[^"]|"")*)"|[^\t\n]*)(?:\t|\r?\n|\z)"#;
    RegexBuilder::new(pattern).unicode(false).build().expect("a valid pattern")
});

/// True if each cell that starts with a quotation mark is one that a writer would have quoted.
pub fn is_quoted(table: &str) -> bool {
    if !table.starts_with('"') && !table.contains("\t\"") && !table.contains("\n\"") {
        return false;
    }
    let quotes_all = table.starts_with('"');
    let mut tab_counts =
        table.lines().filter(|it| !it.is_empty()).map(|it| it.matches('\t').count());
    let first_count = tab_counts.next();
    let has_a_row_a_line = tab_counts.all(|count| Some(count) == first_count);
    CELL.captures_iter(table.as_bytes()).all(|cell| match cell.get(1).map(|it| it.as_bytes()) {
        None => !cell[0].starts_with(b"\""),
        // A speech that runs over two rows only looks like one cell.
        Some(inside) if inside.contains(&b'\n') => !has_a_row_a_line,
        Some(inside) => {
            quotes_all || inside.is_empty() || inside.iter().any(|it| b"\"\t\r,;".contains(it))
        }
    })
}

#[test]
fn a_writers_quotes_are_told_from_the_texts_own() {
    for table in ["a\tb\nx\t\"say \"\"ah\"\"\"\n", "a\tb\r\nx\t\"one\r\ntwo\"\r\n", "\"a\"\t\"b\""]
    {
        assert!(is_quoted(table), "{table}");
    }
    for table in ["a\tb\nx\t\"Ah\", he said\n", "a\tb\nx\t\"Ah.\"\n", "a\tb\nx\t\"Go\ny\tnow.\"\n"]
    {
        assert!(!is_quoted(table), "{table}");
    }
}
