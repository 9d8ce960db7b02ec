//! The usual `id ||| text ||| features ||| total` line, read in one pass of vector instructions.
//!
//! Any other line, and the last of a text, is left to [`super::bar_line::parse`], which gives the same for these.

use memchr::memchr;

use super::bar_line::Line;
use crate::simd::{AHEAD, Vector};
use crate::text::{range_in, trim};

/// A longer id might overflow.
const MOST_DIGITS: usize = 18;

/// Reads a negative number of up to seven digits and a point, which ends `line` and is `length`
/// bytes long. It takes them as one integer, since a loop over them would be mispredicted.
///
/// The digits and the power of ten are both exact, so their quotient is rounded as `parse` does.
#[inline(always)]
fn short_decimal(line: &[u8], length: usize) -> Option<f64> {
    const TENS: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    const ONES: u64 = u64::MAX / 0xff;
    if !(3..=9).contains(&length) || line[line.len() - length] != b'-' {
        return None;
    }
    // Each digit becomes its value, and the bytes before the first become zeros.
    let own = u64::MAX << (8 * (9 - length));
    let bytes = (u64::from_le_bytes(*line.last_chunk()?) ^ (ONES * u64::from(b'0'))) & own;
    // The top bit of each byte that is above 9.
    let others = (bytes.wrapping_add(ONES * (0x80 - 10)) | bytes) & (ONES * 0x80);
    let point = others.trailing_zeros() as usize / 8;
    if !others.is_power_of_two() || (bytes >> (8 * point)) as u8 != b'.' ^ b'0' {
        return None;
    }
    // The whole part moves up into the point's place. Then neighbours are joined, three times.
    let whole_part = (1 << (8 * point)) - 1;
    let digits = (bytes & whole_part) << 8 | bytes & (!whole_part << 8);
    let twos = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100) + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    let number = (fours as u32) * 10_000 + (fours >> 32) as u32;
    Some(-f64::from(number) / TENS[7 - point])
}

/// The first bar or line end from the byte `at` on. It finds none in the text's last 63 bytes.
#[inline(always)]
fn next_stop<V: Vector>(text: &[u8], at: usize) -> Option<usize> {
    let mut rest = text.get(at..)?;
    loop {
        V::prefetch(rest, AHEAD);
        let (bytes, after) = rest.split_first_chunk()?;
        let stops = V::bytes_equal(bytes, &[b'|'; 64]) | V::bytes_equal(bytes, &[b'\n'; 64]);
        if stops != 0 {
            return Some(text.len() - rest.len() + stops.trailing_zeros() as usize);
        }
        rest = after;
    }
}

/// Whether the byte `at` is the first bar of a separator with a space on each side.
#[inline(always)]
fn separates(text: &[u8], at: usize) -> bool {
    text.get(at - 1..at + 4).is_some_and(|bytes| bytes == b" ||| ")
}

/// Where the line ends that has the byte `at`.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// Reads the line that begins at `start`, if it is of the usual kind. Also gives where it ends.
#[inline(always)]
pub(super) fn read<V: Vector>(text: &str, start: usize) -> Option<(Line<'_>, usize)> {
    let bytes = text.as_bytes();
    let (mut id, mut digits) = (0u64, 0);
    while let digit @ 0..=9 = bytes.get(start + digits)?.wrapping_sub(b'0') {
        (id, digits) = (id.wrapping_mul(10).wrapping_add(digit.into()), digits + 1);
    }
    let first = start + digits + 1;
    if !(1..=MOST_DIGITS).contains(&digits) || !separates(bytes, first) {
        return None;
    }
    let second = next_stop::<V>(bytes, first + 3).filter(|&at| separates(bytes, at))?;
    let third = next_stop::<V>(bytes, second + 3).filter(|&at| separates(bytes, at))?;
    let fourth = next_stop::<V>(bytes, third + 3)?;
    let end = match bytes[fourth] {
        b'|' => separates(bytes, fourth).then(|| line_end(text, fourth))?,
        _ => fourth,
    };
    // SAFETY: each range rises, and lies within the text between two ASCII bytes of separators.
    let [words, fields, total] = unsafe {
        [first + 4..second, second + 3..end, third + 4..fourth].map(|it| text.get_unchecked(it))
    };
    let total = trim(total);
    let total = short_decimal(&bytes[..range_in(text, total).end], total.len())
        .or_else(|| total.parse().ok().filter(|it: &f64| !it.is_nan()))?;
    Some((Line { id, text: trim(words), fields, total: Some(total) }, end))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;
    use crate::read::bar_line;
    use crate::simd::{Isa, Kernel};

    struct Read<'a>(&'a str);

    impl<'a> Kernel for Read<'a> {
        type Output = (usize, Option<Line<'a>>);

        fn run<V: Vector>(self) -> Self::Output {
            read::<V>(self.0, 0)
                .map_or((line_end(self.0, 0), None), |(line, end)| (end, Some(line)))
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, ..naive::seeded() })]

        #[test]
        fn agrees_with_the_general_parser(
            text in "[0-9]{1,3}(( \\|\\|\\| ){1,2}(-[0-9.]{1,13}|-0e?1|nan|7\r|[aé =]{0,70}|[a| \n]{0,5})){2,5}(\n1 \\|)?",
            room in prop_oneof![0..64usize, Just(64)],
        ) {
            let text = format!("{text}\n{}", " ".repeat(room));
            let line = text.split('\n').next().unwrap();
            for isa in Isa::available() {
                let (end, read) = isa.run(Read(&text));
                prop_assert_eq!(end, line.len());
                if read.is_some() {
                    prop_assert_eq!(read, bar_line::parse(line).ok());
                }
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, ..naive::seeded() })]

        #[test]
        fn a_short_decimal_equals_the_librarys(total in "-[0-9]{0,7}[.][0-9]{0,7}|-[0-9./:eé-]{1,8}") {
            let found = short_decimal(format!("0 ||| a |||  ||| {total}").as_bytes(), total.len());
            let is_short = (3..=9).contains(&total.len()) && total.contains('.') && !total.contains('e');
            let expected = total.parse::<f64>().ok().filter(|_| is_short);
            prop_assert_eq!(found.map(f64::to_bits), expected.map(f64::to_bits));
        }
    }

    #[test]
    fn takes_a_line_of_moses() {
        let lines = "12 ||| a b ||| LM0= -3 ||| -1.5 ||| 0-0\r\n".repeat(3);
        let (_, read) = Isa::PORTABLE.run(Read(&lines));
        let fields = " LM0= -3 ||| -1.5 ||| 0-0\r";
        assert_eq!(read, Some(Line { id: 12, text: "a b", fields, total: Some(-1.5) }));
    }
}
