//! The weighted share of a list that confirms each word: the paper's equation 4.

use crate::align::{Aligner, BLOCK, HISTORIES, METHODS, Pattern};
use crate::lists::Hypothesis;
use crate::simd::{MOST_LANES, Vector};

/// Hypotheses that are summed in integers together. Integer sums are exact, so every vector width
/// gives the same bits, and the rounding of weights does not grow with the depth of a list.
const TILE: usize = 256;
const TILE_MASS: f64 = (1u64 << 30) as f64;
/// Weightings that share one pass over the masks.
const TOGETHER: usize = 3;
pub(super) const KINDS: usize = METHODS * HISTORIES;

const BITS: [u32; BLOCK] = {
    let mut bits = [0; BLOCK];
    let mut bit = 0;
    while bit < BLOCK {
        bits[bit] = 1 << bit;
        bit += 1;
    }
    bits
};

pub(super) struct Posteriors<V> {
    aligner: Aligner<V>,
    /// By block and method, then history and hypothesis.
    confirmed: Vec<[[u32; TILE]; HISTORIES]>,
    units: [[u32; TILE]; TOGETHER],
    /// By weighting, method and history, then word.
    sums: Vec<f64>,
    stride: usize,
}

impl<V: Vector> Posteriors<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            aligner: Aligner::new(),
            confirmed: Vec::new(),
            units: [[0; _]; _],
            sums: Vec::new(),
            stride: 0,
        }
    }

    /// The posterior of each word, after [`Posteriors::compute`].
    #[inline(always)]
    pub fn get(&self, weighting: usize, method: usize, history: usize) -> &[f64] {
        &self.sums[(weighting * KINDS + method * HISTORIES + history) * self.stride..]
            [..self.stride]
    }

    #[inline(always)]
    pub fn compute(
        &mut self,
        pattern: &Pattern,
        buffer: &[u8],
        list: &[Hypothesis],
        weights: &[Vec<f64>],
    ) {
        self.stride = pattern.blocks() * BLOCK;
        self.sums.clear();
        self.sums.resize(weights.len() * KINDS * self.stride, 0.0);
        if self.confirmed.len() < pattern.blocks() * METHODS {
            self.confirmed.resize(pattern.blocks() * METHODS, [[0; _]; _]);
        }
        let totals: Vec<f64> = weights.iter().map(|weights| sum(weights)).collect();
        for (start, tile) in (0..).step_by(TILE).zip(list.chunks(TILE)) {
            for (at, group) in (0..).step_by(V::LANES).zip(tile.chunks(V::LANES)) {
                self.aligner.align(
                    pattern,
                    buffer,
                    group.iter().map(|hypothesis| hypothesis.passage.keys),
                );
                for (slot, histories) in
                    self.confirmed[..pattern.blocks() * METHODS].iter_mut().enumerate()
                {
                    for (history, masks) in histories.iter_mut().enumerate() {
                        self.aligner
                            .confirmed(slot / METHODS, slot % METHODS, history)
                            .store(&mut masks[at..]);
                    }
                }
            }
            for (first, together) in (0..).step_by(TOGETHER).zip(weights.chunks(TOGETHER)) {
                let mut worth = [0.0; TOGETHER];
                for (k, weights) in together.iter().enumerate() {
                    worth[k] = to_units(&weights[start..][..tile.len()], &mut self.units[k])
                        / totals[first + k];
                }
                self.add_tile(pattern.len(), tile.len(), first, &worth[..together.len()]);
            }
        }
    }

    /// Lanes are words here, so that each hypothesis adds its weight to many words at once.
    #[inline(always)]
    fn add_tile(&mut self, words: usize, hypotheses: usize, first: usize, worth: &[f64]) {
        for word in (0..words).step_by(V::LANES) {
            let bits = V::load(&BITS[word % BLOCK..]);
            for method in 0..METHODS {
                let masks = &self.confirmed[word / BLOCK * METHODS + method];
                let mut sums = [[V::splat(0); TOGETHER]; HISTORIES];
                for hypothesis in 0..hypotheses.min(TILE) {
                    for (sums, masks) in sums.iter_mut().zip(masks) {
                        let mask = V::splat(masks[hypothesis]);
                        for (sum, units) in sums.iter_mut().zip(&self.units) {
                            *sum = sum.add_where(mask, bits, V::splat(units[hypothesis]));
                        }
                    }
                }
                let mut lanes = [[[0; MOST_LANES]; TOGETHER]; HISTORIES];
                for (sum, lanes) in sums.as_flattened().iter().zip(lanes.as_flattened_mut()) {
                    sum.store(lanes);
                }
                for (history, lanes) in lanes.iter().enumerate() {
                    for (k, (lanes, worth)) in lanes.iter().zip(worth).enumerate() {
                        let row = (first + k) * KINDS + method * HISTORIES + history;
                        for (sum, &units) in
                            self.sums[row * self.stride + word..][..V::LANES].iter_mut().zip(lanes)
                        {
                            *sum += f64::from(units as i32) * worth;
                        }
                    }
                }
            }
        }
    }
}

/// Sums in eight fixed strands, which vectorizes and is the same on every processor.
#[inline(always)]
fn sum(values: &[f64]) -> f64 {
    let (eights, rest) = values.as_chunks::<8>();
    let mut strands = [0.0; 8];
    for eight in eights {
        strands = std::array::from_fn(|strand| strands[strand] + eight[strand]);
    }
    strands.iter().chain(rest).sum()
}

/// Rounds weights to whole units, and gives what one unit weighs.
#[inline(always)]
fn to_units(weights: &[f64], units: &mut [u32]) -> f64 {
    // Adding 2^52 rounds to a whole number and leaves it in the low bits.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    let mass = sum(weights);
    let factor = if mass > 1e-200 { TILE_MASS / mass } else { 0.0 };
    let mut total = 0;
    for (units, weight) in units.iter_mut().zip(weights) {
        *units = (weight * factor + ROUNDER).to_bits() as u32;
        total += *units;
    }
    mass / f64::from(total.max(1))
}
