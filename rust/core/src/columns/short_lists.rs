//! The posteriors of a list of a few hypotheses, from a table of each subset's weight.

use super::lane_sums::TEAM;
use super::units::{PAPER, RUN, TOGETHER, TileWeights, Units, WEIGHTINGS};
use crate::align::{BLOCK, Confirmed, HISTORIES, KINDS, METHODS};
use crate::simd::{Vector, one_turn_at_a_time};

/// A list has at most one `TEAM` of hypotheses that are aligned.
const SUBSETS: usize = 1 << TEAM;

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

    /// Takes the `weights` of a tile.
    #[inline(always)]
    pub fn weigh(&mut self, weights: &TileWeights) {
        self.units[0] = weights.together(|it| it.always);
        for member in 0..weights.aligned {
            let weight = weights.together(|it| it.units[member]);
            let (without, with) = self.units.split_at_mut(1 << member);
            for (with, without) in with.iter_mut().zip(without) {
                one_turn_at_a_time();
                *with = std::array::from_fn(|k| without[k].wrapping_add(weight[k]));
            }
        }
        self.all = (1 << weights.aligned) - 1;
        let share = weights.together(|it| it.share);
        for (spread, sum) in self.posteriors.iter_mut().zip(&self.units[..=self.all]) {
            one_turn_at_a_time();
            let posteriors: [f32; TOGETHER] =
                std::array::from_fn(|k| (f64::from(sum[k] as i32) * share[k]) as f32);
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
