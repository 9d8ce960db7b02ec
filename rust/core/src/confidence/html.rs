//! A sentence as HTML, with a span for each word.

use std::fmt::Write;

use super::report::Report;

fn push_escaped(html: &mut String, text: impl Iterator<Item = char>) {
    for c in text {
        match c {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            _ => html.push(c),
        }
    }
}

pub fn marked_text(report: &Report) -> String {
    let (mut html, mut text, mut done) = (String::new(), report.text.chars(), 0);
    for word in &report.words {
        push_escaped(&mut html, text.by_ref().take(word.start - done));
        let (tag, doubt) = (if word.ok { "span" } else { "mark" }, 1.0 - word.confidence);
        let percent = 100.0 * word.confidence;
        write!(html, r#"<{tag} style="--doubt:{doubt:.2}" title="{percent:.0}% likely correct">"#)
            .expect("memory takes all text");
        push_escaped(&mut html, text.by_ref().take(word.end - word.start));
        html.extend(["</", tag, ">"]);
        done = word.end;
    }
    push_escaped(&mut html, text);
    html
}
