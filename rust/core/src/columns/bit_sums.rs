//! Sums the weights of the hypotheses that have each bit set: the method of the four Russians.
//!
//! Hypotheses go in teams of six. A team has a table of the weight of each of its subsets, so one
//! look-up adds all six. Each entry holds several weightings side by side.

use super::units::{TOGETHER, Units};
use crate::align::TILE;
use crate::simd::{MOST_LANES, Vector, one_turn_at_a_time};

const TEAM: usize = 6;
const TEAMS: usize = TILE.div_ceil(TEAM).next_multiple_of(MOST_LANES);

/// A subset's entry starts at four times its bits. Any byte is then a valid start.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Table([u32; (TOGETHER << TEAM) + TOGETHER]);

pub(super) struct BitSums {
    /// Team `t` of `n` has the hypotheses `t`, `t + n` and so on.
    tables: Vec<Table>,
    teams: usize,
    /// Byte `b` of `subsets[r][t]` names the members of team `t` that have bit `8 * b + r`.
    subsets: [[u32; TEAMS]; 8],
    sums: [Units; 32],
}

#[inline(always)]
fn add(left: Units, right: &[u32]) -> Units {
    std::array::from_fn(|at| left[at].wrapping_add(right[at]))
}

impl BitSums {
    pub fn new() -> Self {
        Self { tables: Vec::new(), teams: 0, subsets: [[0; _]; _], sums: [[0; _]; _] }
    }

    /// Takes the weights of up to `TILE` hypotheses.
    #[inline(always)]
    pub fn weigh(&mut self, units: &[Units]) {
        self.teams = units.len().div_ceil(TEAM);
        if self.tables.len() < self.teams {
            self.tables.resize(self.teams, Table([0; _]));
        }
        for (team, table) in self.tables[..self.teams].iter_mut().enumerate() {
            one_turn_at_a_time();
            for member in 0..TEAM {
                let weight = units.get(team + member * self.teams).copied().unwrap_or_default();
                let (without, with) =
                    table.0.as_chunks_mut::<TOGETHER>().0.split_at_mut(1 << member);
                for (with, without) in with.iter_mut().zip(without) {
                    one_turn_at_a_time();
                    *with = add(weight, without);
                }
            }
        }
    }

    /// The sums for each of the lowest `bits` bits, each starting from the units it `always` has.
    ///
    /// The hypotheses' `masks` must be followed by two vectors' worth of any others.
    #[inline(always)]
    pub fn sum<V: Vector>(&mut self, masks: &[u32], always: Units, bits: usize) -> &[Units] {
        // Cut to one length first, the members' masks need no check of bounds in the loop.
        let (teams, size) = (self.teams, self.teams.next_multiple_of(V::LANES).min(TEAMS));
        let members: [_; TEAM] = std::array::from_fn(|member| &masks[member * teams..][..size]);
        for first in (0..size / V::LANES).map(|vectors| vectors * V::LANES) {
            let mut rows = [V::splat(0); 8];
            for (row, masks) in rows[8 - TEAM..].iter_mut().zip(members) {
                *row = V::load(&masks[first..]);
            }
            transpose_bytes(&mut rows);
            for (row, subsets) in rows.iter().zip(&mut self.subsets) {
                row.store(&mut subsets[first..]);
            }
        }
        match bits.div_ceil(8) {
            1 => self.look_up::<1>(always),
            2 => self.look_up::<2>(always),
            3 => self.look_up::<3>(always),
            _ => self.look_up::<4>(always),
        }
        &self.sums[..bits]
    }

    #[inline(always)]
    fn look_up<const BYTES: usize>(&mut self, always: Units) {
        for (row, subsets) in self.subsets.iter().enumerate() {
            let mut sums = [always; BYTES];
            for (table, subsets) in self.tables[..self.teams].iter().zip(subsets) {
                one_turn_at_a_time();
                for (sum, subset) in sums.iter_mut().zip(subsets.to_le_bytes()) {
                    *sum = add(*sum, &table.0[usize::from(subset)..]);
                }
            }
            for (byte, sum) in sums.into_iter().enumerate() {
                self.sums[8 * byte + row] = sum;
            }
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

    struct Sum<'a>(&'a [(u32, Units)], usize);

    impl Kernel for Sum<'_> {
        type Output = Vec<Units>;

        fn run<V: Vector>(self) -> Vec<Units> {
            // Masks past the last hypothesis are left over from earlier tiles.
            let (mut sums, mut masks) = (BitSums::new(), [u32::MAX; TILE + 2 * MOST_LANES]);
            masks.iter_mut().zip(self.0).for_each(|(mask, given)| *mask = given.0);
            sums.weigh(&self.0.iter().map(|given| given.1).collect::<Vec<_>>());
            sums.sum::<V>(&masks, [0; _], self.1).to_vec()
        }
    }

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn equals_adding_bit_by_bit(
            tile in prop::collection::vec((any::<u32>(), prop::array::uniform4(0..1u32 << 22)), 1..=TILE),
            bits in 1..=32usize,
        ) {
            let having = |bit| tile.iter().filter(move |(mask, _)| mask >> bit & 1 == 1);
            let sum = |bit: usize| std::array::from_fn(|k| having(bit).map(|it| it.1[k]).sum());
            let expected: Vec<Units> = (0..bits).map(sum).collect();
            for isa in Isa::available() {
                prop_assert_eq!(&isa.run(Sum(&tile, bits)), &expected);
            }
        }
    }
}
