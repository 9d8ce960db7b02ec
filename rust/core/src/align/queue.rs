//! Pairs wait here until all lanes are full, whichever sentences they come from.
//!
//! A translation becomes a table from each token to a mask of its positions. A hypothesis's tokens
//! are looked up in it as the pair joins the queue, so the next pair may have another translation.

use std::ops::Range;

use super::links::Link;
use super::myers::{BLOCK, HISTORIES, KINDS, Table};
use crate::simd::{MOST_LANES, Scratch, Vector, one_turn_at_a_time};

/// Look-ups are unrolled this many times.
const UNROLLED: usize = 4;

/// One hypothesis that is to be aligned with a translation.
#[derive(Clone, Debug)]
pub(super) struct Pair {
    pub tokens: Range<usize>,
    /// Where its links go, if they are wanted.
    pub links: Option<usize>,
}

/// The queue's memory, which is kept from one use to the next.
#[derive(Default)]
pub(super) struct Memory {
    /// For each token, its positions in the translation, if that has one block or two. If it has
    /// more, the first number is the token's row of `long_masks`. Between translations, all are 0.
    positions: Vec<[u32; 2]>,
    long_masks: Vec<u32>,
    /// A copy, so that the right entries are cleared even if a borrowed array has changed.
    translation: Vec<u32>,
    equal: Scratch,
    diagonal: Scratch,
    exit: Scratch,
}

impl Memory {
    /// Makes room for tokens below this `bound`.
    pub fn admit(&mut self, bound: usize) {
        if self.positions.len() < bound {
            // The system gives zeroed memory without touching it, which growing would.
            self.positions = vec![[0; 2]; bound];
        }
    }

    /// The bytes that the longest sentence so far has needed.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.long_masks[..]) + 3 * self.equal.bytes()
    }
}

/// Where the results of a queue's pairs go, in the order in which they join it.
pub(super) struct Results<'a> {
    /// By block, kind and pair. It is empty if only links are wanted.
    pub confirmed: &'a mut [u32],
    /// The distance from one kind's masks to the next's.
    pub stride: usize,
    pub links: &'a mut [Link],
}

/// All its translations have the same number of blocks.
pub(super) struct Queue<'a> {
    memory: &'a mut Memory,
    tokens: &'a [u32],
    /// One less than a power of two. Masking with it keeps any token within the table.
    last_token: usize,
    pub blocks: usize,
    results: Results<'a>,
    /// How many pairs have been aligned, and how many wait.
    done: usize,
    waiting: usize,
    /// For each lane.
    lengths: [u32; MOST_LANES],
    last_rows: [u32; MOST_LANES],
    links: [Option<usize>; MOST_LANES],
}

impl<'a> Queue<'a> {
    /// The `tokens` should be below `bound`, a power of two that the memory has admitted.
    #[inline(always)]
    pub fn new(
        memory: &'a mut Memory,
        (tokens, bound): (&'a [u32], usize),
        blocks: usize,
        results: Results<'a>,
    ) -> Self {
        let (lengths, last_rows, links) = ([0; _], [0; _], [None; _]);
        let last_token = bound - 1;
        Self {
            memory,
            tokens,
            last_token,
            blocks,
            results,
            done: 0,
            waiting: 0,
            lengths,
            last_rows,
            links,
        }
    }

    /// Makes this the translation of the pairs that join from now on.
    #[inline(always)]
    pub fn set_translation(&mut self, translation: Range<usize>) {
        self.clear_translation();
        let Memory { positions, long_masks, translation: own, .. } = &mut *self.memory;
        own.extend_from_slice(&self.tokens[translation]);
        let (last, blocks) = (self.last_token, self.blocks);
        let positions = &mut positions[..=last];
        if blocks <= 2 {
            for (block, tokens) in own.chunks(BLOCK).enumerate().take(2) {
                let mut row = 1u32;
                for &token in tokens {
                    positions[token as usize & last][block] |= row;
                    row <<= 1;
                }
            }
            return;
        }
        // Row 0 is for the tokens that the translation lacks.
        long_masks.clear();
        long_masks.resize((own.len() + 1) * blocks, 0);
        for (position, &token) in own.iter().enumerate() {
            let [entry, _] = &mut positions[token as usize & last];
            if *entry == 0 {
                *entry = position as u32 + 1;
            }
            long_masks[*entry as usize * blocks + position / BLOCK] |= 1 << (position % BLOCK);
        }
    }

    #[inline(always)]
    fn clear_translation(&mut self) {
        let (last, Memory { positions, translation, .. }) = (self.last_token, &mut *self.memory);
        let positions = &mut positions[..=last];
        for &token in &*translation {
            one_turn_at_a_time();
            positions[token as usize & last] = [0; 2];
        }
        translation.clear();
    }

    /// Adds some pairs of the current translation, and aligns whenever the lanes are full.
    #[inline(always)]
    pub fn push<V: Vector>(&mut self, mut pairs: &[Pair]) {
        let unused_rows = self.blocks * BLOCK - self.memory.translation.len();
        while !pairs.is_empty() {
            let group;
            (group, pairs) = pairs.split_at(pairs.len().min(V::LANES - self.waiting));
            for (lane, pair) in (self.waiting..V::LANES).zip(group) {
                self.lengths[lane] = pair.tokens.len() as u32;
                self.last_rows[lane] = u32::MAX >> unused_rows;
                self.links[lane] = pair.links;
            }
            match self.blocks {
                1 => self.look_up::<V, 1>(group),
                2 => self.look_up::<V, 2>(group),
                _ => self.look_up_long::<V>(group),
            }
            self.waiting += group.len();
            if self.waiting == V::LANES {
                self.align::<V>();
            }
        }
    }

    /// Aligns the pairs that still wait, and leaves the memory ready for its next use.
    #[inline(always)]
    pub fn finish<V: Vector>(mut self) {
        self.clear_translation();
        if self.waiting > 0 {
            self.lengths[self.waiting..].fill(0);
            self.align::<V>();
        }
    }

    /// Writes the masks of each hypothesis's tokens in a lane of its own.
    #[inline(always)]
    fn look_up<V: Vector, const BLOCKS: usize>(&mut self, group: &[Pair]) {
        // All are read to the same length, past their ends, so that the loop's exit is predicted.
        let mut reach = 0;
        for pair in group {
            one_turn_at_a_time();
            reach = reach.max(pair.tokens.len());
        }
        let (reach, column_size) = (reach.next_multiple_of(UNROLLED), BLOCKS * V::LANES);
        let (all_tokens, last) = (self.tokens, self.last_token);
        let positions = &self.memory.positions[..=last];
        let masks = self.memory.equal.take::<u32>(reach * column_size);
        for (lane, pair) in (self.waiting..V::LANES).zip(group) {
            let write = |column: &mut [u32], token: u32| {
                let found = positions[token as usize & last];
                for block in 0..BLOCKS {
                    column[block * V::LANES + lane % V::LANES] = found[block];
                }
            };
            if let Some(tokens) = all_tokens.get(pair.tokens.start..pair.tokens.start + reach) {
                let groups = masks.chunks_exact_mut(UNROLLED * column_size);
                for (columns, tokens) in groups.zip(tokens.as_chunks::<UNROLLED>().0) {
                    one_turn_at_a_time();
                    for at in 0..UNROLLED {
                        write(&mut columns[at * column_size..][..column_size], tokens[at]);
                    }
                }
            } else {
                let columns = masks.chunks_exact_mut(column_size);
                columns
                    .zip(&all_tokens[pair.tokens.clone()])
                    .for_each(|(it, &token)| write(it, token));
            }
        }
    }

    /// As `look_up`, for a translation of more than two blocks.
    #[inline(always)]
    fn look_up_long<V: Vector>(&mut self, group: &[Pair]) {
        let Memory { positions, long_masks, equal, .. } = &mut *self.memory;
        let column_size = self.blocks * V::LANES;
        for (lane, pair) in (self.waiting..V::LANES).zip(group) {
            let columns = equal.take::<u32>(pair.tokens.len() * column_size);
            let tokens = &self.tokens[pair.tokens.clone()];
            for (column, &token) in columns.chunks_exact_mut(column_size).zip(tokens) {
                let [entry, _] = positions[token as usize & self.last_token];
                let masks = &long_masks[entry as usize * self.blocks..][..self.blocks];
                for (lanes, &mask) in column.chunks_exact_mut(V::LANES).zip(masks) {
                    one_turn_at_a_time();
                    lanes[lane] = mask;
                }
            }
        }
    }

    #[inline(always)]
    fn align<V: Vector>(&mut self) {
        let columns = self.lengths[..V::LANES].iter().fold(0, |most, &it| most.max(it)) as usize;
        let (blocks, Memory { equal, diagonal, exit, .. }) = (self.blocks, &mut *self.memory);
        let cells = columns * blocks;
        let (equal, diagonal, exit) = (equal.take(cells), diagonal.take(cells), exit.take(cells));
        let mut table = Table::<V> { equal, diagonal, exit, blocks };
        table.align(V::load(&self.lengths), V::load(&self.last_rows));

        let Results { confirmed, stride, links } = &mut self.results;
        if !confirmed.is_empty() {
            let mut carries = [V::splat(1); HISTORIES];
            for block in 0..blocks {
                for (kind, masks) in table.confirmed(block, &mut carries).into_iter().enumerate() {
                    masks.store(&mut confirmed[(block * KINDS + kind) * *stride + self.done..]);
                }
            }
        }
        if !links.is_empty() {
            let steps: &[u32] = bytemuck::cast_slice(table.diagonal);
            for lane in 0..self.waiting {
                if let Some(start) = self.links[lane] {
                    let own = &mut links[start..][..self.lengths[lane] as usize];
                    read_links::<V>(steps, blocks, lane, own);
                }
            }
        }
        (self.done, self.waiting) = (self.done + self.waiting, 0);
    }
}

/// Reads one lane's links from the diagonal `steps` that its walk took.
#[inline(always)]
fn read_links<V: Vector>(steps: &[u32], blocks: usize, lane: usize, links: &mut [Link]) {
    for (block, first_row) in (0..blocks).zip((0..).step_by(BLOCK)) {
        for (link, column) in links.iter_mut().zip(steps.chunks_exact(blocks * V::LANES)) {
            one_turn_at_a_time();
            let step = column[block * V::LANES + lane];
            let found = Link(first_row + step.trailing_zeros());
            *link = std::hint::select_unpredictable(step != 0, found, *link);
        }
    }
}
