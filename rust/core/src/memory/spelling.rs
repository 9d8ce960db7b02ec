//! Whether a text is spelt more like the memory's sources or like its translations.
//!
//! That finds a side in the wrong language, for any two languages and with no list of either.

use crate::text::Stemmed;

/// Added to each count, for the trigrams that one side never has.
const PRIOR: f64 = 0.5;
/// A product of this many counts cannot overflow.
const FACTORS: usize = 16;

/// For each trigram's hash, its count among the sources and among the translations.
pub(super) struct Trigrams(Vec<[u32; 2]>);

impl Default for Trigrams {
    fn default() -> Self {
        Self(vec![[0; 2]; 1 << u16::BITS])
    }
}

impl Trigrams {
    pub fn add(&mut self, pair: &[Stemmed; 2]) {
        for (side, text) in pair.iter().enumerate() {
            text.trigrams.iter().for_each(|&it| self.0[usize::from(it)][side] += 1);
        }
    }

    /// The mean log of how much more often its own `side` has a text's trigrams than the other has.
    ///
    /// If the text `is_counted` itself, each trigram loses one count.
    pub fn affinity(&self, text: &Stemmed, side: usize, is_counted: bool) -> f32 {
        let logs = text.trigrams.chunks(FACTORS).map(|some| {
            let (mut own, mut other) = (1.0, 1.0);
            for &trigram in some {
                let counts = self.0[usize::from(trigram)];
                own *= f64::from(counts[side].saturating_sub(is_counted.into())) + PRIOR;
                other *= f64::from(counts[1 - side]) + PRIOR;
            }
            f64::ln(own / other)
        });
        (logs.sum::<f64>() / text.trigrams.len().max(1) as f64) as f32
    }
}
