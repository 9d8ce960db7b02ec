//! The usual `id ||| text ||| features ||| total` line, read in one pass of vector instructions.
//!
//! Any other line is left to [`super::bar_line::parse`], which gives the same for these.

use super::bar_line::Line;
use crate::simd::{Vector, window};
use crate::text::trim;

/// Where a line ends, and where its first runs of bars start.
pub(super) struct Marks {
    pub end: usize,
    runs: [usize; 4],
    count: usize,
}

/// The digits and the power of ten are both exact, so their quotient is rounded as `parse` does.
#[inline(always)]
fn short_decimal(text: &str) -> Option<f64> {
    const TENS: [f64; 12] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11];
    let digits = text.strip_prefix('-').filter(|it| (2..=TENS.len()).contains(&it.len()))?;
    let (mut whole, mut points, mut decimals) = (0i64, 0, 0);
    for byte in digits.bytes() {
        let is_point = byte == b'.';
        whole = if is_point { whole } else { whole * 10 + i64::from(byte.wrapping_sub(b'0')) };
        (decimals, points) = (
            decimals + points,
            points + usize::from(is_point) + 2 * usize::from(!is_point && !byte.is_ascii_digit()),
        );
    }
    (points < 2).then(|| -(whole as f64) / TENS[decimals])
}

impl Marks {
    /// Of the line that begins at `start`. Positions count from there.
    #[inline(always)]
    pub fn find<V: Vector>(text: &[u8], start: usize) -> Self {
        let mut marks = Self { end: text.len() - start, runs: [0; _], count: 0 };
        let (mut spare, mut after_bar) = (None, 0);
        let mut at = 0;
        while at < marks.end {
            let bytes = window(text, start + at, 0, &mut spare);
            let (bars, ends) =
                (V::bytes_equal(bytes, &[b'|'; 64]), V::bytes_equal(bytes, &[b'\n'; 64]));
            let mut runs = bars & !(bars << 1 | after_bar) & ends.wrapping_sub(1) & !ends;
            while runs != 0 && marks.count < marks.runs.len() {
                marks.runs[marks.count] = at + runs.trailing_zeros() as usize;
                (marks.count, runs) = (marks.count + 1, runs & (runs - 1));
            }
            if ends != 0 {
                marks.end = at + ends.trailing_zeros() as usize;
                break;
            }
            (at, after_bar) = (at + 64, bars >> 63);
        }
        marks
    }

    #[inline(always)]
    pub fn read<'a>(&self, line: &'a str) -> Option<Line<'a>> {
        let bytes = line.as_bytes();
        let separates = |&at: &usize| {
            bytes.get(at.wrapping_sub(1)..).and_then(<[u8]>::first_chunk) == Some(b" ||| ")
        };
        if self.count < 3 || !self.runs[..self.count].iter().all(separates) {
            return None;
        }
        let [first, second, third, fourth] = self.runs;
        let total = &line[third + 3..if self.count > 3 { fourth } else { line.len() }];
        let total = trim(total);
        let total =
            short_decimal(total).or_else(|| total.parse().ok().filter(|it: &f64| !it.is_nan()))?;

        let digits = &bytes[..first - 1];
        // A longer id might overflow.
        if !(1..=18).contains(&digits.len()) {
            return None;
        }
        let mut id = 0;
        for digit in digits {
            id = id * 10 + u64::from(char::from(*digit).to_digit(10)?);
        }
        let (text, fields) = (trim(&line[first + 3..second]), &line[second + 3..]);
        Some(Line { id, text, fields, total: Some(total) })
    }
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
            let marks = Marks::find::<V>(self.0.as_bytes(), 0);
            (marks.end, marks.read(&self.0[..marks.end]))
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, ..naive::seeded() })]

        #[test]
        fn agrees_with_the_general_parser(
            text in "[0-9]{1,3}(( \\|\\|\\| ){1,2}(-[0-9.]{1,13}|-0e?1|nan|7\r|[aé =]{0,70}|[a| \n]{0,5})){2,5}(\n1 \\|)?"
        ) {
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

    #[test]
    fn takes_a_line_of_moses() {
        let (_, read) = Isa::PORTABLE.run(Read("12 ||| a b ||| LM0= -3 ||| -1.5 ||| 0-0\r\n"));
        let fields = " LM0= -3 ||| -1.5 ||| 0-0\r";
        assert_eq!(read, Some(Line { id: 12, text: "a b", fields, total: Some(-1.5) }));
    }
}
