//! All that must be known of every byte of a text file, in one pass.

use std::ops::Range;

use super::block::count_lines;
use crate::simd::{AHEAD, Kernel, Vector, one_turn_at_a_time, prefetch};

/// The bytes that are looked at side by side.
const WIDTH: usize = 64;
/// Each column of those is counted in a byte, so only this many can be taken at once.
const STRETCH: usize = u8::MAX as usize * WIDTH;

/// Looks at the `bytes` from the `start` on.
pub(super) struct Survey<'a> {
    pub bytes: &'a [u8],
    pub start: usize,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Found {
    pub line_ends: usize,
    pub has_nul: bool,
    pub greatest: u8,
    /// All that lies outside these parts is ASCII. No two touch, so none cuts a character in two.
    pub beyond_ascii: Vec<Range<usize>>,
}

impl Kernel for Survey<'_> {
    type Output = Found;

    #[inline(always)]
    fn run<V: Vector>(self) -> Found {
        let (mut found, mut start) = (Found::default(), self.start);
        for stretch in self.bytes[start..].chunks(STRETCH) {
            let (line_ends, least, greatest) = count_and_extremes(stretch);
            found.line_ends += line_ends;
            found.has_nul |= least == 0;
            found.greatest = found.greatest.max(greatest);
            let end = start + stretch.len();
            if !greatest.is_ascii() {
                let joined = found.beyond_ascii.pop_if(|last| last.end == start);
                found.beyond_ascii.push(joined.map_or(start, |last| last.start)..end);
            }
            start = end;
        }
        found
    }
}

/// The number of line ends in a `stretch`, and its least and greatest bytes.
#[inline(always)]
fn count_and_extremes(stretch: &[u8]) -> (usize, u8, u8) {
    let (rows, rest) = stretch.as_chunks::<WIDTH>();
    let (mut ends, mut least, mut greatest) = ([0u8; WIDTH], [u8::MAX; WIDTH], [0; WIDTH]);
    for row in rows {
        one_turn_at_a_time();
        prefetch(row, 2 * AHEAD);
        for at in 0..WIDTH {
            ends[at] = ends[at].wrapping_add(u8::from(row[at] == b'\n'));
            least[at] = least[at].min(row[at]);
            greatest[at] = greatest[at].max(row[at]);
        }
    }
    // An iterator would borrow the columns, and the loop above would then keep them in memory.
    let (mut line_ends, mut lowest, mut highest) = (count_lines(rest), u8::MAX, 0);
    for at in 0..WIDTH {
        line_ends += usize::from(ends[at]);
        (lowest, highest) = (lowest.min(least[at]), highest.max(greatest[at]));
    }
    for &byte in rest {
        (lowest, highest) = (lowest.min(byte), highest.max(byte));
    }
    (line_ends, lowest, highest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;
    use crate::simd::Isa;

    fn look_at_each_byte(bytes: &[u8], start: usize) -> Found {
        let mut found = Found::default();
        for (at, &byte) in bytes.iter().enumerate().skip(start) {
            found.line_ends += usize::from(byte == b'\n');
            found.has_nul |= byte == 0;
            found.greatest = found.greatest.max(byte);
            let first = at - (at - start) % STRETCH;
            let end = bytes.len().min(first + STRETCH);
            match found.beyond_ascii.last_mut() {
                _ if byte.is_ascii() => {}
                Some(last) if last.end >= first => last.end = end,
                _ => found.beyond_ascii.push(first..end),
            }
        }
        found
    }

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn equals_a_look_at_each_byte(
            parts in prop::collection::vec(("[a-z]{0,70}\n?", 0..600usize, "[\0\u{7f}\u{80}é\u{feff}]?"), 0..5),
            start in 0..100usize,
        ) {
            let text: String = parts.iter().map(|(line, times, odd)| line.repeat(*times) + odd).collect();
            let (bytes, start) = (text.as_bytes(), start.min(text.len()));
            let expected = look_at_each_byte(bytes, start);
            for isa in Isa::available() {
                prop_assert_eq!(&isa.run(Survey { bytes, start }), &expected);
            }
        }
    }

    #[test]
    fn a_stretch_may_be_all_line_ends() {
        let bytes = &[b'\n'; 2 * STRETCH + 1];
        for isa in Isa::available() {
            assert_eq!(isa.run(Survey { bytes, start: 0 }).line_ends, bytes.len());
        }
    }
}
