//! Word translation probabilities in both directions.

mod counts;
mod directions;
pub mod import;
mod model1;
mod support;
mod table;
mod vocabulary;

pub use counts::Counts;
pub use directions::Lexicon;
pub use model1::Bitext;
pub use support::Support;
pub use table::Table;
pub use vocabulary::Vocabulary;
