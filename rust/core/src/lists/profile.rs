//! What is usual in a corpus: its languages and lengths, by its first segments or by a memory.

use serde::{Deserialize, Serialize};

use crate::language::Language;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct CorpusProfile {
    pub source_language: Option<Language>,
    pub target_language: Option<Language>,
    /// A translation's length over its source's, where there were enough of them.
    pub length_ratio: Option<f32>,
    /// How unlike each other the outputs of one source are, where there were enough pools.
    pub distance: Option<f32>,
}

impl CorpusProfile {
    /// With the languages and lengths of a `memory`, which are the same for every part of a corpus.
    pub fn by_memory(self, memory: Option<Self>) -> Self {
        memory.map_or(self, |own| Self { distance: self.distance, ..own })
    }
}
