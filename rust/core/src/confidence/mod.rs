//! Word confidence: the model, its reports, and tags, after González-Rubio and others (2013).

pub mod gaps;
mod model;
mod report;
pub mod tags;
#[cfg(test)]
mod tests;

pub use model::{Head, Model, Raters, Wanted};
pub(crate) use report::rounded;
pub use report::{Alternative, Assessment, Doubt, Outputs, Report, Verdict, Word};
