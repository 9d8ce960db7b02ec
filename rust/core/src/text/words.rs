//! Words between ASCII white space.

use std::ops::Range;

use crate::simd::{Vector, window};

/// ASCII white space, with the vertical tab that `char::is_ascii_whitespace` leaves out.
#[inline(always)]
pub fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

#[inline(always)]
pub fn trim(text: &str) -> &str {
    let blank = |byte: &u8| is_space(char::from(*byte));
    let text = &text[text.bytes().take_while(blank).count()..];
    &text[..text.len() - text.bytes().rev().take_while(blank).count()]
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

/// Adds the `words` of a range of `buffer`, which it finds 64 bytes at a time.
#[inline(always)]
pub(crate) fn push_words<'a, V: Vector>(
    buffer: &'a str,
    text: Range<usize>,
    to: &mut Vec<&'a str>,
) {
    let (mut start, mut at, mut spare) = (text.start, text.start, None);
    while at <= text.end {
        let bytes = window(buffer.as_bytes(), at, 0, &mut spare);
        let text_end = 1u64.unbounded_shl((text.end - at).min(64) as u32);
        let spaces = V::bytes_between(bytes, b' ', b' ') | V::bytes_between(bytes, b'\t', b'\r');
        let mut ends = spaces & text_end.wrapping_sub(1) | text_end;
        while ends != 0 {
            let end = at + ends.trailing_zeros() as usize;
            if end > start {
                to.push(&buffer[start..end]);
            }
            (start, ends) = (end + 1, ends & (ends - 1));
        }
        at += 64;
    }
}
