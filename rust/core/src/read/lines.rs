//! The one line reader, for lists and for every other text file.

use memchr::{memmem, memrchr};

use super::block::{Block, count_lines};
use super::encoding::Transcoder;
use crate::error::Result;
use crate::limits::Limit;
use crate::lists::{Settings, buffer_pool};
use crate::simd::{AHEAD, Isa, Kernel, Vector, one_turn_at_a_time, prefetch};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// A job that rejects a line for its length still has to pass it on, so it reads this much of one.
const LONGEST_REJECTED: usize = 256 << 20;

/// What has been read of a stream and not yet taken.
pub struct Lines {
    pending: Vec<u8>,
    /// The capacity that `pending` gets back before the next read, on the thread that reads.
    room: usize,
    transcoder: Transcoder,
    /// How much of `pending` is whole lines, and how many line ends that holds.
    whole: usize,
    count: usize,
    /// The number of the first line in `pending`.
    line: usize,
    has_nul: bool,
    ended: bool,
    is_cut_short: bool,
    limit: Limit,
    /// A longer line ends the stream.
    longest: usize,
    isa: Isa,
}

impl Lines {
    pub fn new(settings: &Settings) -> Self {
        let (limit, isa) = (settings.limits.line_bytes, settings.isa);
        let (pending, transcoder) = Default::default();
        Self {
            pending,
            room: 0,
            transcoder,
            whole: 0,
            count: 0,
            line: 1,
            has_nul: false,
            ended: false,
            is_cut_short: false,
            limit,
            longest: limit.most.max(if settings.reading.rejects { LONGEST_REJECTED } else { 0 }),
            isa,
        }
    }

    /// Lets `read` append the stream's next bytes. None at all end the stream.
    pub fn fill<T>(&mut self, read: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let before = self.pending.len();
        if self.pending.capacity() < self.room {
            let rest = std::mem::replace(&mut self.pending, buffer_pool::take(self.room));
            self.pending.extend_from_slice(&rest);
        }
        let outcome = read(&mut self.pending);
        let is_last = self.pending.len() == before;
        self.transcoder.apply(&mut self.pending, before, is_last);
        // The first byte may have been half of a mark, which is gone now.
        let before = if before == 1 { self.whole } else { before };
        let last_end = memrchr(b'\n', &self.pending[before..]);
        let mut whole = last_end.map_or(self.whole, |at| before + at + 1);
        // A line over the limit is not read to its end. It is refused in its turn.
        self.is_cut_short = self.pending.len() - whole > self.longest;
        if is_last || self.is_cut_short {
            (self.ended, whole) = (true, self.pending.len());
        }
        let found = self.isa.run(Survey(&self.pending[self.whole..whole]));
        let new = &self.pending[self.whole..whole];
        if found.may_have_mark && memmem::find(new, BYTE_ORDER_MARK).is_some() {
            // Files that were joined end to end have a mark at the start of each.
            let lines = new.split_inclusive(|&byte| byte == b'\n');
            let bare = lines.map(|line| line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line));
            let bare = bare.collect::<Vec<_>>().concat();
            let end = std::mem::replace(&mut whole, self.whole + bare.len());
            self.pending.splice(self.whole..end, bare);
        }
        self.whole = whole;
        self.count += found.line_ends;
        self.has_nul |= found.has_nul;
        outcome
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// The whole lines, unchecked.
    pub fn whole(&self) -> &[u8] {
        &self.pending[..self.whole]
    }

    /// The number of line ends among those.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of the first line that has not been taken.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The lines before the byte `end`, which stay where they are.
    pub fn peek(&self, end: usize) -> Block {
        self.block(self.pending[..end].to_vec())
    }

    /// Removes the lines before the byte `end`.
    pub fn take(&mut self, end: usize) -> Block {
        if end == 0 {
            return self.peek(0);
        }
        self.room = self.room.max(self.pending.capacity());
        let rest = self.pending[end..].to_vec();
        let mut taken = std::mem::replace(&mut self.pending, rest);
        taken.truncate(end);
        let block = self.block(taken);
        self.whole -= end;
        let left = count_lines(self.whole());
        self.line += std::mem::replace(&mut self.count, left) - left;
        block
    }

    fn block(&self, bytes: Vec<u8>) -> Block {
        let Self { line: first_line, has_nul: may_have_nul, limit, is_cut_short, .. } = *self;
        Block { bytes, first_line, may_have_nul, limit, is_cut_short }
    }
}

/// Each line with its number, and without its LF or CRLF.
pub fn numbered(text: &str, first_line: usize) -> impl Iterator<Item = (usize, &str)> {
    (first_line..).zip(text.split_terminator('\n').map(|line| line.trim_end_matches('\r')))
}

/// Calls `each` with every line that is not blank, and puts the line's number into its errors.
pub(super) fn try_each(
    text: &str,
    first_line: usize,
    mut each: impl FnMut(&str, usize) -> Result<()>,
) -> Result<()> {
    let mut lines = numbered(text, first_line).filter(|(_, line)| !line.trim_ascii().is_empty());
    lines.try_for_each(|(number, line)| each(line, number).map_err(|error| error.at(number)))
}

/// All that must be known of every byte, in one pass.
struct Survey<'a>(&'a [u8]);

#[derive(Debug, PartialEq)]
struct Found {
    line_ends: usize,
    has_nul: bool,
    /// It has the first byte of a byte-order mark, which some other characters start with too.
    may_have_mark: bool,
}

impl Kernel for Survey<'_> {
    type Output = Found;

    #[inline(always)]
    fn run<V: Vector>(self) -> Found {
        const WIDTH: usize = 64;
        let (rows, rest) = self.0.as_chunks::<WIDTH>();
        let (mut line_ends, mut least, mut marks) =
            (count_lines(rest), [u8::MAX; WIDTH], [0; WIDTH]);
        // Each column is counted in a byte, so only this many rows can be taken at once.
        for rows in rows.chunks(u8::MAX.into()) {
            let mut ends = [0u8; WIDTH];
            for row in rows {
                one_turn_at_a_time();
                prefetch(row, 2 * AHEAD);
                for at in 0..WIDTH {
                    ends[at] = ends[at].wrapping_add(u8::from(row[at] == b'\n'));
                    least[at] = least[at].min(row[at]);
                    marks[at] |= u8::from(row[at] == BYTE_ORDER_MARK[0]).wrapping_neg();
                }
            }
            line_ends += ends.iter().map(|&count| usize::from(count)).sum::<usize>();
        }
        Found {
            line_ends,
            has_nul: least.contains(&0) || rest.contains(&0),
            may_have_mark: marks != [0; WIDTH] || rest.contains(&BYTE_ORDER_MARK[0]),
        }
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
        fn the_survey_equals_a_look_at_each_byte(text in "([a-z]{0,70}[\0\u{feff}]?\n?){0,4}", times in 1..200usize) {
            let text = text.repeat(times);
            let expected = Found {
                line_ends: text.matches('\n').count(),
                has_nul: text.contains('\0'),
                may_have_mark: text.contains('\u{feff}'),
            };
            for isa in Isa::available() {
                prop_assert_eq!(&isa.run(Survey(text.as_bytes())), &expected);
            }
        }
    }
}
