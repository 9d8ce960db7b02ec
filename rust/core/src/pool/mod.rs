//! A pool: translations of one source, with no order, each set against the rest.

mod grams;
mod members;
mod standing;
#[cfg(test)]
mod tests;

pub use members::Pool;
pub use standing::{Standing, WordSupport};
