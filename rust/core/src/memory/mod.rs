//! A memory of past translations, as IBM Model 1 in both directions.
//!
//! The pairs are dealt into folds by their source, and a sentence is judged by a model that has
//! not seen its fold. So the input may be its own memory, and no pair vouches for itself.

mod fitted;
mod fold;
mod sample;

pub use fitted::Memory;
pub use sample::Sample;
