//! A translation of token ids, prepared for matching: a table of masks that the id itself indexes.

use super::pattern::BLOCK;
use crate::lists::MOST_UNSPELT;
use crate::simd::Vector;

const MOST_BLOCKS: usize = MOST_UNSPELT / BLOCK;

#[derive(Debug, Default)]
pub(crate) struct IdPattern<'a> {
    ids: &'a [u32],
    /// For each id, a mask for each block. The last is for all higher ids, and stays empty.
    masks: Vec<[u32; MOST_BLOCKS]>,
}

impl<'a> IdPattern<'a> {
    #[inline(always)]
    pub fn set(&mut self, ids: &'a [u32]) {
        for &id in std::mem::replace(&mut self.ids, ids) {
            self.masks[id as usize] = [0; _];
        }
        let needed = ids.iter().fold(0, |bits, id| bits | id) as usize + 2;
        if self.masks.len() < needed {
            // The system gives zeroed memory without touching it, which growing would.
            self.masks = vec![[0; _]; (needed - 1).next_power_of_two() + 1];
        }
        for (position, &id) in ids.iter().enumerate() {
            self.masks[id as usize][position / BLOCK] |= 1 << (position % BLOCK);
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Writes the masks of a hypothesis's ids by column and block, in one lane of `to`.
    #[inline(always)]
    pub fn scan<V: Vector>(&self, ids: &[u32], blocks: usize, lane: usize, to: &mut [u32]) {
        let (table, lane) = (&self.masks[..], lane % V::LANES);
        let Some(last) = table.len().checked_sub(1) else { return };
        for (column, &id) in to.chunks_exact_mut(blocks * V::LANES).zip(ids) {
            for (block, &mask) in table[last.min(id as usize)][..blocks].iter().enumerate() {
                column[block * V::LANES + lane] = mask;
            }
        }
    }
}
