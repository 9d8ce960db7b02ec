//! From a decoder's text to words.
//!
//! There are two steps. [`Tokenizer::clean`] gives the text that users get back.
//! [`Tokenizer::keys`] rewrites that as the words to compare, with a space between them, so that
//! every kernel needs to split on white space only.

mod clean;
mod pieces;
mod split;
mod tokenizer;
mod words;

pub use clean::join_subwords;
pub use pieces::word_logprobs;
pub use split::Boundaries;
pub use tokenizer::Tokenizer;
pub(crate) use words::range_in;
pub use words::{is_space, trim, words};
