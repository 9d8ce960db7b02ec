//! Myers' bit-parallel edit distance (1999) in Hyyrö's form, with a walk back, across lanes.
//!
//! Each lane holds one pair. Rows are the translation's words, a bit each, in blocks of 32. Columns
//! are the hypothesis's words. A pass takes its state as an array with an item for each block.
//! Where that has a fixed size, the compiler keeps all of it in registers.

use std::ops::Range;

use crate::simd::Vector;

/// The rows that one mask covers.
pub(crate) const BLOCK: usize = 32;
/// A word is confirmed alone, or with the one, two or three words before it.
pub(crate) const HISTORIES: usize = 4;
/// Lev, Target and Any.
pub(crate) const METHODS: usize = 3;
pub(crate) const LEV: usize = 0;
const TARGET: usize = 1;
pub(crate) const ANY: usize = 2;
/// The ways to confirm a word, by history and then method.
pub(crate) const KINDS: usize = HISTORIES * METHODS;

/// The table of all lanes' pairs. Each slice has a mask for each column and block, in that order.
pub(super) struct Table<'a, V> {
    /// Rows whose word is the column's. Past the end of a lane's hypothesis, it may hold anything.
    pub equal: &'a mut [V],
    /// Rows where the diagonal step is optimal. After the walk, the row where it was taken.
    pub diagonal: &'a mut [V],
    /// Rows where the walk leaves this column, rather than skip a word of the translation.
    pub exit: &'a mut [V],
    pub blocks: usize,
}

/// `bits << 1` across blocks: takes the carry of the block below, and leaves its own.
#[inline(always)]
fn shift_up<V: Vector>(bits: V, carry: &mut V) -> V {
    bits.wrapping_add(bits) | std::mem::replace(carry, bits.shift_right(31))
}

impl<V: Vector> Table<'_, V> {
    /// Aligns hypotheses of these `lengths`, which come with the least of them.
    /// `last_rows` has a bit for each row of the last block.
    #[inline(always)]
    pub fn align(&mut self, lengths: (V, usize), last_rows: V) {
        let (zero, ones) = (V::splat(0), V::splat(u32::MAX));
        match self.blocks {
            1 => {
                self.forward(lengths, &mut [(ones, zero)]);
                self.walk_back(&mut [last_rows]);
            }
            2 => {
                self.forward(lengths, &mut [(ones, zero); 2]);
                self.walk_back(&mut [ones, last_rows]);
            }
            blocks => {
                self.forward(lengths, &mut vec![(ones, zero); blocks]);
                let mut ahead = vec![ones; blocks];
                ahead[blocks - 1] = last_rows;
                self.walk_back(&mut ahead);
            }
        }
    }

    /// `steps` has, for each block, the rows where the distance rises and falls down a column.
    #[inline(always)]
    fn forward(&mut self, (lengths, shortest): (V, usize), steps: &mut [(V, V)]) {
        // Until the first hypothesis ends, no lane has to be switched off.
        self.fill_columns::<false>(0..shortest, lengths, steps);
        self.fill_columns::<true>(shortest..self.equal.len() / steps.len(), lengths, steps);
    }

    #[inline(always)]
    fn fill_columns<const SOME_END: bool>(
        &mut self,
        columns: Range<usize>,
        lengths: V,
        steps: &mut [(V, V)],
    ) {
        let (zero, ones, blocks) = (V::splat(0), V::splat(u32::MAX), steps.len());
        let (cells, mut column) =
            (columns.start * blocks..columns.end * blocks, V::splat(columns.start as u32));
        let columns = self.equal[cells.clone()].chunks_exact_mut(blocks);
        let columns = columns.zip(self.diagonal[cells.clone()].chunks_exact_mut(blocks));
        for ((equal, diagonal), exit) in columns.zip(self.exit[cells].chunks_exact_mut(blocks)) {
            // Past its hypothesis's end, a lane matches nothing and the walk goes straight through.
            let active = if SOME_END { lengths.greater(column) } else { ones };
            column = column.wrapping_add(V::splat(1));
            let (mut no_rise_carry, mut fall_carry) = (zero, zero);
            for (block, (rises, falls)) in steps.iter_mut().enumerate() {
                let matches = equal[block] & active;
                let seeds = matches | fall_carry;
                let free = ((seeds & *rises).wrapping_add(*rises) ^ *rises) | (seeds | *falls);
                // Above the first row the distance always rises, which a shift of the opposite says.
                let no_across_rises = shift_up(!*falls & (free | *rises), &mut no_rise_carry);
                let across_falls = shift_up(*rises & free, &mut fall_carry);
                *rises = across_falls | !free & no_across_rises;
                *falls = !no_across_rises & free;

                if SOME_END {
                    equal[block] = matches;
                }
                diagonal[block] = matches | !free & active;
                exit[block] = diagonal[block] | !(*rises & active);
            }
        }
    }

    /// In each column, the walk skips rows up to the nearest exit: one search for the highest bit.
    ///
    /// `ahead` has, for each block, the rows that the walk has yet to pass.
    #[inline(always)]
    fn walk_back(&mut self, ahead: &mut [V]) {
        let blocks = ahead.len();
        let columns = self.diagonal.rchunks_exact_mut(blocks).zip(self.exit.rchunks_exact(blocks));
        for (diagonal, exit) in columns {
            // The lanes whose walk has found no exit in the blocks above.
            let mut searching = V::splat(u32::MAX);
            for block in (0..blocks).rev() {
                let exits = exit[block] & ahead[block];
                let (nearest, reached) = exits.highest_bit();
                let link = nearest & (diagonal[block] & searching);
                ahead[block] = (reached ^ link) & searching | ahead[block] & !searching;
                searching = searching & exits.is_zero();
                diagonal[block] = link;
            }
        }
    }

    /// The words of one block that each lane's hypothesis confirms, for each of the kinds.
    ///
    /// The blocks must be taken in order, since each leaves its carries for the next: those of
    /// Target in `target_carries`, and the others in the table's exits, which are done with.
    #[inline(always)]
    pub fn confirmed(&mut self, block: usize, target_carries: &mut [V; HISTORIES]) -> [V; KINDS] {
        let (linked, anywhere) = match (self.blocks, block) {
            (1, _) => self.match_histories::<false, false>(0, 1),
            (blocks, 0) => self.match_histories::<false, true>(0, blocks),
            (blocks, _) if block + 1 == blocks => {
                self.match_histories::<true, false>(block, blocks)
            }
            (blocks, _) => self.match_histories::<true, true>(block, blocks),
        };
        let (mut in_place, mut row) = (V::splat(0), V::splat(1));
        let mut cell = block * BLOCK * self.blocks + block;
        let end = self.equal.len().min(cell + BLOCK * self.blocks);
        while cell < end {
            in_place = in_place | self.equal[cell] & row;
            (row, cell) = (row.wrapping_add(row), cell + self.blocks);
        }
        let (mut kinds, mut target) = ([in_place; KINDS], in_place);
        for history in 0..HISTORIES {
            kinds[history * METHODS + LEV] = linked[history];
            kinds[history * METHODS + TARGET] = target;
            kinds[history * METHODS + ANY] = anywhere[history];
            target = in_place & shift_up(target, &mut target_carries[history]);
        }
        kinds
    }

    /// For each history, the rows that match with it in their linked column, and in any column.
    #[inline(always)]
    fn match_histories<const HAS_BELOW: bool, const HAS_ABOVE: bool>(
        &mut self,
        block: usize,
        blocks: usize,
    ) -> ([V; HISTORIES], [V; HISTORIES]) {
        let zero = V::splat(0);
        let (mut linked, mut anywhere) = ([zero; HISTORIES], [zero; HISTORIES]);
        // The rows whose history matched in the column before. The padding before the first word
        // matches only the same padding.
        let mut follows = [V::splat(u32::from(!HAS_BELOW)); HISTORIES - 1];
        let columns = self.equal.chunks_exact(blocks).zip(self.diagonal.chunks_exact(blocks));
        for ((equal, links), carries) in columns.zip(self.exit.iter_mut()) {
            let (equal, link) = (equal[block], links[block]);
            let matched = [equal, equal & follows[0], equal & follows[1], equal & follows[2]];
            for history in 0..HISTORIES {
                anywhere[history] = anywhere[history] | matched[history];
                linked[history] = linked[history] | matched[history] & link;
            }
            // Bit h of a carry is the top row's match with history h.
            let (from_below, mut to_above) = (*carries, zero);
            for history in 0..HISTORIES - 1 {
                follows[history] = matched[history].wrapping_add(matched[history]);
                if HAS_BELOW {
                    let carry = from_below.shift_right(history as u32) & V::splat(1);
                    follows[history] = follows[history] | carry;
                }
                to_above = to_above | matched[history].shift_right(31).shift_left(history as u32);
            }
            if HAS_ABOVE {
                *carries = to_above;
            }
        }
        (linked, anywhere)
    }
}
