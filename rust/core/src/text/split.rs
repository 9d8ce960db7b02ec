//! Finds the boundaries of words.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::script::is_invisible;
use super::words::{range_in, words};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Boundaries {
    #[default]
    Whitespace,
    Unicode,
}

/// Each of the `whole` ranges is one word.
pub(super) fn spans(
    text: &str,
    boundaries: Boundaries,
    whole: Vec<Range<usize>>,
) -> Vec<Range<usize>> {
    let mut spans = Vec::with_capacity(text.len() / 4);
    let mut done = 0;
    for kept in whole.into_iter().map(Some).chain([None]) {
        for word in words(&text[done..kept.as_ref().map_or(text.len(), |it| it.start)]) {
            // Most words need none of Unicode's rules, which are slow.
            if boundaries == Boundaries::Whitespace
                || word.bytes().all(|b| b.is_ascii_alphanumeric())
            {
                spans.push(range_in(text, word));
            } else if let [rest @ .., b'.' | b',' | b':' | b';' | b'?' | b'!'] = word.as_bytes()
                && !rest.is_empty()
                && rest.iter().all(u8::is_ascii_alphanumeric)
            {
                let Range { start, end } = range_in(text, word);
                spans.extend([start..end - 1, end - 1..end]);
            } else if word.contains(|c: char| is_invisible(c) || c.is_whitespace()) {
                for run in word.split(char::is_whitespace) {
                    split_visible(run, range_in(text, run).start, &mut spans);
                }
            } else {
                let parts = word.split_word_bounds().filter(|part| !part.trim().is_empty());
                spans.extend(parts.map(|part| range_in(text, part)));
            }
        }
        done = kept.as_ref().map_or(done, |it| it.end);
        spans.extend(kept);
    }
    spans
}

/// Splits what shows. An invisible character belongs to a word only if it lies inside it.
fn split_visible(run: &str, start: usize, spans: &mut Vec<Range<usize>>) {
    // These two shape the emoji or the letter before them.
    let shapes = |c| matches!(c, '\u{200d}' | '\u{fe00}'..='\u{fe0f}');
    let visible = run.char_indices().filter(|&(_, c)| !is_invisible(c) || shapes(c));
    let shown: String = visible.clone().map(|(_, c)| c).collect();
    let places: Vec<_> =
        visible.flat_map(|(at, c)| start + at..start + at + c.len_utf8()).collect();
    for (at, part) in shown.split_word_bound_indices().filter(|it| !it.1.chars().all(is_invisible))
    {
        spans.push(places[at]..places[at + part.len() - 1] + 1);
    }
}
