//! What a memory of past translations says of one sentence.

/// For each word: the log of how much likelier the other side makes it. `None` if it is not known.
pub type Supports = Vec<Option<f32>>;

#[derive(Clone, Debug, Default)]
pub struct Recalled {
    pub target: Supports,
    pub source: Supports,
    /// For each target word, the negative log of its share of the memory's words.
    pub rarities: Supports,
    /// Whether the two are as ill matched as pairs that were swapped on purpose.
    pub is_mismatch: bool,
}

impl Recalled {
    pub fn known(&self) -> impl Iterator<Item = f32> + Clone {
        self.target.iter().chain(&self.source).flatten().copied()
    }

    /// The evidence that they translate each other, in a scale that is alike for any length.
    pub fn score(&self) -> f32 {
        self.known().sum::<f32>() / (self.known().count().max(1) as f32).sqrt()
    }

    /// How far one side's known words are from being borne out, on average.
    pub fn mean_lack(side: &[Option<f32>]) -> f32 {
        let known = side.iter().flatten();
        known.clone().map(|support| (-support).max(0.0)).sum::<f32>() / (known.count() + 1) as f32
    }
}
