//! What the checks read from a text: its variables, its prose and its numbers.

mod amount;
mod context;
mod languages;
pub mod message;
mod number_words;
mod numerals;
mod text;
mod words;

pub use amount::Amount;
pub use context::{Context, Pair};
pub use number_words::spelt_out;
pub use numerals::{Numeral, overlap};
pub use text::Text;
pub use words::words_of;
