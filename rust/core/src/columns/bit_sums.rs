//! Sums the weights of the hypotheses that have each bit set: the method of the four Russians.
//!
//! Hypotheses go in teams of six. A team has a table of the weight of each of its subsets, so one
//! look-up adds all six. Each entry holds several weightings side by side.

use super::units::{Masses, PAPER, RUN, TOGETHER, TileWeights, Units, WEIGHTINGS};
use crate::align::{BLOCK, Confirmed, HISTORIES, KINDS, METHODS, TILE};
use crate::simd::{MOST_LANES, Sums, Vector, one_turn_at_a_time, transposed};

const TEAM: usize = 6;
const TEAMS: usize = TILE.div_ceil(TEAM).next_multiple_of(MOST_LANES);

/// A subset's entry starts at four times its bits. Any byte is then a valid start.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Table([u32; (TOGETHER << TEAM) + TOGETHER]);

/// For each kind and team, the members that have each of four bits: a byte for each bit.
type Subsets = [[u32; TEAMS]; KINDS];

/// A word's posteriors, by kind and weighting.
type Shares = [[f32; TOGETHER]; KINDS];

#[derive(Default)]
pub(super) struct BitSums {
    /// Team `t` of `n` has the hypotheses `t`, `t + n` and so on.
    tables: Vec<Table>,
    teams: usize,
    /// Byte `b` of the `r`th of these is for the bit `8 * b + r`.
    subsets: Vec<Subsets>,
}

impl BitSums {
    /// Writes the rows of a list that is one tile.
    #[inline(always)]
    pub fn write<V: Vector>(
        &mut self,
        confirmed: Confirmed,
        weights: &TileWeights,
        rows: &mut [f32],
        width: usize,
    ) {
        self.weigh(weights.aligned, |nth| weights.together(|it| it.units[nth]));
        let (always, share) = (weights.together(|it| it.always), weights.together(|it| it.share));
        for (block, rows) in rows.chunks_mut(BLOCK * width).enumerate() {
            self.take_block::<V>(confirmed, block);
            for (word, row) in rows.chunks_mut(width).enumerate() {
                one_turn_at_a_time();
                let (units, mut shares) = (self.sums(word, always), [[0.0; _]; _]);
                for kind in 0..KINDS {
                    shares[kind] = V::scaled(units[kind], share);
                }
                write_row(&shares, row);
            }
        }
    }

    /// Adds a tile to the `totals` of its list's `words`, which start empty.
    #[inline(always)]
    pub fn add<V: Vector>(
        &mut self,
        confirmed: Confirmed,
        weights: &TileWeights,
        totals: &mut Vec<f64>,
        words: usize,
    ) {
        totals.resize(words * KINDS * TOGETHER, 0.0);
        let totals: &mut [[Masses; KINDS]] = bytemuck::cast_slice_mut(totals);
        self.weigh(weights.aligned, |nth| weights.together(|it| it.units[nth]));
        let (always, unit) = (weights.together(|it| it.always), weights.together(|it| it.unit()));
        for (block, words) in totals.chunks_mut(BLOCK).enumerate() {
            self.take_block::<V>(confirmed, block);
            for (word, totals) in words.iter_mut().enumerate() {
                one_turn_at_a_time();
                let units = self.sums(word, always);
                for kind in 0..KINDS {
                    totals[kind] = V::add_scaled(totals[kind], units[kind], unit);
                }
            }
        }
    }

    /// Writes the rows of a list from its `totals`, each times the `scale` of its weighting.
    #[inline(always)]
    pub fn write_totals(totals: &[f64], scale: Masses, rows: &mut [f32], width: usize) {
        let totals: &[[Masses; KINDS]] = bytemuck::cast_slice(totals);
        for (totals, row) in totals.iter().zip(rows.chunks_mut(width)) {
            let mut shares: Shares = [[0.0; _]; _];
            for (shares, total) in shares.iter_mut().zip(totals) {
                one_turn_at_a_time();
                *shares = std::array::from_fn(|k| (total[k] * scale[k]) as f32);
            }
            write_row(&shares, row);
        }
    }

    /// Takes the `units` of up to `TILE` hypotheses. Those that fill up the teams must have none.
    #[inline(always)]
    fn weigh(&mut self, hypotheses: usize, units: impl Fn(usize) -> Units) {
        self.teams = hypotheses.div_ceil(TEAM);
        if self.tables.len() < self.teams {
            self.tables.resize(self.teams, Table([0; _]));
        }
        for (team, table) in self.tables[..self.teams].iter_mut().enumerate() {
            one_turn_at_a_time();
            for member in 0..TEAM {
                let weight = units(team + member * self.teams);
                let (without, with) =
                    table.0.as_chunks_mut::<TOGETHER>().0.split_at_mut(1 << member);
                for (with, without) in with.iter_mut().zip(without) {
                    one_turn_at_a_time();
                    *with = Sums::of(weight).plus(*without).values();
                }
            }
        }
    }

    /// Takes the hypotheses' masks for one block of words.
    #[inline(always)]
    fn take_block<V: Vector>(&mut self, confirmed: Confirmed, block: usize) {
        if self.subsets.is_empty() {
            self.subsets = vec![[[0; _]; _]; 8];
        }
        let (subsets, teams) = (&mut self.subsets[..8], self.teams);
        for kind in 0..KINDS {
            let masks = confirmed.masks(block, kind);
            for first in (0..TEAMS).step_by(V::LANES).take_while(|&first| first < teams) {
                let mut rows = [V::splat(0); 8];
                for (member, row) in rows[8 - TEAM..].iter_mut().enumerate() {
                    // It is below `TILE` anyway. The remainder spares the load a check of bounds.
                    *row = V::load(&masks[(member * teams + first) % TILE..]);
                }
                transpose_bytes(&mut rows);
                for (row, subsets) in rows.iter().zip(&mut *subsets) {
                    row.store(&mut subsets[kind][first..]);
                }
            }
        }
    }

    /// The sum of each kind for one `word` of the block, starting from the units it `always` has.
    #[inline(always)]
    fn sums(&self, word: usize, always: Units) -> [Sums; KINDS] {
        let subsets: &[[[u8; 4]; TEAMS]; KINDS] = bytemuck::cast_ref(&self.subsets[word % 8]);
        let byte = if cfg!(target_endian = "little") { word / 8 % 4 } else { 3 - word / 8 % 4 };
        let mut sums = [Sums::of(always); KINDS];
        for (team, table) in (0..TEAMS).zip(&self.tables[..self.teams]) {
            // Unless the table's address is hidden, each look-up works it out again.
            let table = std::hint::black_box(table);
            for kind in 0..KINDS {
                let entry = table.0[usize::from(subsets[kind][team][byte])..].first_chunk();
                sums[kind] = sums[kind].plus(*entry.expect("any byte is a valid start"));
            }
        }
        sums
    }
}

/// A row has each history's posteriors by weighting, and then by method.
#[inline(always)]
fn write_row(shares: &Shares, row: &mut [f32]) {
    let row = &mut row[..PAPER];
    for history in 0..HISTORIES {
        let [first, second, third] = shares.as_chunks::<METHODS>().0[history];
        let by_weighting = transposed([first, second, third, third]);
        for (weighting, methods) in by_weighting[..WEIGHTINGS].iter().enumerate() {
            // Four are stored at once where there is room. The next store covers the spare one.
            let start = history * RUN + weighting * METHODS;
            let count = methods.len().min(PAPER - start);
            row[start..start + count].copy_from_slice(&methods[..count]);
        }
    }
}

/// Transposes each square of 8 by 8 bits that one byte of the eight rows makes.
#[inline(always)]
fn transpose_bytes<V: Vector>(rows: &mut [V; 8]) {
    swap_corners::<V, 1>(rows, 0x5555_5555);
    swap_corners::<V, 2>(rows, 0x3333_3333);
    swap_corners::<V, 4>(rows, 0x0f0f_0f0f);
}

/// In each square with sides of twice `SIDE`, swaps the two corners that are off the diagonal.
#[inline(always)]
fn swap_corners<V: Vector, const SIDE: usize>(rows: &mut [V; 8], low_bits: u32) {
    for pair in 0..4 {
        let upper = pair / SIDE * 2 * SIDE + pair % SIDE;
        let lower = upper + SIDE;
        let swap = (rows[upper].shift_right(SIDE as u32) ^ rows[lower]) & V::splat(low_bits);
        rows[lower] = rows[lower] ^ swap;
        rows[upper] = rows[upper] ^ swap.shift_left(SIDE as u32);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;
    use crate::simd::{Isa, Kernel};

    struct Sum<'a>(&'a [([u32; KINDS], Units)]);

    impl Kernel for Sum<'_> {
        type Output = Vec<[Units; KINDS]>;

        fn run<V: Vector>(self) -> Self::Output {
            // Masks past the last hypothesis are left over from earlier tiles.
            let (mut sums, mut masks) = (BitSums::default(), [[u32::MAX; 2 * TILE]; KINDS]);
            for (kind, masks) in masks.iter_mut().enumerate() {
                masks.iter_mut().zip(self.0).for_each(|(mask, given)| *mask = given.0[kind]);
            }
            sums.weigh(self.0.len(), |nth| self.0.get(nth).map_or([0; _], |given| given.1));
            sums.take_block::<V>(Confirmed::new(masks.as_flattened(), 2 * TILE), 0);
            (0..32).map(|word| sums.sums(word, [0; _]).map(Sums::values)).collect()
        }
    }

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn equals_adding_bit_by_bit(
            tile in prop::collection::vec((any::<[u32; KINDS]>(), prop::array::uniform4(0..1u32 << 22)), 1..=TILE),
        ) {
            let having = |kind: usize, bit: usize| tile.iter().filter(move |it| it.0[kind] >> bit & 1 == 1);
            let sum = |kind, bit| std::array::from_fn(|k| having(kind, bit).map(|it| it.1[k]).sum());
            let expected: Vec<[Units; KINDS]> = (0..32).map(|bit| std::array::from_fn(|kind| sum(kind, bit))).collect();
            for isa in Isa::available() {
                prop_assert_eq!(&isa.run(Sum(&tile)), &expected);
            }
        }
    }
}
