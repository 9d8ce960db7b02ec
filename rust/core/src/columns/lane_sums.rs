//! Sums the weights of the hypotheses that confirm each word, with vectors of sixteen lanes as tables.
//!
//! Hypotheses go in teams of four. A team's sixteen subsets have their weights in one vector, so one
//! permutation looks up sixteen of them: those of four words, with each of the four histories.
//! The sums are the same whole numbers as those of `bit_sums.rs`.

use super::lane_rows::{Run, WORDS, look_up_rows, turns, write_rows};
use super::units::{Masses, PAPER, RUN, TileWeights, WEIGHTINGS, Weights, WindowWeights};
use crate::align::{BLOCK, Confirmed, HISTORIES, METHODS, TILE};
use crate::simd::{MOST_LANES as LANES, Scratch, Vector};

pub(super) const TEAM: usize = 4;

#[derive(Default)]
pub(super) struct LaneSums {
    /// For each team and weighting, the weight of each subset.
    tables: Scratch,
    /// For each team and method, the subsets that confirm the words of one block. A subset takes
    /// four bits, and the nth four bits of the lanes are for the nth four words.
    subsets: Scratch,
}

impl LaneSums {
    /// Writes the rows of a list that is one tile.
    #[inline(always)]
    pub fn write<V: Vector>(
        &mut self,
        confirmed: Confirmed,
        weights: &TileWeights,
        rows: &mut [f32],
        width: usize,
    ) {
        let tables = weigh::<V>(weights, &mut self.tables);
        for (block, rows) in rows.chunks_mut(BLOCK * width).enumerate() {
            let subsets = find_subsets::<V>(confirmed, block, tables.len(), &mut self.subsets);
            for (at, rows) in rows.chunks_mut(WORDS * width).enumerate() {
                let mut run = sums(tables, subsets, at);
                for (column, sums) in run.iter_mut().enumerate() {
                    *sums = scaled(*sums, weights.each[column / METHODS].share);
                }
                write_rows(run, rows, width);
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
        totals.resize(words.next_multiple_of(WORDS) * PAPER, 0.0);
        let totals: &mut [Run<[f64; LANES]>] = bytemuck::cast_slice_mut(totals);
        let (tables, unit) =
            (weigh::<V>(weights, &mut self.tables), weights.together(|it| it.unit()));
        for (block, totals) in totals.chunks_mut(BLOCK / WORDS).enumerate() {
            let subsets = find_subsets::<V>(confirmed, block, tables.len(), &mut self.subsets);
            for (at, totals) in totals.iter_mut().enumerate() {
                for (column, sums) in sums(tables, subsets, at).iter().enumerate() {
                    for (total, &sum) in totals[column].iter_mut().zip(sums.lanes()) {
                        *total += f64::from(sum as i32) * unit[column / METHODS];
                    }
                }
            }
        }
    }

    /// Writes the rows of a list from its `totals`, each times the `scale` of its weighting.
    #[inline(always)]
    pub fn write_totals<V: Vector>(totals: &[f64], scale: Masses, rows: &mut [f32], width: usize) {
        let totals: &[Run<[f64; LANES]>] = bytemuck::cast_slice(totals);
        for (totals, rows) in totals.iter().zip(rows.chunks_mut(WORDS * width)) {
            let mut run = [V::splat(0); RUN];
            for (column, shares) in run.iter_mut().enumerate() {
                let (totals, scale) = (&totals[column], scale[column / METHODS]);
                *shares = V::from_fn(|lane| ((totals[lane] * scale) as f32).to_bits());
            }
            write_rows(run, rows, width);
        }
    }
}

/// For lists of one team. A look-up is then the whole sum, and so the tables can hold posteriors.
pub(super) struct OneTeam<V> {
    tables: [V; WEIGHTINGS],
    /// The place among the window's weights that each table was made from.
    made_from: [Option<usize>; WEIGHTINGS],
}

impl<V: Vector> OneTeam<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { tables: [V::splat(0); _], made_from: [None; _] }
    }

    /// Takes the weights of the window's nth tile.
    #[inline(always)]
    pub fn weigh(&mut self, weights: &[WindowWeights; WEIGHTINGS], nth: usize) {
        for (weighting, all) in weights.iter().enumerate() {
            if self.made_from[weighting].replace(all.places[nth]) != Some(all.places[nth]) {
                let Weights { units, always, share, .. } = all.of(nth);
                let team = units.first_chunk().expect("zeros follow the units");
                self.tables[weighting] = scaled(table_of(team, always), share);
            }
        }
    }

    #[inline(always)]
    pub fn write(&self, confirmed: Confirmed, rows: &mut [f32], width: usize) {
        for (block, rows) in rows.chunks_mut(BLOCK * width).enumerate() {
            let mut subsets = [V::splat(0); METHODS];
            for (method, subsets) in subsets.iter_mut().enumerate() {
                *subsets = subsets_of(masks_of(confirmed, block, method), 0);
            }
            look_up_rows(self.tables, subsets, rows, width);
        }
    }
}

/// The bits of the floats that these `sums` come to.
#[inline(always)]
fn scaled<V: Vector>(sums: V, scale: f64) -> V {
    V::from_fn(|lane| ((f64::from(sums.lanes()[lane] as i32) * scale) as f32).to_bits())
}

/// Makes each team's tables. The first team's also have the units that every word gets.
#[inline(always)]
fn weigh<'a, V: Vector>(weights: &TileWeights, room: &'a mut Scratch) -> &'a mut [[V; WEIGHTINGS]] {
    let tables = room.take::<[V; WEIGHTINGS]>(weights.aligned.div_ceil(TEAM).max(1));
    for (weighting, weights) in weights.each.iter().enumerate() {
        let mut always = weights.always;
        for (tables, team) in tables.iter_mut().zip(weights.units.as_chunks().0) {
            tables[weighting] = table_of(team, std::mem::take(&mut always));
        }
    }
    tables
}

/// The units of each subset of a `team`, with those that it `always` has.
#[inline(always)]
fn table_of<V: Vector>(team: &[u32; TEAM], always: u32) -> V {
    let mut table = V::splat(always);
    for (member, &units) in team.iter().enumerate() {
        let is_in = V::from_fn(|subset| (subset as u32 >> member & 1).wrapping_neg());
        table = table.wrapping_add(V::splat(units) & is_in);
    }
    table
}

/// Turns the hypotheses' masks for one block of words into the subsets of this many `teams`.
#[inline(always)]
fn find_subsets<'a, V: Vector>(
    confirmed: Confirmed,
    block: usize,
    teams: usize,
    room: &'a mut Scratch,
) -> &'a [[V; METHODS]] {
    let subsets = room.take::<[V; METHODS]>(teams);
    for method in 0..METHODS {
        let masks = masks_of(confirmed, block, method);
        for (team, subsets) in (0..TILE / TEAM).zip(subsets.iter_mut()) {
            subsets[method] = subsets_of(masks, team);
        }
    }
    subsets
}

/// One method's masks for a block of words, by history, team and member.
type Masks<'a> = [&'a [[u32; TEAM]]; HISTORIES];

#[inline(always)]
fn masks_of(confirmed: Confirmed<'_>, block: usize, method: usize) -> Masks<'_> {
    let of = |history: usize| confirmed.masks(block, history * METHODS + method).as_chunks().0;
    [of(0), of(1), of(2), of(3)]
}

#[inline(always)]
fn subsets_of<V: Vector>([a, b, c, d]: Masks, team: usize) -> V {
    let members = V::of_quarters([&a[team], &b[team], &c[team], &d[team]]);
    swap_corners(swap_corners(members, 1, 0x5555_5555), 2, 0x3333_3333)
}

/// Four bits of four lanes make a square. In each part of it with sides of twice `side`, this swaps
/// the two corners that are off the diagonal. Done for both sizes, that transposes the square.
#[inline(always)]
fn swap_corners<V: Vector>(rows: V, side: u32, low_bits: u32) -> V {
    let is_upper = |lane: usize| lane as u32 & side == 0;
    let partners = rows.permuted(V::from_fn(|lane| lane as u32 ^ side));
    let turns = V::from_fn(|lane| if is_upper(lane) { side } else { u32::BITS - side });
    let kept = V::from_fn(|lane| if is_upper(lane) { low_bits } else { !low_bits });
    rows & kept | partners.rotate_left(turns) & !kept
}

/// The sums of the nth four words of a block.
#[inline(always)]
fn sums<V: Vector>(tables: &[[V; WEIGHTINGS]], subsets: &[[V; METHODS]], nth: usize) -> Run<V> {
    let mut sums = [V::splat(0); RUN];
    let turns = turns(nth);
    for (tables, subsets) in tables.iter().zip(subsets) {
        for (method, subsets) in subsets.iter().enumerate() {
            let subsets = subsets.rotate_left(turns);
            for (weighting, table) in tables.iter().enumerate() {
                let sum = &mut sums[weighting * METHODS + method];
                *sum = sum.wrapping_add(table.permuted(subsets));
            }
        }
    }
    sums
}
