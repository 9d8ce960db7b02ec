//! From rows of features to outputs, from those to probabilities, and from those to verdicts.

mod bayes;
mod calibration;
mod flat_trees;
mod numbering;
mod scorer;
mod threshold;
mod trees;
mod word_rates;

pub use bayes::{Bayes, Bins};
pub use calibration::Calibration;
pub(crate) use calibration::logistic;
pub use numbering::Numbering;
pub use scorer::{Linear, Scorer};
pub use threshold::{Criterion, best_threshold};
pub use trees::{Forest, Node};
pub use word_rates::WordRates;
