//! Whether a text translates its source at all: the columns of a pair, and the model that weighs them.

mod evidence;
mod model;
mod surface;

pub use evidence::{column_names, inform};
pub use model::{Odds, PairModel, columns};
