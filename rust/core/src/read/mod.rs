//! From bytes to batches.
//!
//! [`Lines`] holds what has been read of any text file. For a file of lists, a [`Splitter`] finds
//! the format, whose reader cuts the lines into [`Chunk`]s of whole lists, on one thread. Any
//! thread then scans a chunk into a batch.

mod block;
mod chunk;
mod delimited;
mod document;
mod encoding;
mod fairseq;
mod flat;
mod foreign;
mod jsonl;
mod lines;
mod moses;
mod moses_fast;
mod moses_line;
mod mqm;
mod quoting;
mod reader;
pub mod responses;
mod sockeye;
mod splitter;
mod survey;
#[cfg(test)]
mod tests;
mod trend;
pub mod workbook;

pub use block::row_text;
pub use chunk::Chunk;
pub use delimited::Dialect;
pub use foreign::FormatGuard;
pub use lines::{Lines, numbered};
pub use quoting::is_quoted;
use reader::Format;
pub use splitter::Splitter;

/// The first that recognizes a file reads it. The last gets what none does, and says what is wrong.
/// The first reads plain lines, where those are wanted.
pub static FORMATS: &[Format] = &[
    Format::of::<flat::Flat>(),
    Format::of::<document::Documents>(),
    Format::of::<jsonl::JsonLines>(),
    Format::of::<mqm::Table>(),
    Format::of::<fairseq::Log>(),
    Format::of::<moses::Moses>(),
];
