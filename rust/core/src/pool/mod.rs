//! A pool: translations of one source, with no order, each set against the rest.

mod agreement;
mod grams;
mod members;
mod support;
#[cfg(test)]
mod tests;

pub use agreement::{Agreement, Stretch};
pub use members::{DEPTH, Member, Pool, Pools};
pub use support::WordSupport;
