//! Word confidence and reranking from n-best lists. Nothing here knows of Python or of files.

pub mod align;
pub mod analysis;
pub mod checks;
pub mod classify;
pub mod columns;
pub mod confidence;
mod control;
pub mod duplicates;
mod error;
pub mod format_strings;
pub mod language;
pub mod lexicon;
mod limits;
pub mod lists;
pub mod meaning;
pub mod memory;
pub mod pair;
pub mod pairing;
pub mod pls;
pub mod pool;
pub mod quality;
pub mod read;
pub mod rerank;
mod simd;
pub mod suggest;
pub mod survey;
pub mod syntax;
pub mod text;
pub mod write;

pub use control::Control;
pub use error::{Error, FORMATS_READ, Input, Result};
pub use limits::{Limit, Limits};
pub use simd::Isa;
