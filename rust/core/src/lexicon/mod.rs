//! Word translation probabilities in both directions.

mod counts;
mod directions;
pub mod import;
mod model1;
mod table;
mod vocabulary;

pub use counts::Counts;
pub use directions::Lexicon;
pub use model1::Bitext;
pub use table::{Support, Table};
pub use vocabulary::Vocabulary;
