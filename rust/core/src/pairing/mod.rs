//! Whether the texts that were paired by line belong together.
//!
//! Any thread makes the [`Sketches`] of a batch. A [`PairingMonitor`] takes them in order.

mod monitor;
mod shift;
mod sketch;

pub use monitor::{Finding, PairingMonitor};
pub use sketch::{Role, Sketches};
