//! Whether the texts that were paired by line belong together.
//!
//! Any thread makes a [`Row`] of sketches for each sentence. A [`Watch`] takes the rows in order.

mod shift;
mod sketch;
mod watch;

pub use sketch::{Role, Row, rows};
pub use watch::{Finding, Watch};
