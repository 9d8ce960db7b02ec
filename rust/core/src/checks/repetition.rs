//! The translation loops.

use std::ops::Range;

use super::check::{Check, Needs};
use super::issue::{Found, quoted, stretch};
use super::segment::Segment;
use crate::reading::Text;
use crate::text::range_in;
use crate::text::script::letter_count;

pub(super) const CHECK: Check = Check {
    kind: "repetition",
    finds: "Words that come again and again, where the source's do not",
    example: ["The museum stays closed today.", "Das Museum bleibt zu zu zu zu."],
    needs: Needs::Nothing,
    breakage: |pair| unmeant_loop(pair.own, &[pair.source()?]),
    find,
};

const LONGEST_UNIT: usize = 60;

/// The words of the longest loop, and how many of them repeat.
fn longest_loop(words: &[&str]) -> Option<(Range<usize>, usize)> {
    let mut best: Option<(Range<usize>, usize)> = None;
    // Words whose lengths or first letters differ are told apart without a look at the rest.
    let sketch = |it: &&str| (it.len() as u16) << 8 | u16::from(it.as_bytes()[0] | 0x20);
    let sketches: Vec<_> = words.iter().map(sketch).collect();
    for unit in 1..=LONGEST_UNIT.min(words.len() / 2) {
        let alike = sketches.iter().zip(&sketches[unit..]).map(|(a, b)| u32::from(a == b));
        if (alike.sum::<u32>() as usize) < unit.max(2) {
            continue;
        }
        let mut run = 0;
        for at in unit..=words.len() {
            if words.get(at).is_some_and(|it| it.eq_ignore_ascii_case(words[at - unit])) {
                run += 1;
                continue;
            }
            let (range, times) = (at - run - unit..at, 1 + std::mem::take(&mut run) / unit);
            let length =
                || words[range.start..][..unit].iter().map(|it| letter_count(it)).sum::<f32>();
            // A script with no spaces may well have one letter three times.
            let loops = times >= 3
                && (unit > 1 || words[range.start].chars().count() > 1 || times >= 6)
                || times == 2 && unit >= 3 && length() >= 14.0;
            if loops && best.as_ref().is_none_or(|it| range.len() > it.0.len()) {
                best = Some((range, unit));
            }
        }
    }
    best
}

/// The letters that all forms of most words begin with.
fn stem(word: &str) -> &str {
    &word[..word.char_indices().nth(3).map_or(word.len(), |(at, _)| at)]
}

/// The longest loop, unless half of the `models` repeat about as much.
fn unmeant_loop(own: &Text, models: &[&Text]) -> Option<Found> {
    let (range, unit) = longest_loop(&own.words)?;
    let (words, times) = (&own.words[range], |range: Range<usize>, unit| range.len() / unit);
    let count = words.len() / unit;
    // Numbers and signs are no words here, so a list or `--port=PORT port` may look like a loop.
    let between = |turn: usize| {
        let start = range_in(own.text, words[turn * unit]).start;
        let end = words
            .get((turn + 1) * unit)
            .map_or(own.text.len(), |next| range_in(own.text, next).start);
        own.text[start..end]
            .matches(|c: char| c.is_numeric() || "=-".contains(c))
            .collect::<String>()
    };
    // A list of one word's forms, such as `gram,grams,gramme`, may have one translation for all.
    let is_list =
        unit == 1 && stretch(own.text, words).matches([',', ';', '|']).count() + 1 >= count;
    let as_much = |model: &&&Text| {
        let repeats = |words: &[&str]| {
            longest_loop(words).is_some_and(|(range, unit)| times(range, unit) + 1 >= count)
        };
        repeats(&model.words)
            || is_list && repeats(&Vec::from_iter(model.words.iter().map(|it| stem(it))))
    };
    let is_meant = !models.is_empty() && 2 * models.iter().filter(as_much).count() >= models.len();
    let message =
        format!("{} comes {count} times in a row", quoted(stretch(own.text, &words[..unit])));
    (!is_meant && between(0) == between(1))
        .then(|| Found::new(message).at(own.text, stretch(own.text, words)))
}

/// With a source, the `breakage` has said all.
fn find(segment: &Segment) -> Vec<Found> {
    segment
        .source
        .is_none()
        .then(|| unmeant_loop(segment.own, &segment.others))
        .flatten()
        .into_iter()
        .collect()
}
