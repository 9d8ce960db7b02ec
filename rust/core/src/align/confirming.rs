//! Finds the words of each translation that its hypothesis confirms, once the two are aligned.

use bytemuck::{cast_slice, cast_slice_mut};

use super::myers::{BLOCK, Table, shift_up};
use crate::simd::Vector;

/// A word is confirmed alone, or with the one, two or three words before it.
pub(crate) const HISTORIES: usize = 4;
/// Lev, Target and Any.
pub(crate) const METHODS: usize = 3;
pub(crate) const LEV: usize = 0;
const TARGET: usize = 1;
pub(crate) const ANY: usize = 2;
/// The ways to confirm a word, by history and then method.
pub(crate) const KINDS: usize = HISTORIES * METHODS;

/// The lanes of a table that one vector holds. The sums for two would not fit in AVX2's registers.
pub(super) struct Part<'a, V> {
    /// The table's cells, where each has `parts` vectors and this one's is the `nth`.
    equal: &'a [V],
    links: &'a [V],
    parts: usize,
    nth: usize,
    blocks: usize,
    /// What each block leaves for the next: for each column, and for each history of Target.
    carries: &'a mut [V],
    target_carries: [V; HISTORIES],
}

impl<'a, V: Vector> Part<'a, V> {
    /// The `nth` part of a `table` that has been walked. Its exits are done with, and are written over.
    #[inline(always)]
    pub fn of<Whole: Vector<Single = V>>(table: &'a mut Table<Whole>, nth: usize) -> Self {
        Self {
            equal: cast_slice(table.equal),
            links: cast_slice(table.diagonal),
            parts: Whole::LANES / V::LANES,
            nth,
            blocks: table.blocks,
            carries: cast_slice_mut(table.exit),
            target_carries: [V::splat(1); HISTORIES],
        }
    }

    /// The words of one block that each lane's hypothesis confirms, for each of the kinds.
    ///
    /// The blocks must be taken in order, since each leaves its carries for the next.
    #[inline(always)]
    pub fn confirmed(&mut self, block: usize) -> [V; KINDS] {
        let (linked, anywhere) = match (self.blocks, block) {
            (1, _) => self.match_histories::<false, false>(0, 1),
            (blocks, 0) => self.match_histories::<false, true>(0, blocks),
            (blocks, _) if block + 1 == blocks => {
                self.match_histories::<true, false>(block, blocks)
            }
            (blocks, _) => self.match_histories::<true, true>(block, blocks),
        };
        let (mut in_place, mut row) = (V::splat(0), V::splat(1));
        let column_size = self.blocks * self.parts;
        let mut cell = block * BLOCK * column_size + block * self.parts + self.nth;
        let end = self.equal.len().min(cell + BLOCK * column_size);
        while cell < end {
            in_place = in_place | self.equal[cell] & row;
            (row, cell) = (row.wrapping_add(row), cell + column_size);
        }
        let (mut kinds, mut target) = ([in_place; KINDS], in_place);
        for history in 0..HISTORIES {
            kinds[history * METHODS + LEV] = linked[history];
            kinds[history * METHODS + TARGET] = target;
            kinds[history * METHODS + ANY] = anywhere[history];
            target = in_place & shift_up(target, &mut self.target_carries[history]);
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
        let (size, own) = (blocks * self.parts, block * self.parts + self.nth);
        let columns = self.equal.chunks_exact(size).zip(self.links.chunks_exact(size));
        for ((equal, links), carries) in columns.zip(self.carries.iter_mut()) {
            let (equal, link) = (equal[own], links[own]);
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
