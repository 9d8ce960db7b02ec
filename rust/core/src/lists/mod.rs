//! N-best lists: reading them, and the one form in which everything else sees them.
//!
//! A [`Splitter`] cuts a stream into [`Chunk`]s of whole lists, on one thread. Any thread then
//! scans a chunk into a [`Batch`] and joins it with the [`Side`] lines of other files.

mod annotations;
mod bars;
mod batch;
mod chunk;
mod fairseq;
mod json;
mod options;
mod record;
mod side;
mod sockeye;
mod spare;
mod splitter;
mod usual;

pub use annotations::{Phrase, named_values};
pub use batch::{Batch, Details, Hypothesis, Id, Passage, Sentence, Span};
pub use chunk::Chunk;
pub use options::{Format, Reading, Settings};
pub use record::{Entry, Record};
pub use side::Side;
pub use splitter::Splitter;
