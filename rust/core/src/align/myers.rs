//! Myers' bit-parallel edit distance (1999) in Hyyrö's form, with a walk back, across lanes.
//!
//! Rows are the translation's words, a bit each, in blocks of 32. Columns are a hypothesis's.
//! Each pass takes one block through all columns, so that its state stays in registers. `ALONE`
//! says that there is one block, which has nothing to hand on to another.

use super::id_pattern::IdPattern;
use super::pattern::{BLOCK, Pattern};
use crate::lists::{Batch, Hypothesis, Span};
use crate::simd::{MOST_LANES, Vector, one_turn_at_a_time};
use crate::text::is_space;

/// Past this many words, align one text at a time: each lane takes memory by the square of them.
pub(crate) const LONG: usize = 1000;
pub(crate) const HISTORIES: usize = 4;
/// Lev, Target and Any.
pub(crate) const METHODS: usize = 3;
pub(crate) const LEV: usize = 0;
const TARGET: usize = 1;
pub(crate) const ANY: usize = 2;

/// A translation that is ready to be matched, as words or as token ids.
#[derive(Clone, Copy)]
pub(crate) enum Prepared<'a, 'b> {
    Words(&'a Pattern<'b>),
    Ids(&'a IdPattern<'b>),
}

impl Prepared<'_, '_> {
    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Self::Words(pattern) => pattern.len(),
            Self::Ids(pattern) => pattern.len(),
        }
    }

    #[inline(always)]
    pub fn blocks(self) -> usize {
        self.len().div_ceil(BLOCK).max(1)
    }
}

/// What the walk back needs of one block of one column.
#[derive(Clone, Copy)]
struct Cell<V> {
    /// Rows whose word is the column's.
    equal: V,
    /// Rows where the diagonal step is optimal. After the walk, the row where it was taken.
    diagonal: V,
    /// Rows where the walk leaves this column, rather than skip a word of the translation.
    exit: V,
}

/// What one block hands to the next, in one column.
#[derive(Clone, Copy)]
struct Carry<V> {
    rise: V,
    fall: V,
    /// Lanes whose walk has found no exit in the blocks above.
    searching: V,
}

pub(crate) struct Aligner<V> {
    /// By column, block and lane.
    masks: Vec<u32>,
    /// By block and column.
    cells: Vec<Cell<V>>,
    carries: Vec<Carry<V>>,
    /// For each block, method and history, the words of the translation that are confirmed.
    confirmed: Vec<[[V; HISTORIES]; METHODS]>,
    lengths: [u32; MOST_LANES],
    columns: usize,
}

/// `bits << 1` across blocks: takes the carry of the block below, and leaves its own.
#[inline(always)]
fn shift_up<V: Vector>(bits: V, carry: &mut V) -> V {
    bits.wrapping_add(bits) | std::mem::replace(carry, bits.shift_right(31))
}

impl<V: Vector> Aligner<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            masks: Vec::new(),
            cells: Vec::new(),
            carries: Vec::new(),
            confirmed: Vec::new(),
            lengths: [0; _],
            columns: 0,
        }
    }

    #[inline(always)]
    fn first_carry() -> Carry<V> {
        Carry { rise: V::splat(1), fall: V::splat(0), searching: V::splat(u32::MAX) }
    }

    /// Aligns up to `V::LANES` texts, one in each lane.
    #[inline(always)]
    pub fn align(
        &mut self,
        pattern: &Pattern,
        buffer: &[u8],
        texts: impl Iterator<Item = Span> + Clone,
    ) {
        self.scan(pattern, buffer, texts, pattern.blocks());
        self.align_scanned(pattern.len());
    }

    /// Aligns up to `V::LANES` hypotheses, one in each lane.
    #[inline(always)]
    pub fn align_group(&mut self, translation: Prepared, batch: &Batch, group: &[Hypothesis]) {
        let (buffer, texts) = (batch.buffer().as_bytes(), group.iter().map(|it| it.passage.keys));
        // With a known number of blocks, the loop over them unrolls.
        match (translation, translation.blocks()) {
            (Prepared::Words(pattern), 1) => self.scan(pattern, buffer, texts, 1),
            (Prepared::Words(pattern), 2) => self.scan(pattern, buffer, texts, 2),
            (Prepared::Words(pattern), blocks) => self.scan(pattern, buffer, texts, blocks),
            (Prepared::Ids(pattern), 1) => self.scan_ids(pattern, batch, group, 1),
            (Prepared::Ids(pattern), 2) => self.scan_ids(pattern, batch, group, 2),
            (Prepared::Ids(pattern), blocks) => self.scan_ids(pattern, batch, group, blocks),
        }
        self.align_scanned(translation.len());
    }

    #[inline(always)]
    fn scan_ids(
        &mut self,
        pattern: &IdPattern,
        batch: &Batch,
        group: &[Hypothesis],
        blocks: usize,
    ) {
        (self.lengths, self.columns) = ([0; _], 0);
        for (lane, hypothesis) in group.iter().enumerate() {
            let ids = batch.details.token_ids.get(hypothesis.row);
            if self.masks.len() < ids.len() * blocks * V::LANES {
                self.masks.resize(ids.len() * blocks * V::LANES, 0);
            }
            pattern.scan::<V>(ids, blocks, lane, &mut self.masks);
            (self.lengths[lane], self.columns) = (ids.len() as u32, self.columns.max(ids.len()));
        }
    }

    /// Aligns the masks against a translation of this many `rows`.
    #[inline(always)]
    fn align_scanned(&mut self, rows: usize) {
        let (zero, blocks) = (V::splat(0), rows.div_ceil(BLOCK).max(1));
        if self.cells.len() < self.columns * blocks {
            self.cells
                .resize(self.columns * blocks, Cell { equal: zero, diagonal: zero, exit: zero });
        }
        self.confirmed.resize(blocks, [[zero; _]; _]);
        if blocks == 1 {
            self.forward::<true>(0);
            self.backward::<true>(0, rows);
        } else {
            self.carries.clear();
            self.carries.resize(self.columns, Self::first_carry());
            for block in 0..blocks {
                self.forward::<false>(block);
            }
            for block in (0..blocks).rev() {
                self.backward::<false>(block, BLOCK.min(rows - block * BLOCK));
            }
        }
        let mut carries = [V::splat(1); HISTORIES];
        for [_, target, _] in &mut self.confirmed {
            for history in 1..HISTORIES {
                target[history] = target[0] & shift_up(target[history - 1], &mut carries[history]);
            }
        }
    }

    /// Turns each text into masks.
    #[inline(always)]
    fn scan(
        &mut self,
        pattern: &Pattern,
        buffer: &[u8],
        texts: impl Iterator<Item = Span> + Clone,
        blocks: usize,
    ) {
        let longest = texts
            .clone()
            .inspect(|_| one_turn_at_a_time())
            .map(|text| match text.end - text.start {
                bytes @ ..=4096 => bytes / 2,
                _ => buffer[text.start..text.end]
                    .split(|&it| is_space(it.into()))
                    .filter(|it| !it.is_empty())
                    .count(),
            })
            .max()
            .unwrap_or(0);
        let room = (longest + 2) * blocks * V::LANES;
        if self.masks.len() < room {
            self.masks.resize(room, 0);
        }
        pattern.write_opening::<V>(blocks, &mut self.masks);
        (self.lengths, self.columns) = ([0; _], 0);
        for (lane, text) in texts.enumerate() {
            // The processor does not look across pages for the texts that come next.
            (0..6).for_each(|line| V::prefetch(buffer, text.start + 4096 + 64 * line));
            let length = pattern.scan::<V>(buffer, text, blocks, &mut self.masks[lane..]);
            (self.lengths[lane], self.columns) = (length as u32, self.columns.max(length));
        }
    }

    #[inline(always)]
    fn forward<const ALONE: bool>(&mut self, block: usize) {
        let (zero, ones) = (V::splat(0), V::splat(u32::MAX));
        let (mut rises, mut falls, mut in_place) = (ones, zero, zero);
        let mut remaining = V::load(&self.lengths);
        let blocks = if ALONE { 1 } else { self.confirmed.len() };
        let masks = self.masks.chunks_exact(blocks * V::LANES);
        let cells = &mut self.cells[block * self.columns..][..self.columns];
        for (column, (cell, masks)) in cells.iter_mut().zip(masks).enumerate() {
            // Past its hypothesis's end, a lane matches nothing and the walk goes straight through.
            let active = remaining.greater(zero);
            remaining = remaining.wrapping_add(ones);
            let equal = V::load(&masks[block * V::LANES..]) & active;
            if column / BLOCK == block {
                in_place = in_place | equal & V::splat(1 << (column % BLOCK));
            }

            let carry = if ALONE { &mut Self::first_carry() } else { &mut self.carries[column] };
            let seeds = equal | carry.fall;
            let free = ((seeds & rises).wrapping_add(rises) ^ rises) | seeds | falls;
            let across_rises = shift_up(falls | !(free | rises), &mut carry.rise);
            let across_falls = shift_up(rises & free, &mut carry.fall);
            rises = across_falls | !(free | across_rises);
            falls = across_rises & free;

            let diagonal = equal | !free & active;
            *cell = Cell { equal, diagonal, exit: diagonal | !(rises & active) };
        }
        self.confirmed[block][TARGET][0] = in_place;
    }

    /// In each column, the walk skips rows up to the nearest exit: one search for the highest bit.
    #[inline(always)]
    fn backward<const ALONE: bool>(&mut self, block: usize, rows: usize) {
        let (below, cells) = self.cells.split_at_mut(block * self.columns);
        let cells = &mut cells[..self.columns];
        let below = block.checked_sub(1).map(|block| &below[block * self.columns..]);
        // The rows that the walk has yet to pass.
        let mut ahead = V::splat(((1u64 << rows) - 1) as u32);
        let [mut linked, mut anywhere] = [[V::splat(0); HISTORIES]; 2];
        for column in (0..cells.len()).rev() {
            let carry = if ALONE { &mut Self::first_carry() } else { &mut self.carries[column] };
            let (cell, searching) = (&mut cells[column], carry.searching);
            let reached = (cell.exit & ahead).smear();
            let link = (reached ^ reached.shift_right(1)) & cell.diagonal & searching;
            ahead = ((reached ^ link) & searching) | (ahead & !searching);
            carry.searching = searching & reached.is_zero();
            cell.diagonal = link;

            let mut matched = V::splat(u32::MAX);
            for back in 0..HISTORIES {
                matched = matched
                    & match (column.checked_sub(back), below) {
                        (Some(earlier), Some(below)) if back > 0 => {
                            cells[earlier].equal.shift_left(back as u32)
                                | below[earlier].equal.shift_right((BLOCK - back) as u32)
                        }
                        (Some(earlier), _) => cells[earlier].equal.shift_left(back as u32),
                        // The padding before the first word matches only the same padding.
                        (None, _) => V::splat(u32::from(block == 0) << column),
                    };
                anywhere[back] = anywhere[back] | matched;
                linked[back] = linked[back] | matched & link;
            }
        }
        (self.confirmed[block][LEV], self.confirmed[block][ANY]) = (linked, anywhere);
    }

    /// In each lane, the words of one block that the hypothesis confirms, by method and history.
    #[inline(always)]
    pub fn confirmed(&self, block: usize) -> &[[V; HISTORIES]; METHODS] {
        &self.confirmed[block]
    }

    #[inline(always)]
    pub fn length(&self, lane: usize) -> usize {
        self.lengths[lane] as usize
    }

    /// The word of the translation that a word of a hypothesis is linked to.
    #[inline(always)]
    pub fn link(&self, lane: usize, column: usize) -> Option<usize> {
        for block in 0..self.confirmed.len() {
            let mut lanes = [0; MOST_LANES];
            self.cells[block * self.columns + column].diagonal.store(&mut lanes);
            if lanes[lane] != 0 {
                return Some(block * BLOCK + lanes[lane].trailing_zeros() as usize);
            }
        }
        None
    }
}
