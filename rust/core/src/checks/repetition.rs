//! The translation loops.

use std::ops::Range;

use super::issue::{Found, quoted};
use super::segment::Segment;
use crate::text::script::letter_count;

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
            let loops = times >= 3 || times == 2 && unit >= 3 && length() >= 14.0;
            if loops && best.as_ref().is_none_or(|it| range.len() > it.0.len()) {
                best = Some((range, unit));
            }
        }
    }
    best
}

pub(super) fn check(it: &Segment) -> Option<Found> {
    let (range, unit) = longest_loop(&it.own.words)?;
    let times = range.len() / unit;
    // Numbers are no words here, so a list of them may look like a loop.
    let place = it.place(it.own.words[range.start], it.own.words[range.end - 1]);
    let digits = |at: usize| {
        let between = it.place(
            it.own.words[range.start + at * unit],
            it.own.words[range.start + (at + 1) * unit - 1],
        );
        let gap = it
            .own
            .words
            .get(range.start + (at + 1) * unit)
            .map_or(between.end, |next| it.place(next, next).start);
        it.text[between.start..gap].matches(char::is_numeric).collect::<String>()
    };
    let as_much = |words: &[&str]| {
        longest_loop(words).is_some_and(|(theirs, unit)| theirs.len() / unit + 1 >= times)
    };
    let is_meant = as_much(&it.original.words)
        || it.share(|other| as_much(&other.words)).is_some_and(|it| it >= 0.5);
    let first = &it.text[it.place(it.own.words[range.start], it.own.words[range.start + unit - 1])];
    (!is_meant && digits(0) == digits(1))
        .then(|| Found(format!("{} comes {times} times in a row", quoted(first)), Some(place)))
}
