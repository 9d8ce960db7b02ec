//! Reads lines of fields between `|||`. The usual `id ||| text ||| features ||| total` is read with
//! vector instructions, and any other is left to [`parse`], which gives the same for these.

use memchr::memchr;

use super::moses_line::{Line, is_like_text, parse};
use crate::error::Result;
use crate::simd::{AHEAD, Kernel, Vector, prefetch, window};
use crate::text::{is_space, trim};

/// The bytes whose lines are read at once.
const STRETCH: usize = 8192;
/// One byte can be read before any place in a stretch, and a window after it.
const MARGIN: usize = 1;
const WINDOW: usize = 64;
/// A separator, a sign and a short decimal take at most this many bytes.
const SHORT_TAIL: usize = 13;

/// Reads the digits and the point that the `first` eight bytes after a minus sign start with.
/// Gives the negative number that they make, and how many they are.
///
/// It takes them as one integer, since a loop over them would be mispredicted.
/// The digits and the power of ten are both exact, so their quotient is rounded as `parse` does.
#[inline(always)]
fn short_decimal(first: u64) -> Option<(f64, usize)> {
    const DIVISORS: [f64; 8] = [-1e7, -1e6, -1e5, -1e4, -1e3, -1e2, -1e1, -1e0];
    const ONES: u64 = u64::MAX / 0xff;
    // Each digit becomes its value. `others` has the top bit of each byte that is above 9.
    let bytes = first ^ (ONES * u64::from(b'0'));
    let others = (bytes.wrapping_add(ONES * (0x80 - 10)) | bytes) & (ONES * 0x80);
    let point = others.trailing_zeros() as usize / 8 % 8;
    if point == 0 || (first >> (8 * point)) as u8 != b'.' {
        return None;
    }
    // The number ends at the next of them, and zeros take the place of what follows.
    let later = (others & others.wrapping_sub(1)) >> 7;
    let own = bytes & later.wrapping_sub(1) & !later;
    // The whole part moves up into the point's place. Then neighbours are joined, three times.
    let whole_part = (1 << (8 * point)) - 1;
    let digits = (own & whole_part) << 8 | own & (!whole_part << 8);
    let twos = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    let number = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32;
    Some((f64::from(number) / DIVISORS[point], later.trailing_zeros() as usize / 8))
}

/// Some bytes of a text, with margins. Places count from its start, and need no check of bounds.
#[derive(Clone, Copy)]
struct Stretch<'a>(&'a [u8; MARGIN + STRETCH + WINDOW]);

impl Stretch<'_> {
    /// The eight bytes that start at a place, or one byte `before` it.
    #[inline(always)]
    fn eight(self, place: usize, before: usize) -> u64 {
        let bytes = self.0[place % STRETCH + MARGIN - before..].first_chunk();
        u64::from_le_bytes(*bytes.expect("the margins have room"))
    }

    #[inline(always)]
    fn byte(self, place: usize) -> u8 {
        self.eight(place, 0) as u8
    }

    /// Whether a separator has its first bar at this place, and a space on each side.
    #[inline(always)]
    fn separates(self, place: usize) -> bool {
        self.eight(place, 1) << 24 == u64::from_le_bytes(*b"\0\0\0 ||| ")
    }
}

/// Finds a line's bars and its end, one after another.
///
/// Its windows lie where the first one puts them, wherever the stops are. So the processor can
/// search the next window before it knows the place of the last stop.
struct Stops<'a> {
    stretch: Stretch<'a>,
    /// Where the window starts, and a bit for each of its stops that has not been passed.
    place: usize,
    bits: u64,
}

impl<'a> Stops<'a> {
    #[inline(always)]
    fn from<V: Vector>(stretch: Stretch<'a>, place: usize) -> Self {
        let window = stretch.0[MARGIN + place % STRETCH..].first_chunk();
        let window = window.expect("the margin has room");
        prefetch(window, AHEAD);
        Self { stretch, place, bits: V::bytes_among(window, *b"|\n") }
    }

    /// The first that has not been passed. If the stretch has none, it is a place past its end.
    #[inline(always)]
    fn first<V: Vector>(&mut self) -> usize {
        while self.bits == 0 && self.place < STRETCH {
            *self = Self::from::<V>(self.stretch, self.place + WINDOW);
        }
        self.place + self.bits.trailing_zeros() as usize
    }

    /// Passes those before this `place`, which is not before the window.
    #[inline(always)]
    fn pass_up_to<V: Vector>(&mut self, place: usize) {
        if place < self.place + WINDOW {
            self.bits &= u64::MAX << (place - self.place);
        } else {
            *self = Self::from::<V>(self.stretch, place);
        }
    }
}

/// Gives a line's total and its end, whatever follows its `third` separator. `None` leaves the line
/// to [`parse`]. If the total starts as a `short` decimal, that is given with its end.
#[inline(always)]
fn any_tail<V: Vector>(
    text: &str,
    stretch: Stretch,
    (second, third): (usize, usize),
    short: Option<(f64, usize)>,
) -> Option<(f64, usize)> {
    let fourth = Stops::from::<V>(stretch, third + 3).first::<V>();
    let fourth = Some(fourth).filter(|&place| place < STRETCH)?;
    let mut end = fourth;
    if stretch.byte(fourth) != b'\n' {
        // More fields follow, as Moses's alignments do.
        if !stretch.separates(fourth) || is_like_text(&text[second + 3..third], false) {
            return None;
        }
        end += memchr(b'\n', &text.as_bytes()[fourth..])?;
    }
    let total = match short {
        Some((total, end)) if end + 1 == fourth && is_space(char::from(stretch.byte(end))) => total,
        _ => trim(&text[third + 4..fourth]).parse().ok().filter(|it: &f64| !it.is_nan())?,
    };
    Some((total, end))
}

/// Takes each line that is not blank, with its number.
pub(super) trait Sink<'a> {
    fn add(&mut self, number: usize, line: Line<'a>) -> Result<()>;
}

/// Gives a text's lines to a sink, up to the first that is bad or that the sink refuses.
pub(super) struct MosesLines<'a, 'sink, S> {
    text: &'a str,
    /// The byte at which the next line starts, and its number.
    start: usize,
    number: usize,
    sink: &'sink mut S,
}

impl<'a, 'sink, S: Sink<'a>> MosesLines<'a, 'sink, S> {
    pub fn new(text: &'a str, first_line: usize, sink: &'sink mut S) -> Self {
        Self { text, start: 0, number: first_line, sink }
    }

    fn has_ended(&self) -> bool {
        self.start >= self.text.len()
    }

    fn read_any(&mut self) -> Result<()> {
        let rest = &self.text[self.start..];
        let line = &rest[..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        if !line.trim_ascii().is_empty() {
            self.sink.add(self.number, parse(line).map_err(|error| error.at(self.number))?)?;
        }
        (self.start, self.number) = (self.start + line.len() + 1, self.number + 1);
        Ok(())
    }

    /// Reads lines for as long as they are usual and have the same id.
    ///
    /// The `stretch` begins at the byte `origin`.
    #[inline(always)]
    fn read_usual<V: Vector>(&mut self, stretch: Stretch, origin: usize) -> Result<()> {
        let (text, mut start) = (&self.text[origin..], self.start - origin);
        let digits =
            text.as_bytes()[start..].iter().take(9).take_while(|it| it.is_ascii_digit()).count();
        let (1..=8, Ok(id)) = (digits, text[start..start + digits].parse()) else { return Ok(()) };
        let id_at = |start: usize| stretch.eight(start, 0) << (8 * (8 - digits));
        let (id_bytes, mut number) = (id_at(start), self.number);
        loop {
            let first = start + digits + 1;
            let mut stops = Stops::from::<V>(stretch, first + 3);
            let second = stops.first::<V>();
            stops.pass_up_to::<V>(second + 3);
            let third = stops.first::<V>();
            let separates = |place| stretch.separates(place);
            if !(third + SHORT_TAIL < STRETCH
                && id_at(start) == id_bytes
                && separates(first)
                && separates(second)
                && separates(third))
            {
                break;
            }
            let short = short_decimal(stretch.eight(third + 5, 0))
                .filter(|_| stretch.byte(third + 4) == b'-')
                .map(|(total, length)| (total, third + 5 + length));
            let (total, end) = match short {
                Some((total, end)) if stretch.byte(end) == b'\n' => (total, end),
                _ => match any_tail::<V>(text, stretch, (second, third), short) {
                    Some(tail) => tail,
                    None => break,
                },
            };
            // SAFETY: each range rises, and lies within the text between two ASCII bytes of separators.
            let [words, fields] =
                unsafe { [first + 4..second, second + 3..end].map(|it| text.get_unchecked(it)) };
            self.sink.add(number, Line { id, text: trim(words), fields, total: Some(total) })?;
            (start, number) = (end + 1, number + 1);
        }
        (self.start, self.number) = (origin + start, number);
        Ok(())
    }
}

impl<'a, S: Sink<'a>> Kernel for MosesLines<'a, '_, S> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> Result<()> {
        let mut spare = None;
        while !self.has_ended() {
            let origin = self.start;
            let stretch = Stretch(window(self.text.as_bytes(), origin, MARGIN, &mut spare));
            // A line that starts later is likely to be cut in two, and is left for the next stretch.
            while self.start < origin + STRETCH / 2 && !self.has_ended() {
                let before = self.start;
                self.read_usual::<V>(stretch, origin)?;
                if self.start == before {
                    self.read_any()?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;
    use crate::simd::Isa;

    const LINE: &str = "[0-9]{1,2}[0-9+\\x00]?( \\|\\|\\| [aé =]{0,70}){2} \\|\\|\\| (-?[0-9]{0,5}[.][0-9]{1,6}|-0e?1|7)[ \r]?( \\|\\|\\| [a| ]{0,4}){0,2}\n{1,2}";
    const ODD_LINE: &str = "[0-9]{1,12}(( \\|\\|\\| ){1,2}(-[0-9.]{1,13}|-0e?1|nan|7\r|[aé =]{0,70}|[a| \n]{0,5})){2,5}";

    /// The lines before the first bad one, and the message for that.
    type Read<'a> = (Vec<(usize, Line<'a>)>, Option<String>);

    impl<'a> Sink<'a> for Vec<(usize, Line<'a>)> {
        fn add(&mut self, number: usize, line: Line<'a>) -> Result<()> {
            self.push((number, line));
            Ok(())
        }
    }

    fn read_all(text: &str, isa: Isa) -> Read<'_> {
        let mut read = Vec::new();
        let outcome = isa.run(MosesLines::new(text, 1, &mut read));
        (read, outcome.err().map(|error| error.to_string()))
    }

    fn parse_each(text: &str) -> Read<'_> {
        let (mut read, mut outcome) = (Vec::new(), Ok(()));
        let mut lines = MosesLines::new(text, 1, &mut read);
        while !lines.has_ended() && outcome.is_ok() {
            outcome = lines.read_any();
        }
        (read, outcome.err().map(|error| error.to_string()))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, ..naive::seeded() })]

        #[test]
        fn agrees_with_the_general_parser(
            lines in prop::collection::vec(LINE, 0..4),
            times in prop_oneof![Just(1), 1..120usize],
            last in ODD_LINE,
            end in "\n?",
        ) {
            let text = [lines.concat().repeat(times), last, end].concat();
            for isa in Isa::available() {
                prop_assert_eq!(read_all(&text, isa), parse_each(&text));
            }
        }

        #[test]
        fn a_short_decimal_equals_the_librarys(
            text in "[0-9]{0,8}[.]([0-9]{0,7}|[0-9]{0,3}[\n ./:eé-][0-9é]{0,6})|[0-9./:eé-]{1,8}",
        ) {
            let first = *format!("{text:8}").as_bytes().first_chunk().unwrap();
            let found = short_decimal(u64::from_le_bytes(first));
            let digits = |from: usize| first[from..].iter().take_while(|it| it.is_ascii_digit()).count();
            let point = Some(digits(0)).filter(|&at| at > 0 && first.get(at) == Some(&b'.'));
            let length = point.map(|at| at + 1 + digits(at + 1));
            let expected = length.map(|length| (format!("-{}", &text[..length]), length));
            prop_assert_eq!(
                found.map(|(total, length)| (total.to_bits(), length)),
                expected.map(|(total, length)| (total.parse::<f64>().unwrap().to_bits(), length))
            );
        }
    }

    #[test]
    fn a_stretch_may_be_all_stops_or_have_none() {
        for text in ["|a".repeat(STRETCH), "a".repeat(3 * STRETCH)] {
            let lines = format!("0 ||| {text} ||| f ||| -1.5\n").repeat(3);
            assert_eq!(read_all(&lines, Isa::PORTABLE), parse_each(&lines));
        }
    }

    #[test]
    fn takes_lines_of_moses_the_quick_way() {
        let text = "12 ||| a b ||| LM0= -3 ||| -1.5 ||| 0-0\r\n12 ||| c |||  ||| -2\n";
        let (mut read, mut spare) = (Vec::new(), None);
        let mut lines = MosesLines::new(text, 1, &mut read);
        let stretch = Stretch(window(text.as_bytes(), 0, MARGIN, &mut spare));
        lines.read_usual::<crate::simd::Portable<4>>(stretch, 0).unwrap();
        assert!(lines.has_ended());
        let fields = " LM0= -3 ||| -1.5 ||| 0-0\r";
        assert_eq!(read[0], (1, Line { id: 12, text: "a b", fields, total: Some(-1.5) }));
    }
}
