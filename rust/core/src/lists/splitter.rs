//! Cuts a stream of bytes into chunks of whole lists, reading as little of them as it can.

use std::cmp::Ordering;

use memchr::{memchr, memrchr};

use super::chunk::{Chunk, Content, count_lines, decode, not_utf8};
use super::options::{Format, Settings};
use super::{bars, fairseq, spare};
use crate::error::{Error, Result, refuse};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// How much of a log may come before fairseq's first sentence.
const PREAMBLE_BYTES: usize = 1 << 20;
const SENTENCES_OF_A_LOG_CHUNK: usize = 256;

/// `None` if more lines are needed to tell.
fn format_of(lines: &[u8], ended: bool) -> Option<Format> {
    let lines = lines.trim_ascii_start();
    match lines.first() {
        None => None,
        Some(b'{') => Some(Format::Json),
        _ if bars::id_of(lines).is_some() => Some(Format::Bars),
        _ if fairseq::has_own_line(lines) => Some(Format::Fairseq),
        _ if !ended && lines.len() < PREAMBLE_BYTES => None,
        // The scan will refuse it, in the terms of the nearest format.
        Some(b'[') => Some(Format::Json),
        _ => Some(Format::Bars),
    }
}

/// Watches the first lists for scores that only rise, which is how costs look.
#[derive(Debug, Default)]
struct Trend {
    settled: bool,
    lists: usize,
    rises: usize,
}

impl Trend {
    const LISTS: usize = 20;

    fn watch(&mut self, bytes: &[u8]) -> Result<()> {
        let lines = bytes.split(|&byte| byte == b'\n');
        let mut parsed = lines.filter_map(|line| bars::parse(str::from_utf8(line).ok()?).ok());
        let mut previous: Option<bars::Line> = None;
        while !self.settled
            && let Some(line) = parsed.next()
        {
            match previous.filter(|previous| previous.id == line.id) {
                Some(previous) => match line.total.partial_cmp(&previous.total) {
                    Some(Ordering::Less) => (self.settled, self.rises) = (true, 0),
                    Some(Ordering::Greater) => self.rises += 1,
                    _ => {}
                },
                None => self.lists += 1,
            }
            self.settled |= self.lists > Self::LISTS;
            previous = Some(line);
        }
        if self.rises > 1 {
            refuse!(
                "scores rise through each of the first lists; give --costs if lower is better, \
                 or --no-costs if higher is"
            );
        }
        Ok(())
    }
}

#[derive(Debug)]
pub struct Splitter {
    settings: Settings,
    format: Option<Format>,
    pending: Vec<u8>,
    /// The number of the first line in `pending`.
    line: usize,
    next_index: usize,
    trend: Trend,
    log: fairseq::Log,
}

impl Splitter {
    pub fn new(settings: Settings) -> Self {
        let reading = settings.reading;
        let told = reading.costs.is_some() || reading.format == Some(Format::Nematus);
        let trend = Trend { settled: told || reading.samples, ..Trend::default() };
        Self {
            settings,
            format: reading.format,
            pending: Vec::new(),
            line: 1,
            next_index: 0,
            trend,
            log: fairseq::Log::default(),
        }
    }

    /// The bytes that no chunk has taken yet. The caller appends to them.
    pub fn pending(&mut self) -> &mut Vec<u8> {
        &mut self.pending
    }

    /// Takes all the lists that are known to be complete. At the end of the stream, that is all.
    pub fn cut(&mut self, ended: bool) -> Result<Vec<Chunk>> {
        if self.line == 1 && self.pending.starts_with(BYTE_ORDER_MARK) {
            self.pending.drain(..BYTE_ORDER_MARK.len());
        }
        // UTF-16 without a byte-order mark can be valid UTF-8, with a NUL in every other place.
        if self.line == 1 && self.pending.iter().take(2).any(|&byte| byte == 0) {
            return Err(not_utf8(1));
        }
        let whole =
            if ended { self.pending.len() } else { line_start(&self.pending, self.pending.len()) };
        let lines = &self.pending[..whole];
        if let Err(error) = self.settings.limits.line_bytes.check(self.pending.len() - whole) {
            return Err(error.at(self.line + count_lines(lines)));
        }
        self.format = self.format.or_else(|| format_of(lines, ended));
        match self.format {
            Some(Format::Fairseq) => self.cut_log(whole, ended),
            _ if lines.trim_ascii().is_empty() => {
                self.take(whole);
                Ok(Vec::new())
            }
            Some(Format::Json) => Ok(vec![self.cut_json(whole)]),
            Some(Format::Bars | Format::Nematus) => {
                Ok(self.cut_bars(whole, ended)?.into_iter().collect())
            }
            None => Ok(Vec::new()),
        }
    }

    /// Removes the first `end` bytes, and gives them with the number of their first line.
    fn take(&mut self, end: usize) -> (Vec<u8>, usize) {
        let mut rest = spare::take(self.pending.capacity());
        rest.extend_from_slice(&self.pending[end..]);
        let mut taken = std::mem::replace(&mut self.pending, rest);
        taken.truncate(end);
        let first_line = self.line;
        self.line += count_lines(&taken);
        (taken, first_line)
    }

    fn chunk(&mut self, content: Content, first_line: usize, end_index: usize) -> Chunk {
        let indices = std::mem::replace(&mut self.next_index, end_index)..end_index;
        Chunk { content, first_line, indices, settings: self.settings }
    }

    fn cut_json(&mut self, end: usize) -> Chunk {
        let (bytes, first_line) = self.take(end);
        let mut rest = bytes.trim_ascii();
        let mut count = 1;
        while let Some(end) = memchr(b'\n', rest) {
            (rest, count) = (rest[end..].trim_ascii_start(), count + 1);
        }
        self.chunk(Content::Json(bytes), first_line, self.next_index + count)
    }

    fn cut_log(&mut self, end: usize, ended: bool) -> Result<Vec<Chunk>> {
        let (bytes, first_line) = self.take(end);
        self.log.read(&decode(bytes, first_line)?, first_line, &self.settings)?;
        let mut chunks = Vec::new();
        loop {
            let due = std::iter::from_fn(|| self.log.next(ended, &self.settings).transpose());
            let records = due.take(SENTENCES_OF_A_LOG_CHUNK).collect::<Result<Vec<_>>>()?;
            let Some(&(_, index, line)) = records.last() else {
                return Ok(chunks);
            };
            chunks.push(self.chunk(Content::Records(records), line, index + 1));
        }
    }

    fn cut_bars(&mut self, whole: usize, ended: bool) -> Result<Option<Chunk>> {
        let end = if ended { whole } else { start_of_last_list(&self.pending[..whole]) };
        if self.pending[..end].trim_ascii().is_empty() {
            let hypotheses =
                self.settings.limits.hypotheses.check(count_lines(&self.pending[end..]));
            return hypotheses.map(|()| None).map_err(|error| error.at(self.line));
        }
        let (bytes, first_line) = self.take(end);
        let trend = self.trend.watch(&bytes);
        let first_id = self.settings.reading.first_id;
        let last = last_id(&bytes).and_then(|id| usize::try_from(id.checked_sub(first_id)?).ok());
        let end_index = last.map_or(0, |last| last.saturating_add(1));
        let chunk = self.chunk(Content::Bars(bytes), first_line, end_index);
        // The caller reads side lines for these indices, so odd ones are checked here and now.
        if trend.is_err()
            || chunk.indices.is_empty()
            || chunk.indices.len() > self.line - first_line + 1
        {
            chunk.clone().scan()?;
        }
        trend.map_err(|error: Error| error.at(first_line))?;
        Ok(Some(chunk))
    }
}

fn line_start(bytes: &[u8], inside: usize) -> usize {
    memrchr(b'\n', &bytes[..inside]).map_or(0, |end| end + 1)
}

fn last_id(lines: &[u8]) -> Option<u64> {
    let lines = lines.trim_ascii_end();
    bars::id_of(&lines[line_start(lines, lines.len())..]).map(|(id, _)| id)
}

/// Bisects, since ids rise. Where they do not, the scan of one chunk or the next will say so.
fn start_of_last_list(lines: &[u8]) -> usize {
    let Some(last) = last_id(lines) else {
        return lines.len();
    };
    let (mut low, mut high) = (0, lines.trim_ascii_end().len() - 1);
    while low < high {
        let middle = low + (high - low) / 2;
        // From a blank line, this reads the id of the next one.
        match bars::id_of(&lines[line_start(lines, middle)..]) {
            Some((id, _)) if id == last => high = middle,
            _ => low = middle + 1,
        }
    }
    line_start(lines, low)
}
