//! Whether the texts that were paired by line belong together.
//!
//! Any thread makes a [`Row`] of sketches for each sentence. A [`PairingMonitor`] takes the rows in order.

mod monitor;
mod shift;
mod sketch;

pub use monitor::{Finding, PairingMonitor};
pub use sketch::{Role, Row, rows};
