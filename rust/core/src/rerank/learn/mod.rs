//! The learners' inner loops. Each reads a [`Problem`] and gives a weight for each column.

mod boosting;
mod objectives;
mod online;
mod problem;
mod relative;

pub use boosting::boost;
pub use objectives::{expected_bleu, expected_quality, pairwise_hinge};
pub use online::{Online, Rule};
pub use problem::{Problem, Rows, Split};
pub use relative::relative_rows;
