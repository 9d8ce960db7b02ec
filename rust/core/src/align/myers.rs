//! Myers' bit-parallel edit distance (1999) in Hyyrö's form, with a walk back, across lanes.
//!
//! Each lane holds one pair. Rows are the translation's words, a bit each, in blocks of 32. Columns
//! are the hypothesis's words. A pass takes its state as an array with an item for each block.
//! Where that has a fixed size, the compiler keeps all of it in registers.

use std::ops::Range;

use crate::simd::Vector;

/// The rows that one mask covers.
pub(crate) const BLOCK: usize = 32;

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
pub(super) fn shift_up<V: Vector>(bits: V, carry: &mut V) -> V {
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
}
