//! The words that the checks read. Unlike the tokenizer's, they have no digits and no punctuation.
//!
//! Numbers and variables are read apart, and a check's result must not depend on `--tokenize`.

use crate::text::script::{is_invisible, is_letter, is_unspaced};

/// Runs of letters, whatever the text options say. In a script with no spaces, each letter.
pub fn words_of<'a>(prose: &[&'a str]) -> Vec<&'a str> {
    let mut words = Vec::with_capacity(prose.iter().map(|part| part.len() / 4).sum());
    for part in prose {
        let mut push = |run: &'a str, is_ascii: bool| match is_ascii {
            true => words.push(run),
            false => run.split(parts_words).for_each(|run| push_words(run, &mut words)),
        };
        for_each_run(part, &mut push);
    }
    words
}

#[inline]
fn parts_words(c: char) -> bool {
    match c {
        '\0'..='\x7f' => !c.is_ascii_alphabetic(),
        '\u{300}'..'\u{370}' | '\u{400}'..'\u{482}' | '\u{4e00}'..='\u{9fff}' => false,
        // The viramas of Indic scripts are no letters to Unicode.
        '\u{900}'..'\u{e00}' => c.is_numeric() || "।॥".contains(c),
        _ => !(is_letter(c) || is_invisible(c)),
    }
}

/// Calls `each` with every run of ASCII letters and other scripts' characters, and whether it has
/// only the first. A loop over bytes would be mispredicted at every word, so they become bits.
#[inline]
fn for_each_run<'a>(text: &'a str, each: &mut impl FnMut(&'a str, bool)) {
    const ONES: u64 = u64::MAX / 0xff;
    /// The product moves the low bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (mut start, is_ascii) = (None, text.is_ascii());
    let mut end_run = |run: &'a str| each(run, is_ascii || run.is_ascii());
    for (first, window) in (0..).step_by(64).zip(text.as_bytes().chunks(64)) {
        let mut padded = [0; 64];
        padded[..window.len()].copy_from_slice(window);
        let inside = padded.as_chunks::<8>().0.iter().rev().fold(0, |bits: u64, eight| {
            let bytes = u64::from_le_bytes(*eight);
            let from = |least: u8| {
                (bytes & (ONES * 0x7f) | (ONES * 0x20)) + ONES * u64::from(0x80 - least)
            };
            let flags = (from(b'a') & !from(b'z' + 1) | bytes) >> 7 & ONES;
            bits << 8 | flags.wrapping_mul(GATHER) >> 56
        });
        let mut edges = inside ^ (inside << 1 | u64::from(start.is_some()));
        while edges != 0 {
            let at = first + edges.trailing_zeros() as usize;
            edges &= edges - 1;
            match start.take() {
                Some(start) => end_run(&text[start..at]),
                None => start = Some(at),
            }
        }
    }
    start.into_iter().for_each(|start| end_run(&text[start..]));
}

/// Adds a `run` of letters, whole unless its script has no spaces.
fn push_words<'a>(mut run: &'a str, words: &mut Vec<&'a str>) {
    while let Some(first) = run.chars().next() {
        let length = if is_unspaced(first) {
            first.len_utf8()
        } else if run.bytes().all(|byte| byte < 0xe0) {
            run.len()
        } else {
            run.find(is_unspaced).unwrap_or(run.len())
        };
        words.extend(Some(&run[..length]).filter(|word| !word.chars().all(is_invisible)));
        run = &run[length..];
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
        fn equal_a_split_at_each_character(text in "([a-zA-Z]{0,12}[\0-\x7f]?[ü\u{301}\u{ad}“中 ]{0,2}){0,24}") {
            let mut expected = Vec::new();
            text.split(parts_words).for_each(|run| push_words(run, &mut expected));
            prop_assert_eq!(words_of(&[&text]), expected);
        }
    }
}
