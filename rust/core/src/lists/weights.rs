//! How much each hypothesis of a list counts.

use super::batch::Batch;
use super::sentence::{Hypothesis, Sentence};
use crate::simd::{EXPONENTS, exponentials, one_turn_at_a_time};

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
        let list = batch.list(sentence);
        let mut weights = vec![0.0; list.len().next_multiple_of(EXPONENTS)];
        let best = Self::best_score(list);
        let weighting = self.effective(sentence, best);
        weighting.begin(list, 0, best, &mut weights);
        weighting.finish(&mut weights);
        weights.truncate(list.len());
        weights
    }

    #[inline(always)]
    pub(crate) fn best_score(list: &[Hypothesis]) -> f64 {
        // The first is nearly always the best, so a branch is predicted where a maximum would wait.
        let first = list.first().map_or(f64::NEG_INFINITY, |it| it.score);
        let better = list.iter().map(|it| it.score).filter(|&score| score > first);
        better.fold(first, |best, score| {
            one_turn_at_a_time();
            best.max(score)
        })
    }

    /// The weighting that this comes to for a sentence whose `best` score is given. Samples all
    /// weigh the same, and so do hypotheses that have no probabilities to tell them apart.
    #[inline(always)]
    pub(crate) fn effective(self, sentence: &Sentence, best: f64) -> Self {
        match self {
            _ if sentence.samples => Self::Freq,
            Self::Prob(scale) if scale <= 0.0 || !best.is_finite() => Self::Freq,
            _ => self,
        }
    }

    /// Begins the weights of some `hypotheses` of a list, of which the first has this rank.
    ///
    /// `to` must have room for their number rounded up to a multiple of [`EXPONENTS`].
    /// The weights that fill that room are 0.
    #[inline(always)]
    pub(crate) fn begin(self, hypotheses: &[Hypothesis], rank: usize, best: f64, to: &mut [f64]) {
        let to = &mut to[..hypotheses.len().next_multiple_of(EXPONENTS)];
        match self {
            Self::Prob(scale) => {
                if let Some(padded) = to.last_chunk_mut::<EXPONENTS>() {
                    padded.fill(f64::NEG_INFINITY);
                }
                for (weight, hypothesis) in to.iter_mut().zip(hypotheses) {
                    one_turn_at_a_time();
                    *weight = scale * (hypothesis.score - best);
                }
            }
            Self::Rank => {
                let mut ranks: [f64; EXPONENTS] = std::array::from_fn(|at| (rank + at + 1) as f64);
                for weights in to.as_chunks_mut::<EXPONENTS>().0 {
                    one_turn_at_a_time();
                    for at in 0..EXPONENTS {
                        (weights[at], ranks[at]) = (1.0 / ranks[at], ranks[at] + EXPONENTS as f64);
                    }
                }
                to[hypotheses.len()..].fill(0.0);
            }
            Self::Freq => {
                to.fill(1.0);
                to[hypotheses.len()..].fill(0.0);
            }
        }
    }

    /// Makes weights of what `begin` has written. It is a step of its own because vectors that have
    /// just been written one number at a time are slow to read.
    #[inline(always)]
    pub(crate) fn finish(self, weights: &mut [f64]) {
        if let Self::Prob(_) = self {
            exponentials(weights);
        }
    }
}
