//! Levenshtein alignment of many hypotheses against their translations.
//!
//! Each token of a hypothesis becomes a mask of the translation's positions that hold it. All else
//! is arithmetic on those masks, with one pair in each vector lane. `lists` cuts a batch into
//! tiles, a `window` sorts some of them by length, the `queue` fills lanes from them, `myers`
//! aligns the lanes, and `confirming` reads what they confirm.

mod confirming;
mod digit_masks;
mod links;
mod lists;
mod myers;
#[cfg(test)]
pub(crate) mod naive;
mod pair;
mod queue;
pub(crate) mod rivals;
mod separate;
#[cfg(test)]
mod tests;
mod token_masks;
mod window;

pub(crate) use confirming::{ANY, HISTORIES, KINDS, LEV, METHODS};
pub(crate) use links::inverted;
pub use links::{Alignments, Link};
pub(crate) use lists::{Tile, Visitor, align_lists};
pub(crate) use myers::BLOCK;
pub(crate) use separate::link_pairs;
pub(crate) use window::{Confirmed, TILE, Window};
