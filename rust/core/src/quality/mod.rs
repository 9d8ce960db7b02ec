//! How near hypotheses are to references, or to one another: BLEU and chrF, as sacrebleu has them.

mod bags;
pub mod bleu;
pub mod chrf;
mod consensus;
mod matches;
mod means;
mod metric;
mod symbols;

pub(crate) use bags::Bags;
pub use consensus::{Comparison, Distinct, expected_utilities};
pub use metric::Metric;
