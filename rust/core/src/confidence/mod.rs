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
mod weights;

pub(crate) use features::source_words;
pub use features::{Evidence, Features, Recipe};
pub(crate) use weights::Weighting;
