//! The features of words. Each is a [`Column`], declared once in one of the `families`.

mod bit_sums;
mod column;
mod evidence;
mod families;
mod few;
mod judged;
mod logs;
mod plan;
mod posteriors;
mod spelling;
#[cfg(test)]
mod tests;
mod units;

pub use column::{Column, Need, Set};
pub use evidence::{Evidence, Opening};
pub use families::declared;
pub use plan::{Columns, Features, Recipe};
