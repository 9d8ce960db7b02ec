//! The one form in which everything sees n-best lists: a [`Batch`] of [`Sentence`]s.

pub(crate) mod annotations;
mod batch;
pub(crate) mod json;
mod options;
mod record;
mod sentence;
mod side;
pub(crate) mod spare;
mod weights;

pub use annotations::{Phrase, named_values};
pub use batch::Batch;
pub(crate) use options::Convention;
pub use options::{Reading, Settings};
pub use record::{Entry, Record, Strings};
pub use sentence::{Details, Hypothesis, Id, Passage, Sentence, Span};
pub use side::Side;
pub use weights::Weighting;
