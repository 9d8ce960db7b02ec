//! Java's `MessageFormat`, in which every single apostrophe starts or ends a quotation.

use super::arguments::{Directive, Key, Slot};
use super::format::Format;
use super::patterns::number;
use crate::text::placeholders::braces_length;

/// Choices are seldom nested at all. This bounds the recursion.
const MOST_BRACES: usize = 64;

/// The length of the quotation that the `text` starts with. One that is not closed runs to the end.
pub(super) fn quoted(text: &str) -> Option<usize> {
    Some(text[1..].find('\'').map_or(text.len(), |at| at + 2))
}

/// The characters that no apostrophes quote, with their places.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_quoted = false;
    text.char_indices().filter(move |&(_, c)| {
        is_quoted ^= c == '\'';
        !is_quoted && c != '\''
    })
}

/// Each pattern, for numbers above and below zero, needs a place for digits.
fn is_number_style(style: &str) -> bool {
    let marks: String = unquoted(style).map(|(_, c)| c).collect();
    ["currency", "percent", "integer"].contains(&style)
        || marks.splitn(2, ';').all(|pattern| pattern.contains(['0', '#']))
}

/// The arguments in the forms of a choice, such as `0#no files|1#one file|1<{0} files`.
fn in_choices(style: &str) -> Option<Vec<(Slot<'_>, String)>> {
    let (mut takes, mut start) = (Vec::new(), 0);
    let bars = unquoted(style).filter(|&(_, c)| c == '|').map(|(at, _)| at);
    for end in bars.chain([style.len()]) {
        let choice = &style[std::mem::replace(&mut start, end + 1)..end];
        // Java passes over a last choice that has no text.
        if end == style.len() && !choice.contains(['#', '<', '≤']) {
            break;
        }
        let (limit, form) = choice.split_once(['#', '<', '≤'])?;
        if limit.trim().parse::<f64>().is_err() && !limit.contains('∞') {
            return None;
        }
        // A choice takes one level of quotation off its form, which is then read as a message.
        let form = form.split("''").map(|it| it.replace('\'', "")).collect::<Vec<_>>().join("'");
        for (key, argument) in Format::Java.parse(&form).ok()?.arguments {
            let Key::Number(index) = key else { continue };
            takes.push((Slot::Number(index), argument.value_type));
        }
    }
    Some(takes)
}

pub(super) fn element(text: &str) -> Option<Directive<'_>> {
    let written = &text[..text.starts_with('{').then(|| braces_length(text))??];
    let mut parts = written[1..written.len() - 1].splitn(3, ',');
    let index =
        parts.next().filter(|it| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit()))?;
    let of_type = |value_type| Directive::of(written, Slot::Number(number(index)), value_type);
    match (parts.next(), parts.next()) {
        (None, _) => Some(of_type("")),
        (Some("date" | "time"), _) => Some(of_type("time")),
        (Some("number"), style) => style.is_none_or(is_number_style).then(|| of_type("number")),
        (Some("choice"), style) if written.matches('{').count() <= MOST_BRACES => {
            let mut directive = of_type("number");
            directive.takes.extend(in_choices(style.unwrap_or_default())?);
            Some(directive)
        }
        _ => None,
    }
}
