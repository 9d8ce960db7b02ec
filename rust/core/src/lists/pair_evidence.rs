//! What is known of how well a sentence's translation fits its source.

use std::ops::Range;

/// The columns of a pair, for the pair model, and what a memory says of its words.
#[derive(Clone, Debug, Default)]
pub struct PairEvidence {
    pub columns: Vec<f32>,
    /// Whether a memory that is strong enough has had enough words to tell a mismatch by.
    pub can_tell_mismatch: bool,
    pub memory_scores: Option<MemoryScores>,
}

/// What a memory of past translations says of one word.
#[derive(Clone, Copy, Debug)]
pub struct MemoryScore {
    /// The byte at which it starts.
    pub start: usize,
    /// The log of how much likelier the other side makes it. `None` if the memory lacks it.
    pub support: Option<f32>,
    /// Its share of the memory's words.
    pub share: f32,
}

#[derive(Clone, Debug, Default)]
pub struct MemoryScores {
    pub target: Vec<MemoryScore>,
    pub source: Vec<MemoryScore>,
}

impl MemoryScores {
    /// Those of one side's words that start within these bytes.
    pub fn within<'a>(side: &'a [MemoryScore], bytes: &Range<usize>) -> &'a [MemoryScore] {
        let before = |byte: usize| side.partition_point(|word| word.start < byte);
        &side[before(bytes.start)..before(bytes.end)]
    }

    /// How far one side's known words are from being borne out, on average.
    pub fn mean_lack(side: &[MemoryScore]) -> f32 {
        let known = side.iter().filter_map(|word| word.support);
        known.clone().map(|support| (-support).max(0.0)).sum::<f32>() / (known.count() + 1) as f32
    }
}
