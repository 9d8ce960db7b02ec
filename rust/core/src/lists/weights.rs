//! How much each hypothesis of a list counts.

use super::sentence::Sentence;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weighting {
    /// The exponential of the score times this scale.
    Prob(f64),
    Rank,
    Freq,
}

impl Weighting {
    /// A weight for each hypothesis. The greatest is 1.
    pub fn weights(self, sentence: &Sentence) -> Vec<f64> {
        let scores = sentence.hypotheses.iter().map(|hypothesis| hypothesis.score);
        match self {
            Self::Rank if !sentence.samples => {
                return (1..=scores.len()).map(|rank| 1.0 / rank as f64).collect();
            }
            Self::Prob(scale) if !sentence.samples && scale > 0.0 => {
                let best = scores.clone().fold(f64::NEG_INFINITY, f64::max);
                if best.is_finite() {
                    return scores.map(|score| (scale * (score - best)).exp()).collect();
                }
            }
            _ => {}
        }
        vec![1.0; scores.len()]
    }
}
