//! Reports for a person to read.

use crate::confidence::Report;

const RED_AND_UNDERLINED: [&str; 2] = ["\x1b[31;4m", "\x1b[0m"];
const BRACKETED: [&str; 2] = ["⟦", "⟧"];
const NEXT_LINE: &str = "\n              ";

/// The text, with whatever a terminal would obey spelled out.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\r' => safe.extend(c.escape_default()),
            // Control characters move the cursor or start escapes, and the rest reorder the line.
            _ if c.is_control() && c != '\t' => safe += &format!("\\x{:02x}", c as u32),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                safe += &format!("\\u{:x}", c as u32)
            }
            _ => safe.push(c),
        }
    }
    safe
}

fn marked(report: &Report, [open, close]: [&str; 2]) -> String {
    let (mut line, mut text, mut done) = (String::new(), report.text.chars(), 0);
    let mut take = |count| printable(&text.by_ref().take(count).collect::<String>());
    for span in &report.spans {
        line += &[&take(span.start - done), open, &take(span.end - span.start), close].concat();
        done = span.end;
    }
    line + &take(usize::MAX)
}

fn notes(report: &Report) -> Vec<String> {
    let mut notes: Vec<_> = report.issues().iter().map(ToString::to_string).collect();
    notes.extend(report.suggestions().iter().map(|it| it.message.clone()));
    notes.extend(word_notes(report));
    notes
}

/// What the list has in place of each doubtful word, and where words may be missing.
pub(super) fn word_notes(report: &Report) -> Vec<String> {
    let mut notes = Vec::new();
    for word in &report.words {
        let others = word.alternatives.iter().flatten();
        let others = others.map(|it| format!("{} {:.0}%", it.shown(), 100.0 * it.posterior));
        if let others @ [_, ..] = &others.collect::<Vec<_>>()[..] {
            notes.push(format!("{}: {}", word.word, others.join(", ")));
        }
    }
    for (at, _) in report.gaps.iter().flatten().enumerate().filter(|(_, gap)| !gap.ok) {
        notes.push(match report.words.get(at) {
            Some(next) => format!("a word may be missing before {}", next.word),
            None => "a word may be missing at the end".to_owned(),
        });
    }
    notes
}

/// The id, the risk or else the expected share of wrong words, and the text with its doubtful spans marked.
pub fn text(reports: &[Report], colour: bool) -> String {
    let lines = reports.iter().map(|report| {
        let place = report.file.as_ref().map(|file| format!("{file}:{}", report.line));
        let id = printable(&place.unwrap_or_else(|| report.id.to_string()));
        let error = 100.0 * report.risk();
        let system =
            report.system.as_ref().map(|it| format!("[{}] ", printable(it))).unwrap_or_default();
        let text = marked(report, if colour { RED_AND_UNDERLINED } else { BRACKETED });
        let doubt = if report.low_evidence && report.segment.is_none() {
            "  (too few alternatives to judge)"
        } else {
            ""
        };
        let notes: String =
            notes(report).iter().map(|it| [NEXT_LINE, &printable(it)].concat()).collect();
        format!("{id:>4}  {error:3.0}%  {system}{text}{doubt}{notes}\n")
    });
    lines.collect()
}

#[test]
fn escapes_are_spelled_out() {
    assert_eq!(printable("\x1b[2J\té\u{202e}\n"), "\\x1b[2J\té\\u202e\\n");
}
