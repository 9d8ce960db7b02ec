//! Parses, as trees over a sentence's words.

mod brackets;
mod dependencies;
mod tree;

pub use brackets::Brackets;
pub use dependencies::{ConllU, Token};
pub use tree::{Node, Parses, Tree};
