//! Partial least squares for one response, from sums that one pass over the data collects.

mod design;
mod moments;
mod nipals;
mod path;

pub use design::Design;
pub use moments::{Moments, Sums};
pub use nipals::Component;
pub use path::{Path, cross_validate};
