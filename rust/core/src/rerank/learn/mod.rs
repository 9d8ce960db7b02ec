//! The learners' inner loops. Each reads a [`Problem`] and gives a weight for each column.

mod boosting;
mod dense;
mod lbfgs;
mod objectives;
mod online;
mod penalized;
mod problem;
mod relative;

pub use boosting::boost;
pub use objectives::{Loss, Objective};
pub use online::{Online, Rule};
pub use penalized::fit_penalized;
pub use problem::{Problem, Rows, Split};
