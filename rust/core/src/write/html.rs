//! A sentence as HTML, with a span for each word.

use crate::confidence::{Report, Word};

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

/// What shows on hover and on focus.
fn push_note(html: &mut String, word: &Word) {
    *html += &format!(
        r#"<span class="note" role="tooltip" dir="ltr">{:.0}% likely correct"#,
        100.0 * word.confidence
    );
    for other in word.alternatives.iter().flatten() {
        *html += "<br><bdi>";
        push_escaped(html, other.shown().chars());
        *html += &format!("</bdi> {:.0}%", 100.0 * other.posterior);
    }
    *html += "</span>";
}

fn marked_text(report: &Report) -> String {
    let (mut html, mut text, mut done) = (String::new(), report.text.chars(), 0);
    let missing = |gap: usize| match &report.gaps {
        Some(gaps) if !gaps[gap].ok => r#"<mark class="gap" title="A word may be missing"></mark>"#,
        _ => "",
    };
    for (at, word) in report.words.iter().enumerate() {
        push_escaped(&mut html, text.by_ref().take(word.start - done));
        html += missing(at);
        let style = format!(r#"style="--doubt:{:.2}""#, 1.0 - word.confidence);
        html += &match word.ok {
            true => {
                format!(r#"<span {style} title="{:.0}% likely correct">"#, 100.0 * word.confidence)
            }
            false => format!(r#"<mark {style} tabindex="0">"#),
        };
        push_escaped(&mut html, text.by_ref().take(word.end - word.start));
        if !word.ok {
            push_note(&mut html, word);
        }
        html += if word.ok { "</span>" } else { "</mark>" };
        done = word.end;
    }
    html += missing(report.words.len());
    push_escaped(&mut html, text);
    html
}

/// What the sentence's `<article>` holds.
pub fn article(report: &Report) -> String {
    let mut html = format!(
        r#"<p class="facts"><b>{:.0}% wrong</b> <br>id <bdi>"#,
        100.0 * report.expected_error
    );
    push_escaped(&mut html, report.id.to_string().chars());
    html += if report.low_evidence { "</bdi> <br>too few alternatives" } else { "</bdi>" };
    html += &format!(r#"</p><p class="text" dir="auto" lang="">{}</p>"#, marked_text(report));
    html += r#"<p class="source" dir="auto" lang="">"#;
    push_escaped(&mut html, report.source.iter().flat_map(|it| it.chars()));
    html + "</p>"
}
