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

/// Texts, a line each. A line break inside one would put the file out of step with those beside it.
#[derive(Default)]
pub struct PlainLines {
    pub text: String,
    /// How many texts had line breaks, which became spaces.
    pub flattened: usize,
}

impl PlainLines {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let breaks =
            |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
        let mut lines = Self::default();
        for text in texts {
            let text = text.replace("\r\n", "\n");
            let parts: Vec<_> = text.split_terminator(breaks).collect();
            lines.flattened += usize::from(parts.len() > 1);
            lines.text.extend([&*parts.join(" "), "\n"]);
        }
        lines
    }
}

#[test]
fn a_sentence_stays_on_one_line() {
    let lines = PlainLines::of(["a\r\nb\u{2028}c\n", ""]);
    assert_eq!((&*lines.text, lines.flattened), ("a b c\n\n", 1));
}
