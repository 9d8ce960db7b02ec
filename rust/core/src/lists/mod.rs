//! The one form in which everything sees n-best lists: a [`Batch`] of [`Sentence`]s.

pub(crate) mod annotations;
mod batch;
mod declared;
mod details;
mod entry;
mod finish;
mod generated;
pub(crate) mod json;
mod notes;
mod options;
mod rated;
pub mod ratings;
mod record;
mod sentence;
mod side;
pub(crate) mod spare;
mod token_ids;
pub mod vectors;
mod weights;

pub use annotations::{Phrase, named_values};
pub use batch::Batch;
pub use declared::{Declared, Flag, Usual};
pub use details::{Details, check_logprobs};
pub use entry::{Entry, Strings};
pub(crate) use finish::Marks;
pub(crate) use generated::keep_answer;
pub use notes::{Note, Notes};
pub(crate) use options::Convention;
pub use options::{Reading, Settings};
pub use record::{LEFT_OUT, Record};
pub use sentence::{Hypothesis, Id, Passage, Sentence, Span};
pub use side::Side;
pub(crate) use token_ids::MOST_UNSPELT;
pub use token_ids::Vocabulary;
pub use weights::Weighting;
