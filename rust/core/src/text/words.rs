//! Words between ASCII white space.

use std::ops::Range;

/// ASCII white space, with the vertical tab that `char::is_ascii_whitespace` leaves out.
pub(super) const SPACES: [u8; 6] = *b" \t\n\x0b\x0c\r";

/// Whether it is one of the `SPACES`.
#[inline(always)]
pub fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

#[inline(always)]
pub fn trim(text: &str) -> &str {
    let mut bytes = text.as_bytes();
    while let [first, rest @ ..] = bytes
        && is_space(char::from(*first))
    {
        bytes = rest;
    }
    while let [rest @ .., last] = bytes
        && is_space(char::from(*last))
    {
        bytes = rest;
    }
    // SAFETY: UTF-8 that is cut at ASCII bytes is still UTF-8.
    unsafe { str::from_utf8_unchecked(bytes) }
}

/// Which bytes are spaces is hard to predict, so this has no branch on them, as `retain` has.
pub(crate) fn drop_spaces(bytes: &mut Vec<u8>) -> &[u8] {
    let (mut kept, all) = (0, bytes.as_mut_slice());
    for at in 0..all.len() {
        let byte = all[at];
        all[kept] = byte;
        kept += usize::from(!is_space(byte.into()));
    }
    bytes.truncate(kept);
    bytes
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let words = text.as_bytes().split(|&byte| is_space(char::from(byte)));
    // SAFETY: UTF-8 that is cut at ASCII bytes is still UTF-8.
    words.filter(|word| !word.is_empty()).map(|word| unsafe { str::from_utf8_unchecked(word) })
}

/// Where `part`, which is a slice of `whole`, lies in it.
#[inline(always)]
pub(crate) fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

/// Where a `row` lies among some that are end to end, each of which stops at one of the `ends`.
#[inline(always)]
pub fn range_of(row: usize, ends: &[usize]) -> Range<usize> {
    row.checked_sub(1).map_or(0, |before| ends[before])..ends[row]
}

/// The number of different sketches.
pub(crate) const SKETCHES: usize = 256;

/// A number from a word's length and its two ends. It tells most words apart without reading them.
#[inline]
pub(crate) fn sketch(word: &str) -> usize {
    let (first, last) = word.bytes().next().zip(word.bytes().next_back()).unwrap_or_default();
    (usize::from(first) * 31 + usize::from(last) * 7 + word.len() * 53) % SKETCHES
}
