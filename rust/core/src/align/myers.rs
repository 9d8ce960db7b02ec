//! Myers' bit-parallel edit distance (1999) in Hyyrö's form, with a walk back, across lanes.
//!
//! Rows are the translation's words, a bit each, in blocks of 32. Columns are a hypothesis's.

use super::pattern::{BLOCK, Pattern, for_each_word};
use crate::lists::Span;
use crate::simd::{MOST_LANES, Vector};

pub(crate) const HISTORIES: usize = 4;
/// Lev, Target and Any.
pub(crate) const METHODS: usize = 3;
const LEV: usize = 0;
const TARGET: usize = 1;
const ANY: usize = 2;

/// What the walk back needs of one block of one column.
#[derive(Clone, Copy)]
struct Cell<V> {
    /// Rows whose word matches the column's, with each length of history.
    matches: [V; HISTORIES],
    /// Rows where the diagonal step is optimal. After the walk, the row where it was taken.
    diagonal: V,
    /// Rows where the walk leaves this column, rather than skip a word of the translation.
    exit: V,
}

/// One block's state as the columns go by.
#[derive(Clone, Copy)]
struct Block<V> {
    rises: V,
    falls: V,
    previous: [V; HISTORIES],
    /// The rows that the walk back has yet to pass.
    ahead: V,
    /// For each method and history, the words of the translation that are confirmed.
    confirmed: [[V; HISTORIES]; METHODS],
}

pub(crate) struct Aligner<V> {
    /// By column, block and lane.
    masks: Vec<u32>,
    cells: Vec<Cell<V>>,
    blocks: Vec<Block<V>>,
    lengths: [u32; MOST_LANES],
}

/// `bits << 1` across blocks: takes the carry of the block below, and leaves its own.
#[inline(always)]
fn shift_up<V: Vector>(bits: V, carry: &mut V) -> V {
    bits.wrapping_add(bits) | std::mem::replace(carry, bits.shift_right(31))
}

impl<V: Vector> Aligner<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { masks: Vec::new(), cells: Vec::new(), blocks: Vec::new(), lengths: [0; MOST_LANES] }
    }

    /// Aligns up to `V::LANES` texts, one in each lane.
    #[inline(always)]
    pub fn align(&mut self, pattern: &Pattern, buffer: &[u8], texts: impl Iterator<Item = Span>) {
        let (zero, ones) = (V::splat(0), V::splat(u32::MAX));
        let first = Block {
            rises: ones,
            falls: zero,
            previous: [zero; _],
            ahead: ones,
            confirmed: [[zero; _]; _],
        };
        let mut blocks = std::mem::take(&mut self.blocks);
        blocks.clear();
        // Most sentences fit one block, whose state then stays in registers.
        if pattern.blocks() == 1 {
            let mut only = [first];
            self.run(pattern, buffer, texts, &mut only);
            blocks.extend(only);
        } else {
            blocks.resize(pattern.blocks(), first);
            self.run(pattern, buffer, texts, &mut blocks);
        }
        self.blocks = blocks;
    }

    #[inline(always)]
    fn run(
        &mut self,
        pattern: &Pattern,
        buffer: &[u8],
        texts: impl Iterator<Item = Span>,
        blocks: &mut [Block<V>],
    ) {
        let columns = self.scan(pattern, buffer, texts, blocks.len());
        let zero = V::splat(0);
        if self.cells.len() < columns * blocks.len() {
            self.cells.resize(
                columns * blocks.len(),
                Cell { matches: [zero; _], diagonal: zero, exit: zero },
            );
        }
        self.forward(columns, blocks);
        let rows_in_last = pattern.len() - (blocks.len() - 1) * BLOCK;
        blocks[blocks.len() - 1].ahead = V::splat(((1u64 << rows_in_last) - 1) as u32);
        self.backward(columns, blocks);
    }

    /// Turns each text into masks, and gives the most words that any has.
    #[inline(always)]
    fn scan(
        &mut self,
        pattern: &Pattern,
        buffer: &[u8],
        texts: impl Iterator<Item = Span>,
        blocks: usize,
    ) -> usize {
        self.lengths = [0; MOST_LANES];
        let stride = blocks * V::LANES;
        for (lane, text) in texts.enumerate() {
            let room = ((text.end - text.start) / 2 + 1) * stride;
            if self.masks.len() < room {
                self.masks.resize(room, 0);
            }
            let (masks, mut column) = (&mut self.masks[..], 0);
            for_each_word::<V>(
                buffer,
                text,
                #[inline(always)]
                |start, end| {
                    for (block, &mask) in
                        pattern.masks(buffer, start, end, blocks).iter().enumerate()
                    {
                        masks[column * stride + block * V::LANES + lane] = mask;
                    }
                    column += 1;
                },
            );
            self.lengths[lane] = column as u32;
        }
        self.lengths.into_iter().max().unwrap_or(0) as usize
    }

    #[inline(always)]
    fn forward(&mut self, columns: usize, blocks: &mut [Block<V>]) {
        let (zero, one, lengths) = (V::splat(0), V::splat(1), V::load(&self.lengths));
        let count = blocks.len();
        for column in 0..columns {
            // Past its hypothesis's end, a lane matches nothing and the walk goes straight through.
            let active = lengths.greater(V::splat(column as u32));
            let (mut rise_carry, mut fall_carry) = (one, zero);
            // The padding before the first word matches only the padding before the first word.
            let mut history_carries = [if column == 0 { one } else { zero }; HISTORIES];
            for (index, block) in blocks.iter_mut().enumerate() {
                let equal = V::load(&self.masks[(column * count + index) * V::LANES..]) & active;
                let mut matches = [equal; HISTORIES];
                for history in 1..HISTORIES {
                    matches[history] = equal
                        & shift_up(block.previous[history - 1], &mut history_carries[history]);
                }
                block.previous = matches;
                for (confirmed, matched) in block.confirmed[ANY].iter_mut().zip(matches) {
                    *confirmed = *confirmed | matched;
                }
                let own_row = if column / BLOCK == index { 1 << (column % BLOCK) } else { 0 };
                block.confirmed[TARGET][0] = block.confirmed[TARGET][0] | equal & V::splat(own_row);

                let seeds = equal | fall_carry;
                let free = ((seeds & block.rises).wrapping_add(block.rises) ^ block.rises)
                    | seeds
                    | block.falls;
                let across_rises = shift_up(block.falls | !(free | block.rises), &mut rise_carry);
                let across_falls = shift_up(block.rises & free, &mut fall_carry);
                block.rises = across_falls | !(free | across_rises);
                block.falls = across_rises & free;

                let diagonal = (equal | !free) & active;
                let exit = diagonal | !(block.rises & active);
                self.cells[column * count + index] = Cell { matches, diagonal, exit };
            }
        }
        let mut carries = [one; HISTORIES];
        for block in blocks {
            let target = &mut block.confirmed[TARGET];
            for history in 1..HISTORIES {
                target[history] = target[0] & shift_up(target[history - 1], &mut carries[history]);
            }
        }
    }

    /// In each column, the walk skips rows up to the nearest exit: one search for the highest bit.
    #[inline(always)]
    fn backward(&mut self, columns: usize, blocks: &mut [Block<V>]) {
        let count = blocks.len();
        for column in (0..columns).rev() {
            let mut searching = V::splat(u32::MAX);
            for (index, block) in blocks.iter_mut().enumerate().rev() {
                let cell = &mut self.cells[column * count + index];
                let reached = (cell.exit & block.ahead).smear();
                let link = (reached ^ reached.shift_right(1)) & cell.diagonal & searching;
                block.ahead = ((reached ^ link) & searching) | (block.ahead & !searching);
                searching = searching & reached.is_zero();
                cell.diagonal = link;
                for (confirmed, matched) in block.confirmed[LEV].iter_mut().zip(cell.matches) {
                    *confirmed = *confirmed | link & matched;
                }
            }
        }
    }

    /// In each lane, the words of one block that the hypothesis confirms.
    #[inline(always)]
    pub fn confirmed(&self, block: usize, method: usize, history: usize) -> V {
        self.blocks[block].confirmed[method][history]
    }

    #[inline(always)]
    pub fn length(&self, lane: usize) -> usize {
        self.lengths[lane] as usize
    }

    /// The word of the translation that a word of a hypothesis is linked to.
    #[inline(always)]
    pub fn link(&self, lane: usize, column: usize) -> Option<usize> {
        let count = self.blocks.len();
        for (block, cell) in self.cells[column * count..][..count].iter().enumerate() {
            let mut lanes = [0; MOST_LANES];
            cell.diagonal.store(&mut lanes);
            if lanes[lane] != 0 {
                return Some(block * BLOCK + lanes[lane].trailing_zeros() as usize);
            }
        }
        None
    }
}
