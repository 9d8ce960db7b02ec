//! Word confidence: the model, its reports, and tags, after González-Rubio and others (2013).

pub mod filter;
pub mod gaps;
mod model;
mod references;
mod report;
pub mod risk;
pub mod tagger;
pub mod tags;
#[cfg(test)]
mod tests;

pub use model::{Head, Model, Raters, Request};
pub use report::{Alternative, Assessment, Context, Doubt, Output, Report, Verdict, Word};
