//! From a decoder's text to words.
//!
//! There are two steps. [`Tokenizer::clean`] gives the text that users get back.
//! [`Tokenizer::keys`] rewrites that as the words to compare, with a space between them, so that
//! every kernel needs to split on white space only.

mod clean;
pub mod marks;
pub mod ngrams;
mod pieces;
pub mod placeholders;
pub mod script;
mod split;
mod subwords;
mod tokenizer;
mod words;

pub use pieces::{WordLogprobs, word_logprobs};
pub(crate) use pieces::{raw_bytes, squashed};
pub use split::Boundaries;
pub use subwords::Scheme;
pub use tokenizer::Tokenizer;
pub use words::{is_space, trim, words};
pub(crate) use words::{push_words, range_in};
