//! Finds a stream's format, and has its reader cut the stream into chunks.

use std::sync::Arc;

use super::block::line_start;
use super::chunk::Chunk;
use super::delimited::{Delimited, Dialect};
use super::foreign::FormatGuard;
use super::jsonl::JsonLines;
use super::lines::Lines;
use super::reader::{Format, Reader};
use crate::error::{Result, excerpt, refuse};
use crate::lists::{Layout, Settings};

/// How much may come before the first line that shows the format, as in a decoder's log.
const PREAMBLE_BYTES: usize = 1 << 20;

pub struct Splitter {
    formats: &'static [Format],
    settings: Settings,
    reader: Option<Box<dyn Reader>>,
    /// For a stream that no format took for its own.
    format_guard: Option<FormatGuard>,
    next_index: usize,
}

impl Splitter {
    /// Without a `name`, the content says which of the `formats` it is.
    pub fn new(formats: &'static [Format], name: Option<&str>, settings: Settings) -> Result<Self> {
        let name = match (name, settings.reading.list_size) {
            (None | Some("flat"), Some(_)) => Some("flat"),
            (Some("flat"), None) => refuse!("flat lists need --list-size"),
            (Some(name), Some(_)) => refuse!("--list-size is for flat lists, and not for {name}"),
            (name, None) => name,
        };
        let named = |name| match formats.iter().find(|it| (it.names)().contains(&name)) {
            Some(format) => Ok((format.open)(Some(name), settings)),
            None => refuse!("there is no format {}", excerpt(name)),
        };
        let reader = name.map(named).transpose()?;
        Ok(Self { formats, settings, reader, format_guard: None, next_index: 0 })
    }

    /// Reads the stream as a table with this `dialect`, whatever it looks like.
    pub fn read_as_table(&mut self, dialect: Arc<Dialect>) {
        self.reader = Some(Box::new(Delimited { dialect, settings: self.settings }));
    }

    /// Reads the stream as JSON Lines, with some fields named by the user.
    pub fn read_as_json(&mut self, layout: Layout) {
        self.reader = Some(Box::new(JsonLines(self.settings, Some(Arc::new(layout)))));
    }

    /// The next lists that are known to be complete. `None` asks for more lines, if there are any.
    pub fn cut(&mut self, lines: &mut Lines) -> Result<Option<Chunk>> {
        if self.reader.is_none() {
            self.reader = self.recognize(lines).map(|format| (format.open)(None, self.settings));
        }
        if let Some(format_guard) = &mut self.format_guard {
            format_guard.check(lines)?;
        }
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let chunk = reader.cut(lines, self.next_index)?;
        Ok(chunk.inspect(|chunk| self.next_index = chunk.indices.end))
    }

    /// A translation may start with a placeholder, and a decoder's log with lines of its own.
    fn may_be_lists(&self, first: &[u8]) -> bool {
        match first.trim_ascii() {
            [b'{', rest @ ..] => rest.trim_ascii_start().first().is_none_or(|it| *it == b'"'),
            [b'[', rest @ ..] => rest.is_empty() || rest.starts_with(b"{\""),
            line if line.starts_with(b"Namespace(") || line.starts_with(b"| ") => true,
            line if memchr::memmem::find(line, b"| INFO |").is_some() => true,
            line => self.formats.iter().any(|format| (format.recognizes)(line)),
        }
    }

    /// The first line decides where it can, so that the size of the reads does not.
    fn recognize(&mut self, lines: &mut Lines) -> Option<&'static Format> {
        let text = lines.whole().trim_ascii_start();
        if text.is_empty() {
            // In plain text, a blank line is a sentence.
            if !self.settings.reading.or_plain {
                lines.take(lines.whole().len());
            }
            return None;
        }
        let first = &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())];
        if self.settings.reading.or_plain && !self.may_be_lists(first) {
            return self.last_resort();
        }
        let enough = text.len() > PREAMBLE_BYTES;
        let opening = if enough { &text[..line_start(text, PREAMBLE_BYTES)] } else { text };
        let owner = |bytes| self.formats.iter().find(|format| (format.recognizes)(bytes));
        match owner(first).or_else(|| owner(opening)) {
            None if enough || lines.has_ended() => self.last_resort(),
            found => found,
        }
    }

    fn last_resort(&mut self) -> Option<&'static Format> {
        self.format_guard = Some(FormatGuard::default());
        if self.settings.reading.or_plain { self.formats.first() } else { self.formats.last() }
    }
}
