//! The weights of a tile's hypotheses, as whole numbers.
//!
//! Integer sums are exact, so every vector width and every order of summing gives the same bits.
//! Each tile has a unit of its own, so the rounding does not grow with the depth of a list.

use crate::align::{HISTORIES, METHODS, TILE};
use crate::lists::{Hypothesis, Weighting};
use crate::simd::{EXPONENTS, one_turn_at_a_time};

/// Weightings are summed in groups of three, which is how many the paper has.
pub(super) const WEIGHTINGS: usize = 3;
/// A group's columns for one history: by weighting, and then method.
pub(super) const RUN: usize = WEIGHTINGS * METHODS;
/// All of a group's columns, in the paper's order.
pub(super) const PAPER: usize = HISTORIES * RUN;
/// A group's weights lie side by side, with a spare one to fill a vector.
pub(super) const TOGETHER: usize = 4;

pub(super) type Units = [u32; TOGETHER];
pub(super) type Masses = [f64; TOGETHER];

/// What a whole tile weighs, in units.
const TILE_UNITS: f64 = (1u64 << 30) as f64;
/// A tile that weighs less than this could not change any posterior, and counts as nothing.
const LEAST_MASS: f64 = 1e-200;

#[derive(Default)]
pub(super) struct TileWeights {
    /// By weighting and hypothesis.
    weights: [Vec<f64>; WEIGHTINGS],
    /// For each hypothesis.
    pub units: Vec<Units>,
    /// The sum of the weights.
    pub mass: Masses,
    /// What one unit weighs.
    pub unit: Masses,
}

impl TileWeights {
    /// Weighs up to `TILE` hypotheses from this `rank` on, of a list with this `best` score.
    #[inline(always)]
    pub fn set(
        &mut self,
        group: [Weighting; WEIGHTINGS],
        tile: &[Hypothesis],
        rank: usize,
        best: f64,
    ) {
        // Adding 2^52 rounds to a whole number and leaves it in the low bits.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        debug_assert!(tile.len() <= TILE);
        for (weighting, weights) in group.into_iter().zip(&mut self.weights) {
            if weights.len() < tile.len() {
                weights.resize(tile.len().next_multiple_of(EXPONENTS), 0.0);
            }
            weighting.write(tile, rank, best, weights);
        }
        let [first, second, third] = self.weights.each_ref().map(|it| &it[..tile.len()]);
        let together = |at: usize| [first[at], second[at], third[at], third[at]];
        let mut mass = [0.0; TOGETHER];
        for at in 0..tile.len() {
            one_turn_at_a_time();
            let weights = together(at);
            mass = std::array::from_fn(|k| mass[k] + weights[k]);
        }
        let factors: Masses =
            std::array::from_fn(|k| if mass[k] > LEAST_MASS { TILE_UNITS / mass[k] } else { 0.0 });
        let mut total = [0u32; TOGETHER];
        self.units.resize(tile.len(), [0; _]);
        for (at, units) in (0..tile.len()).zip(&mut self.units) {
            one_turn_at_a_time();
            let weights = together(at);
            *units = std::array::from_fn(|k| (weights[k] * factors[k] + ROUNDER).to_bits() as u32);
            total = std::array::from_fn(|k| total[k].wrapping_add(units[k]));
        }
        self.unit = std::array::from_fn(|k| mass[k] / f64::from((total[k] as i32).max(1)));
        self.mass = mass;
    }
}
