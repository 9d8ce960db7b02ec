//! From a decoder's text to words.
//!
//! There are three steps. [`Tokenizer::clean`] gives the text that users get back.
//! [`Tokenizer::keys`] rewrites that as the words to compare, with a space between them.
//! `Numbered` then gives each distinct word a number, and from there on a text is token ids.

mod clean;
pub mod marks;
pub mod ngrams;
mod numbering;
mod pieces;
pub mod placeholders;
pub mod script;
mod split;
mod stems;
mod subwords;
mod texts;
mod tokenizer;
mod words;

pub(crate) use numbering::Numbered;
pub(crate) use pieces::push_raw_bytes;
pub use pieces::{WordLogprobs, word_logprobs};
pub use split::Boundaries;
pub use stems::{Shape, Stem, Stemmed};
pub use subwords::Scheme;
pub(crate) use subwords::{Ties, lossy};
pub use texts::Texts;
pub use tokenizer::Tokenizer;
pub use words::range_of;
pub(crate) use words::{SKETCHES, drop_spaces, range_in, sketch};
pub use words::{is_space, trim, words};
