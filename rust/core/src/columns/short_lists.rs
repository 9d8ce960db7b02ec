//! The posteriors of a list of a few hypotheses, from a table of each subset's weight.

use super::units::{PAPER, RUN, TOGETHER, Units, WEIGHTINGS};
use crate::align::{BLOCK, Confirmed, HISTORIES, KINDS, METHODS};
use crate::simd::{Vector, one_turn_at_a_time};

/// Up to this many aligned hypotheses, a table of the posterior of each subset is quicker than sums.
pub(super) const FEW: usize = 6;
const SUBSETS: usize = 1 << FEW;

/// The bits of the three weightings' posteriors, `METHODS` apart, among zeros. Read from an
/// offset, it has them in one method's columns, so that `|` joins three into a run.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Spread([u32; 16]);

pub(super) struct Subsets {
    units: [Units; SUBSETS],
    posteriors: [Spread; SUBSETS],
    /// The subset of all the hypotheses.
    all: usize,
}

impl Subsets {
    pub fn new() -> Self {
        Self { units: [[0; _]; _], posteriors: [Spread([0; _]); _], all: 0 }
    }

    /// Takes the units that every word has, those of each aligned hypothesis, and the posterior
    /// that one unit of each weighting stands for.
    #[inline(always)]
    pub fn weigh(&mut self, always: Units, units: &[Units], worth: [f64; TOGETHER]) {
        self.units[0] = always;
        for (member, weight) in units.iter().take(FEW).enumerate() {
            let (without, with) = self.units.split_at_mut(1 << member);
            for (with, without) in with.iter_mut().zip(without) {
                one_turn_at_a_time();
                *with = std::array::from_fn(|k| without[k].wrapping_add(weight[k]));
            }
        }
        self.all = (1 << units.len().min(FEW)) - 1;
        for (spread, sum) in self.posteriors.iter_mut().zip(&self.units[..=self.all]) {
            one_turn_at_a_time();
            let posteriors: [f32; TOGETHER] =
                std::array::from_fn(|k| (f64::from(sum[k] as i32) * worth[k]) as f32);
            for (k, posterior) in posteriors[..WEIGHTINGS].iter().enumerate() {
                spread.0[METHODS - 1 + METHODS * k] = posterior.to_bits();
            }
        }
    }

    /// Starts each of the `rows`, which have this `width`, with the posteriors of its word.
    #[inline(always)]
    pub fn write<V: Vector>(&self, confirmed: Confirmed, rows: &mut [f32], width: usize) {
        let all = self.all % SUBSETS;
        for (block, rows) in rows.chunks_mut(BLOCK * width).enumerate() {
            let mut kinds = [V::splat(0); KINDS];
            for (kind, lanes) in kinds.iter_mut().enumerate() {
                *lanes = V::load(confirmed.masks(block, kind));
            }
            for (word, row) in (0..BLOCK as u32).zip(rows.chunks_mut(width)) {
                let runs = row[..PAPER].as_chunks_mut::<RUN>().0;
                for history in 0..HISTORIES {
                    let (mut eight, mut ninth) = ([0u32; 8], 0);
                    for method in 0..METHODS {
                        let lanes = kinds[history * METHODS + method].shift_left(31 - word);
                        let entry =
                            &self.posteriors[lanes.top_bits() & all].0[METHODS - 1 - method..];
                        eight = std::array::from_fn(|at| eight[at] | entry[at]);
                        ninth = entry[8];
                    }
                    runs[history][..8].copy_from_slice(&eight.map(f32::from_bits));
                    runs[history][8] = f32::from_bits(ninth);
                }
            }
        }
    }
}
