//! The features of words. Each is a [`Column`], declared once in one of the `families`.

mod bit_sums;
mod column;
mod evidence;
mod families;
mod judged;
mod lane_rows;
mod lane_sums;
mod logs;
mod plan;
mod posteriors;
mod short_lists;
mod spelling;
#[cfg(test)]
mod tests;
mod units;

pub use column::{Column, Need, Set};
pub use evidence::{Evidence, Opening};
pub use families::all_columns;
pub use plan::{Columns, Features, Recipe};
