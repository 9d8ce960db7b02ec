//! Finds the boundaries of the words that get features and confidences, as `--tokenize` says.
//!
//! This is the one splitter that users choose. Each of the others says why it must differ:
//! `analysis/words.rs` for the checks, `checks/terms.rs` for glossaries, `stems.rs` for a memory, and
//! `quality/symbols.rs` for BLEU and chrF.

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

/// Whether it is only digits and Latin or Cyrillic letters, between which no rule makes a boundary.
#[inline]
fn is_one_word(run: &str) -> bool {
    let joins = |c| match c {
        '×' | '÷' => false,
        'À'..='ɏ' | 'Ѐ'..='ҁ' => true,
        _ => c.is_ascii_alphanumeric(),
    };
    !run.is_empty() && run.chars().all(joins)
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
            if boundaries == Boundaries::Whitespace || is_one_word(word) {
                spans.push(range_in(text, word));
            } else if word.strip_suffix(['.', ',', ':', ';', '?', '!']).is_some_and(is_one_word) {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn the_short_cuts_equal_unicodes_rules(text in "([a-z0-9]{0,3}[À-ɏЀ-ҁ×÷]{0,3}[.,:;?!' ]{0,2} ?){0,12}") {
            let found = spans(&text, Boundaries::Unicode, Vec::new());
            let found: Vec<_> = found.into_iter().map(|span| &text[span]).collect();
            let parts = words(&text).flat_map(|run| run.split_word_bounds());
            prop_assert_eq!(found, parts.collect::<Vec<_>>());
        }
    }
}
