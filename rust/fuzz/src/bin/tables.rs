//! Other tools' word tables. Two vocabularies may follow, each after a form feed.
#![no_main]

use wce_core::lexicon::Lexicon;
use wce_core::lexicon::import::{Columns, Writer, import};

libfuzzer_sys::fuzz_target!(|file: &str| {
    let (mut parts, mut columns) = (file.split('\x0c'), Columns::default());
    let _ = parts.next().unwrap_or_default().lines().try_for_each(|line| columns.add(line));
    for (column, part) in parts.take(2).enumerate() {
        let lines: Vec<_> = part.lines().map(String::from).collect();
        if columns.holds_ids() && columns.name_ids(column, &lines).is_err() {
            return;
        }
    }
    let _ = columns.writer();
    for writer in [Writer::Moses, Writer::Giza, Writer::FastAlign] {
        if let Ok(Lexicon { source, target, forward, reverse, .. }) =
            import(&columns, Some(&columns), writer)
        {
            Lexicon::new(source, target, forward, reverse).expect("it would open again once saved");
        }
    }
});
