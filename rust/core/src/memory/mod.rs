//! A memory of past translations, as IBM Model 1 in both directions.
//!
//! Before a pair is judged, the counts are taken out that the memory's pair with the same source
//! has added. So the input may be its own memory, and no pair vouches for itself.

mod cells;
mod columns;
mod counts;
mod links;
mod sample;
mod spelling;
#[cfg(test)]
mod tests;
mod trained;

pub use columns::names as column_names;
pub use sample::Sample;
pub use trained::Memory;
