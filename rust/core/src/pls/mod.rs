//! Partial least squares for one response, from sums that one pass over the data collects.

mod design;
mod moments;
mod nipals;

pub use design::Design;
pub use moments::{Moments, moments};
pub use nipals::{Component, nipals};
