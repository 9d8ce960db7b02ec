//! The posteriors of a list of a few hypotheses, from a table of each subset's weight.

use super::bit_sums::{TOGETHER, Units};
use crate::align::{Aligner, BLOCK, HISTORIES, METHODS};
use crate::simd::{Vector, one_turn_at_a_time};

/// Up to this many hypotheses, a table of the posterior of each subset is quicker than sums.
pub(super) const FEW: usize = 6;
const SUBSETS: usize = 1 << FEW;
/// The paper has a column for each weighting and method, for each history.
const WEIGHTINGS: usize = 3;
const RUN: usize = WEIGHTINGS * METHODS;

pub(super) struct Subsets {
    units: [Units; SUBSETS],
    posteriors: [[f64; TOGETHER]; SUBSETS],
    /// The bits of the three weightings' posteriors, `METHODS` apart, among zeros. Read from an
    /// offset, an entry has them in one method's columns, so that `|` joins three into a run.
    spread: [[u32; 16]; SUBSETS],
}

impl Subsets {
    pub fn new() -> Self {
        Self { units: [[0; _]; _], posteriors: [[0.0; _]; _], spread: [[0; _]; _] }
    }

    /// Takes each hypothesis's units, and the posterior that one unit of each weighting stands for.
    #[inline(always)]
    pub fn weigh(&mut self, units: &[Units], worth: [f64; TOGETHER]) {
        for set in 1..1usize << units.len().min(FEW) {
            one_turn_at_a_time();
            let (rest, last) = (self.units[set & (set - 1)], units[set.trailing_zeros() as usize]);
            let sum: Units = std::array::from_fn(|k| rest[k].wrapping_add(last[k]));
            let posteriors: [f64; _] = std::array::from_fn(|k| f64::from(sum[k] as i32) * worth[k]);
            (self.units[set], self.posteriors[set]) = (sum, posteriors);
            for (k, single) in posteriors.map(|it| it as f32).iter().take(WEIGHTINGS).enumerate() {
                self.spread[set][METHODS - 1 + METHODS * k] = single.to_bits();
            }
        }
    }

    /// Writes the posterior of each word of a block, from the lanes that confirm it.
    #[inline(always)]
    pub fn write_sums<V: Vector>(&self, confirmed: V, sums: &mut [[f64; TOGETHER]]) {
        let mut confirmed = confirmed.shift_left((BLOCK - sums.len()) as u32);
        for sum in sums.iter_mut().rev() {
            *sum = self.posteriors[confirmed.top_bits() % SUBSETS];
            confirmed = confirmed.wrapping_add(confirmed);
        }
    }

    /// Starts each row with the paper's columns, straight from the alignment.
    #[inline(always)]
    pub fn write_paper<V: Vector>(&self, aligner: &Aligner<V>, rows: &mut [f32], width: usize) {
        for (block, rows) in rows.chunks_mut(BLOCK * width).enumerate() {
            let confirmed = *aligner.confirmed(block);
            for (word, row) in (0..).zip(rows.chunks_exact_mut(width)) {
                let runs = row[..RUN * HISTORIES].as_chunks_mut::<RUN>().0;
                for (history, run) in runs.iter_mut().enumerate() {
                    let (mut eight, mut ninth) = ([0u32; 8], 0);
                    for (method, histories) in confirmed.iter().enumerate() {
                        let lanes = histories[history].shift_left(BLOCK as u32 - 1 - word);
                        let entry =
                            &self.spread[lanes.top_bits() % SUBSETS][METHODS - 1 - method..];
                        eight = std::array::from_fn(|at| eight[at] | entry[at]);
                        ninth = entry[8];
                    }
                    run[..8].copy_from_slice(&eight.map(f32::from_bits));
                    run[8] = f32::from_bits(ninth);
                }
            }
        }
    }
}
