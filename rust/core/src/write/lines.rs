//! Output for other programs, with a line for each sentence.

use serde::Serialize;

use crate::confidence::{Report, tags};

pub fn json(items: &[impl Serialize]) -> Vec<u8> {
    let mut lines = Vec::new();
    for item in items {
        serde_json::to_writer(&mut lines, item).expect("keys are strings, and memory takes all");
        lines.push(b'\n');
    }
    lines
}

pub fn tags(reports: &[Report]) -> String {
    let lines = reports.iter().map(|report| {
        let words: Vec<_> = report.words.iter().map(|word| word.ok).collect();
        let gaps: Option<Vec<_>> =
            report.gaps.as_ref().map(|it| it.iter().map(|gap| gap.ok).collect());
        tags::line(&words, gaps.as_deref()) + "\n"
    });
    lines.collect()
}

/// A line break inside a sentence would put the file out of step with those beside it.
pub fn plain<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let breaks =
        |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let line = |text: &str| {
        text.replace("\r\n", "\n").split_terminator(breaks).collect::<Vec<_>>().join(" ") + "\n"
    };
    texts.into_iter().map(line).collect()
}

#[test]
fn a_sentence_stays_on_one_line() {
    assert_eq!(plain(["a\r\nb\u{2028}c\n", ""]), "a b c\n\n");
}
