//! The one line reader, for lists and for every other text file.

use std::io::{self, Read};
use std::ops::Range;

use memchr::{memmem, memrchr};

use super::block::{Block, count_lines};
use super::encoding::Transcoder;
use super::survey::{Found, Survey};
use crate::error::Result;
use crate::limits::Limit;
use crate::lists::{Settings, buffer_pool};
use crate::simd::Isa;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// A job that rejects a line for its length still has to pass it on, so it reads this much of one.
const LONGEST_REJECTED: usize = 256 << 20;

/// What has been read of a stream and not yet taken.
pub struct Lines {
    pending: Vec<u8>,
    /// The capacity that `pending` gets back before the next read, on the thread that reads.
    room: usize,
    /// Holds what is left of `pending` between a take and the next read. If it were freed, its
    /// memory would go to a batch on one core while it is still in the cache of another.
    spare: Vec<u8>,
    transcoder: Transcoder,
    /// How much of `pending` is whole lines, and how many line ends that holds.
    whole: usize,
    count: usize,
    /// The number of the first line in `pending`.
    line: usize,
    has_nul: bool,
    /// The parts of the whole lines that hold all their bytes beyond ASCII.
    beyond_ascii: Vec<Range<usize>>,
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
            spare: Vec::new(),
            transcoder,
            whole: 0,
            count: 0,
            line: 1,
            has_nul: false,
            beyond_ascii: Vec::new(),
            ended: false,
            is_cut_short: false,
            limit,
            longest: limit.most.max(if settings.reading.rejects { LONGEST_REJECTED } else { 0 }),
            isa,
        }
    }

    /// Reads up to the `most` bytes that come next in the `stream`. None at all end it.
    pub fn fill(&mut self, stream: impl Read, most: usize) -> io::Result<()> {
        if self.ended {
            return Ok(());
        }
        let before = self.pending.len();
        if self.pending.capacity() < self.room {
            self.spare = std::mem::replace(&mut self.pending, buffer_pool::take(self.room));
            self.pending.append(&mut self.spare);
        }
        self.pending.reserve(most);
        let is_last = stream.take(most as u64).read_to_end(&mut self.pending)? == 0;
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
        let mut found = self.survey(whole);
        let new = &self.pending[self.whole..whole];
        if found.greatest >= BYTE_ORDER_MARK[0] && memmem::find(new, BYTE_ORDER_MARK).is_some() {
            // Files that were joined end to end have a mark at the start of each.
            let lines = new.split_inclusive(|&byte| byte == b'\n');
            let bare = lines.map(|line| line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line));
            let bare = bare.collect::<Vec<_>>().concat();
            let end = std::mem::replace(&mut whole, self.whole + bare.len());
            self.pending.splice(self.whole..end, bare);
            found = self.survey(whole);
        }
        self.whole = whole;
        self.count += found.line_ends;
        self.has_nul |= found.has_nul;
        self.beyond_ascii.extend(found.beyond_ascii);
        Ok(())
    }

    /// As `fill`, with bytes that are in memory.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.fill(bytes, bytes.len()).expect("reading from memory cannot fail");
    }

    /// Of the lines after those that were whole already, up to the byte `end`.
    fn survey(&self, end: usize) -> Found {
        self.isa.run(Survey { bytes: &self.pending[..end], start: self.whole })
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
        let mut rest = std::mem::take(&mut self.spare);
        rest.extend_from_slice(&self.pending[end..]);
        let mut taken = std::mem::replace(&mut self.pending, rest);
        taken.truncate(end);
        let block = self.block(taken);
        self.whole -= end;
        self.beyond_ascii.retain_mut(|part| {
            *part = part.start.saturating_sub(end)..part.end.saturating_sub(end);
            part.end > 0
        });
        let left = count_lines(self.whole());
        self.line += std::mem::replace(&mut self.count, left) - left;
        block
    }

    fn block(&self, bytes: Vec<u8>) -> Block {
        let Self { line: first_line, has_nul: may_have_nul, limit, is_cut_short, .. } = *self;
        let beyond_ascii = self.beyond_ascii.clone();
        Block { bytes, first_line, may_have_nul, beyond_ascii, limit, is_cut_short }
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
