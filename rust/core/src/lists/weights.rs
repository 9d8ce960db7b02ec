//! How much each hypothesis of a list counts.

use super::batch::Batch;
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
    pub fn weights(self, batch: &Batch, sentence: &Sentence) -> Vec<f64> {
        let mut weights = Vec::new();
        self.write(batch, sentence, &mut weights);
        weights
    }

    pub fn write(self, batch: &Batch, sentence: &Sentence, to: &mut Vec<f64>) {
        let scores = batch.list(sentence).iter().map(|hypothesis| hypothesis.score);
        to.clear();
        match self {
            Self::Rank if !sentence.samples => {
                to.extend((1..scores.len() as u32 + 1).map(|rank| 1.0 / f64::from(rank)));
            }
            Self::Prob(scale) if !sentence.samples && scale > 0.0 => {
                let best = scores.clone().fold(f64::NEG_INFINITY, |a, b| if b > a { b } else { a });
                if best.is_finite() {
                    to.extend(scores.map(|score| (scale * (score - best)).exp()));
                }
            }
            _ => {}
        }
        to.resize(batch.list(sentence).len(), 1.0);
    }
}
