//! The one form in which everything sees n-best lists: a [`Batch`] of [`Sentence`]s.

pub(crate) mod annotations;
mod batch;
mod entry;
mod finish;
mod generated;
pub(crate) mod json;
mod notes;
mod options;
pub mod ratings;
mod record;
mod sentence;
mod side;
pub(crate) mod spare;
pub mod vectors;
mod weights;

pub use annotations::{Phrase, named_values};
pub use batch::Batch;
pub use entry::{Entry, Strings};
pub(crate) use finish::Marks;
pub(crate) use generated::keep_answer;
pub use notes::{Note, Notes};
pub(crate) use options::Convention;
pub use options::{Reading, Settings};
pub use record::{LEFT_OUT, Record};
pub use sentence::{Details, Hypothesis, Id, Passage, Sentence, Span, check_logprobs};
pub use side::Side;
pub use weights::Weighting;
