//! A text's words, without its markup.

use crate::text::placeholders;
use crate::text::script::{is_invisible, is_unspaced};

/// The stretches between a text's placeholders.
pub(super) fn prose(text: &str) -> Vec<&str> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for found in placeholders::find(text) {
        parts.push(&text[std::mem::replace(&mut done, found.end)..found.start]);
        // An ICU message holds text to translate.
        parts.extend(placeholders::forms(&text[found]).flat_map(|it| prose(it.1)));
    }
    parts.push(&text[done..]);
    parts
}

/// Runs of letters, whatever the text options say. In a script with no spaces, each letter.
pub(super) fn words_of(text: &str) -> Vec<&str> {
    let mut words = Vec::with_capacity(text.len() / 4);
    let parts = |c: char| match c {
        '\0'..='\x7f' => !c.is_ascii_alphabetic(),
        '\u{300}'..'\u{370}' | '\u{4e00}'..='\u{9fff}' => false,
        _ => !(c.is_alphabetic() || is_invisible(c)),
    };
    for mut run in prose(text).into_iter().flat_map(|it| it.split(parts)) {
        while let Some(first) = run.chars().next() {
            let length = match is_unspaced(first) {
                true => first.len_utf8(),
                false => Some(run)
                    .filter(|it| !it.is_ascii())
                    .and_then(|it| it.find(is_unspaced))
                    .unwrap_or(run.len()),
            };
            words.push(&run[..length]);
            run = &run[length..];
        }
    }
    words
}
