//! The translation loops.

use std::ops::Range;

use super::check::{Check, Needs};
use super::issue::{Found, quoted, stretch};
use super::segment::Segment;
use crate::analysis::Text;
use crate::text::range_in;
use crate::text::script::letter_count;

pub(super) const CHECK: Check = Check {
    kind: "repetition",
    finds: "Words that come again and again, where the source's do not",
    example: ["The museum stays closed today.", "Das Museum bleibt zu zu zu zu."],
    needs: Needs::Nothing,
    find_broken: |pair| unmeant_loop(pair.own, &[pair.source()?]),
    find,
};

/// In words. A decoder may repeat a whole long sentence, and the search takes time for each length.
const LONGEST_UNIT: usize = 60;
/// A word may be doubled for emphasis or by grammar, as in `very very`.
const LEAST_TIMES: usize = 3;
/// A script with no spaces may well have one letter three times.
const LEAST_TIMES_OF_A_LETTER: usize = 6;
/// Twice is enough for a phrase of this many words and letters, which nobody doubles for emphasis.
const LEAST_PHRASE_WORDS: usize = 3;
const LEAST_PHRASE_LETTERS: f32 = 14.0;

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
            let is_one_letter = || unit == 1 && words[range.start].chars().count() == 1;
            let is_phrase = || unit >= LEAST_PHRASE_WORDS && length() >= LEAST_PHRASE_LETTERS;
            let loops = if times >= LEAST_TIMES {
                !is_one_letter() || times >= LEAST_TIMES_OF_A_LETTER
            } else {
                times > 1 && is_phrase()
            };
            if loops && best.as_ref().is_none_or(|it| range.len() > it.0.len()) {
                best = Some((range, unit));
            }
        }
    }
    best
}

/// The letters that all forms of most words begin with.
fn stem(word: &str) -> &str {
    const LETTERS: usize = 3;
    &word[..word.char_indices().nth(LETTERS).map_or(word.len(), |(at, _)| at)]
}

/// The longest loop, unless half of the `counterparts` repeat about as much.
fn unmeant_loop(own: &Text, counterparts: &[&Text]) -> Option<Found> {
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
    let as_much = |counterpart: &&&Text| {
        let repeats = |words: &[&str]| {
            longest_loop(words).is_some_and(|(range, unit)| times(range, unit) + 1 >= count)
        };
        repeats(&counterpart.words)
            || is_list && repeats(&Vec::from_iter(counterpart.words.iter().map(|it| stem(it))))
    };
    let is_meant = !counterparts.is_empty()
        && 2 * counterparts.iter().filter(as_much).count() >= counterparts.len();
    let message =
        format!("{} comes {count} times in a row", quoted(stretch(own.text, &words[..unit])));
    (!is_meant && between(0) == between(1))
        .then(|| Found::new(message).at(own.text, stretch(own.text, words)))
}

/// With a source, the `find_broken` has said all.
fn find(segment: &Segment) -> Vec<Found> {
    segment
        .source
        .is_none()
        .then(|| unmeant_loop(segment.own, &segment.others))
        .flatten()
        .into_iter()
        .collect()
}
