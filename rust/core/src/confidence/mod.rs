//! Word confidence: features, tags and reports, after González-Rubio and others (2013).

mod bit_sums;
mod extended;
mod features;
pub mod html;
mod posteriors;
pub mod report;
mod rivals;
pub mod table;
pub mod tags;

pub use features::{Evidence, Features, Recipe};
