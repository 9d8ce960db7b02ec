//! The weighted share of a list that confirms each word: the paper's equation 4.

use std::ops::Range;

use super::bit_sums::{BitSums, Masks, TILE, TOGETHER, Units};
use super::few::{FEW, Subsets};
use crate::align::{Aligner, BLOCK, HISTORIES, METHODS, Prepared};
use crate::control::Control;
use crate::error::Result;
use crate::lists::{Batch, Hypothesis};
use crate::simd::{Portable, Vector, one_turn_at_a_time};

const TILE_MASS: f64 = (1u64 << 30) as f64;
const KINDS: usize = METHODS * HISTORIES;
/// By history, then three weightings, then method.
pub(super) const PAPER: usize = 3 * KINDS;

/// The posteriors of one sentence.
#[derive(Default)]
pub(super) struct Sums {
    /// By group of weightings, method and history, then word.
    values: Vec<[f64; TOGETHER]>,
    words: usize,
}

impl Sums {
    #[inline(always)]
    pub fn get(
        &self,
        weighting: usize,
        method: usize,
        history: usize,
    ) -> impl Iterator<Item = f64> {
        let row = weighting / TOGETHER * KINDS + method * HISTORIES + history;
        self.values[row * self.words..][..self.words].iter().map(move |it| it[weighting % TOGETHER])
    }

    /// Starts each row with the paper's columns in their order, which the compiler can unroll.
    #[inline(always)]
    pub fn write_paper(&self, rows: &mut [f32], width: usize) {
        let kinds: [_; KINDS] =
            std::array::from_fn(|it| &self.values[it * self.words..][..self.words]);
        for (word, row) in (0..self.words).zip(rows.chunks_exact_mut(width)) {
            let row = row.first_chunk_mut::<PAPER>().expect("room for the paper's columns");
            for history in 0..HISTORIES {
                one_turn_at_a_time();
                let methods: [_; METHODS] = std::array::from_fn(|it| {
                    kinds[it * HISTORIES + history][word].map(|it| it as f32)
                });
                let own: [_; 9] = std::array::from_fn(|at| methods[at % METHODS][at / METHODS]);
                row[9 * history..][..9].copy_from_slice(&own);
            }
        }
    }
}

pub(super) struct Posteriors<V> {
    aligner: Aligner<V>,
    /// By block, method and history.
    confirmed: Vec<Masks>,
    units: [Units; TILE],
    totals: Vec<f64>,
    bit_sums: BitSums,
    subsets: Subsets,
    pub sums: Sums,
}

impl<V: Vector> Posteriors<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            aligner: Aligner::new(),
            confirmed: Vec::new(),
            units: [[0; _]; _],
            totals: Vec::new(),
            bit_sums: BitSums::new(),
            subsets: Subsets::new(),
            sums: Sums::default(),
        }
    }

    /// Whether a list is short enough for a table of subsets.
    #[inline(always)]
    pub fn is_few(list: &[Hypothesis]) -> bool {
        (1..=FEW.min(V::LANES)).contains(&list.len())
    }

    /// Starts each row with the paper's columns, for a list that `is_few`, and keeps no sums.
    #[inline(always)]
    pub fn write_few(
        &mut self,
        translation: Prepared,
        batch: &Batch,
        list: &[Hypothesis],
        weights: &[Vec<f64>],
        rows: &mut [f32],
    ) {
        self.set_totals(weights);
        let worth = self.set_units(weights, 0, 0..list.len());
        self.subsets.weigh(&self.units[..list.len()], worth);
        self.aligner.align_group(translation, batch, list);
        self.subsets.write_paper(&self.aligner, rows, rows.len() / translation.len());
    }

    #[inline(always)]
    pub fn compute(
        &mut self,
        translation: Prepared,
        batch: &Batch,
        list: &[Hypothesis],
        weights: &[Vec<f64>],
        control: &Control,
    ) -> Result<()> {
        let groups = weights.len().div_ceil(TOGETHER);
        self.sums.words = translation.len();
        if !Self::is_few(list) {
            self.sums.values.clear();
        }
        self.sums.values.resize(groups * KINDS * translation.len(), [0.0; _]);
        if self.confirmed.len() < translation.blocks() * KINDS {
            self.confirmed.resize(translation.blocks() * KINDS, [0; _]);
        }
        self.set_totals(weights);
        for (start, tile) in (0..).step_by(TILE).zip(list.chunks(TILE)) {
            self.align_tile(translation, batch, tile, control)?;
            for group in 0..groups {
                let worth = self.set_units(weights, group, start..start + tile.len());
                if Self::is_few(list) {
                    self.look_up_few(list.len(), group, worth);
                } else {
                    self.bit_sums.weigh(&self.units[..tile.len()]);
                    self.add_tile(group, worth);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn set_totals(&mut self, weights: &[Vec<f64>]) {
        self.totals.clear();
        self.totals.extend(weights.iter().map(|weights| sum(weights)));
    }

    /// Rounds a tile's weights, for a group of weightings. Gives the posterior of a unit of each.
    #[inline(always)]
    fn set_units(
        &mut self,
        weights: &[Vec<f64>],
        group: usize,
        tile: Range<usize>,
    ) -> [f64; TOGETHER] {
        let mut worth = [0.0; TOGETHER];
        for (k, weights) in weights[group * TOGETHER..].iter().take(TOGETHER).enumerate() {
            let units = self.units.iter_mut().map(|units| &mut units[k]);
            worth[k] = to_units(&weights[tile.clone()], units) / self.totals[group * TOGETHER + k];
        }
        worth
    }

    #[inline(always)]
    fn align_tile(
        &mut self,
        translation: Prepared,
        batch: &Batch,
        tile: &[Hypothesis],
        control: &Control,
    ) -> Result<()> {
        for (at, group) in (0..).step_by(V::LANES).zip(tile.chunks(V::LANES)) {
            control.check()?;
            self.aligner.align_group(translation, batch, group);
            let blocks = self.confirmed.as_chunks_mut::<KINDS>().0.iter_mut();
            for (block, kinds) in blocks.take(translation.blocks()).enumerate() {
                for (masks, confirmed) in
                    kinds.iter_mut().zip(self.aligner.confirmed(block).as_flattened())
                {
                    confirmed.store(&mut masks[at..]);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn look_up_few(&mut self, count: usize, group: usize, worth: [f64; TOGETHER]) {
        self.subsets.weigh(&self.units[..count], worth);
        let words = self.sums.words;
        for kind in 0..KINDS {
            let sums = &mut self.sums.values[(group * KINDS + kind) * words..][..words];
            for (block, sums) in sums.chunks_mut(BLOCK).enumerate() {
                self.subsets.write_sums(self.aligner.confirmed(block).as_flattened()[kind], sums);
            }
        }
    }

    /// `worth` is the posterior that one unit of each weighting stands for.
    #[inline(always)]
    fn add_tile(&mut self, group: usize, worth: [f64; TOGETHER]) {
        let words = self.sums.words;
        for kind in 0..KINDS {
            let sums = &mut self.sums.values[(group * KINDS + kind) * words..][..words];
            for (block, sums) in sums.chunks_mut(BLOCK).enumerate() {
                let units =
                    self.bit_sums.sum::<V>(&self.confirmed[block * KINDS + kind], sums.len());
                for (sum, units) in sums.iter_mut().zip(units) {
                    one_turn_at_a_time();
                    *sum = std::array::from_fn(|k| sum[k] + f64::from(units[k] as i32) * worth[k]);
                }
            }
        }
    }
}

#[cold]
pub(super) fn one_at_a_time(
    translation: Prepared,
    batch: &Batch,
    list: &[Hypothesis],
    weights: &[Vec<f64>],
    control: &Control,
) -> Result<Sums> {
    let mut posteriors = Posteriors::<Portable<1>>::new();
    posteriors.compute(translation, batch, list, weights, control)?;
    Ok(posteriors.sums)
}

/// Sums in eight fixed strands, which vectorizes and is the same on every processor.
#[inline(always)]
fn sum(values: &[f64]) -> f64 {
    let (eights, rest) = values.as_chunks::<8>();
    let mut strands = [0.0; 8];
    for eight in eights {
        one_turn_at_a_time();
        strands = std::array::from_fn(|strand| strands[strand] + eight[strand]);
    }
    strands.iter().chain(rest).sum()
}

/// Rounds weights to whole units, and gives what one unit weighs.
#[inline(always)]
fn to_units<'a>(weights: &[f64], units: impl Iterator<Item = &'a mut u32>) -> f64 {
    // Adding 2^52 rounds to a whole number and leaves it in the low bits.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    let mass = sum(weights);
    let factor = if mass > 1e-200 { TILE_MASS / mass } else { 0.0 };
    let mut total = 0;
    for (units, weight) in units.zip(weights) {
        one_turn_at_a_time();
        *units = (weight * factor + ROUNDER).to_bits() as u32;
        total += *units;
    }
    mass / f64::from(total.max(1))
}
