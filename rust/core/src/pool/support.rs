//! How much of the others' weight bears out each word of one member of a pool.

use std::array::from_fn;
use std::ops::Range;

use super::grams::{Grams, Members, ORDERS};
use crate::simd::one_turn_at_a_time;

/// Each is a share of the others' weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WordSupport {
    /// For each order, the mean over the n-grams that touch the word.
    pub mean: [f32; ORDERS],
    /// For each order, the most of any n-gram that covers the word's middle.
    pub best: [f32; ORDERS],
    pub word: f32,
    pub stem: f32,
}

/// A value for each order. They are worked on side by side, in the lanes of a vector.
type Lanes = [f32; ORDERS];

/// The others' share that has each n-gram of a text.
struct Shares {
    /// By the last letter of the n-gram. Where none ends, it is 0.
    by_end: Vec<Lanes>,
    /// For each letter after a stretch, 1 for the orders that still reach back into it, and else 0.
    reaches: Vec<Lanes>,
}

impl Shares {
    /// Combines the shares of the n-grams that touch some `letters`, from left to right.
    #[inline(always)]
    fn fold(&self, letters: Range<usize>, combine: impl Fn(f32, f32) -> f32) -> Lanes {
        let mut result = Lanes::default();
        for shares in &self.by_end[letters.clone()] {
            one_turn_at_a_time();
            result = from_fn(|lane| combine(result[lane], shares[lane]));
        }
        for (shares, reaches) in self.by_end[letters.end..].iter().zip(&self.reaches) {
            one_turn_at_a_time();
            result = from_fn(|lane| combine(result[lane], shares[lane] * reaches[lane]));
        }
        result
    }
}

/// For each word of the member `own`. `weight` gives that of some members, and the others' is `total`.
pub(super) fn supports(
    grams: &Grams,
    own: usize,
    weight: impl Fn(Members) -> f32,
    total: f32,
) -> Vec<WordSupport> {
    let (text, orders, others) = (&grams.texts[own], grams.orders, !(1 << own));
    let longest = orders[ORDERS - 1];
    let mut by_end = vec![Lanes::default(); text.letters.len() + longest];
    for (lane, order) in orders.into_iter().enumerate() {
        for (shares, holders) in by_end[order - 1..].iter_mut().zip(&grams.grams[lane][own]) {
            shares[lane] = weight(holders & others);
        }
    }
    by_end.as_flattened_mut().iter_mut().for_each(|weight| *weight /= total);
    let reaches = (1..longest).map(|distance| orders.map(|order| f32::from(distance < order)));
    let shares = Shares { by_end, reaches: reaches.collect() };
    let sizes: [usize; ORDERS] = from_fn(|lane| grams.grams[lane][own].len());
    let each = text.words.iter().zip(&grams.words[own]).zip(&grams.stems[own]);
    let each = each.map(|((letters, word), stem)| {
        let sums = shares.fold(letters.clone(), |sum, share| sum + share);
        let counts: Lanes = from_fn(|lane| {
            let first = (letters.start + 1).saturating_sub(orders[lane]);
            letters.end.min(sizes[lane]).saturating_sub(first).max(1) as u32 as f32
        });
        let middle = letters.start.midpoint(letters.end);
        WordSupport {
            mean: from_fn(|lane| sums[lane] / counts[lane]),
            best: shares.fold(middle..middle + 1, |most, it| if it > most { it } else { most }),
            word: weight(word & others) / total,
            stem: weight(stem & others) / total,
        }
    });
    each.collect()
}
