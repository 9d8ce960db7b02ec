//! Pairs wait here until all lanes are full, whichever sentences they come from.
//!
//! As a pair joins the queue, each token of its hypothesis becomes a mask of that token's positions
//! in the translation. So the next pair may have another translation.

use std::ops::Range;

use super::confirming::{KINDS, Part};
use super::digit_masks::{self, DigitMasks};
use super::links::Link;
use super::myers::{BLOCK, Table};
use super::pair::{MOST_PAIRS, Pair};
use super::token_masks::TokenMasks;
use crate::simd::{LINE, Permute, Scratch, Upcoming, Vector, one_turn_at_a_time, prefetch};

/// The least and the greatest of no lengths.
const NO_EXTREMES: (usize, usize) = (usize::MAX, 0);

/// The queue's memory, which is kept from one use to the next.
#[derive(Default)]
pub(super) struct Memory {
    by_token: TokenMasks,
    by_digit: DigitMasks,
    equal: Scratch,
    diagonal: Scratch,
    exit: Scratch,
}

impl Memory {
    /// Makes room for tokens below this `bound`, a power of two.
    pub fn admit(&mut self, bound: usize) {
        self.by_token.admit(bound);
        self.by_digit.admit(bound);
    }

    /// The bytes that the longest sentence so far has needed.
    pub fn bytes(&self) -> usize {
        self.by_token.bytes() + self.by_digit.bytes() + 3 * self.equal.bytes()
    }
}

/// Where the results of a queue's pairs go, in the order in which they join it.
pub(super) struct Results<'a> {
    /// By block, kind and pair. It is empty if only links are wanted.
    pub confirmed: &'a mut [u32],
    /// The distance from one kind's masks to the next's.
    pub stride: usize,
    pub links: &'a mut [Link],
    /// The memory that is written once they have all come.
    pub upcoming: &'a mut Upcoming,
}

/// All its translations have the same number of blocks.
pub(super) struct Queue<'a> {
    memory: &'a mut Memory,
    tokens: &'a [u32],
    pub blocks: usize,
    /// A bit for each word in the last block of the current translation.
    own_last_rows: u32,
    results: Results<'a>,
    /// How many pairs have been aligned, and how many wait.
    done: usize,
    waiting: usize,
    /// The least and the greatest length of those that wait.
    extremes: (usize, usize),
    /// For each lane.
    lengths: [u32; MOST_PAIRS],
    last_rows: [u32; 2 * MOST_PAIRS],
    links: [Option<usize>; MOST_PAIRS],
}

impl<'a> Queue<'a> {
    /// The `tokens` should be below the bound that the memory has admitted.
    #[inline(always)]
    pub fn new(
        memory: &'a mut Memory,
        tokens: &'a [u32],
        blocks: usize,
        results: Results<'a>,
    ) -> Self {
        let (lengths, last_rows, links) = ([0; _], [0; _], [None; _]);
        let (own_last_rows, done, waiting) = (0, 0, 0);
        Self {
            memory,
            tokens,
            blocks,
            own_last_rows,
            results,
            done,
            waiting,
            extremes: NO_EXTREMES,
            lengths,
            last_rows,
            links,
        }
    }

    #[inline(always)]
    fn goes_by_digits<V: Vector>(&self) -> bool {
        V::Single::PERMUTES && self.blocks <= digit_masks::MOST_BLOCKS
    }

    /// Asks for as many tokens as a short list has, from `start` on.
    #[inline(always)]
    pub fn expect_list(&self, start: usize) {
        const LINES: usize = 8;
        for line in 0..LINES {
            prefetch(self.tokens, start + line * LINE / size_of::<u32>());
        }
    }

    /// Makes this the translation of the pairs that join from now on.
    #[inline(always)]
    pub fn set_translation<V: Vector>(&mut self, translation: Range<usize>) {
        self.results.upcoming.fetch_some();
        self.own_last_rows = u32::MAX >> (self.blocks * BLOCK - translation.len());
        if self.goes_by_digits::<V>() {
            self.memory.by_digit.set_translation::<V::Single>(self.tokens, translation);
        } else {
            self.memory.by_token.set_translation(&self.tokens[translation]);
        }
    }

    /// Adds some pairs of the current translation, and aligns whenever the lanes are full.
    #[inline(always)]
    pub fn push<V: Vector>(&mut self, mut pairs: &[Pair]) {
        while !pairs.is_empty() {
            let group;
            (group, pairs) = pairs.split_at(pairs.len().min(V::LANES - self.waiting));
            let (mut shortest, mut longest) = (self.extremes.0, 0);
            for (own, pair) in self.lengths[self.waiting..].iter_mut().zip(group) {
                one_turn_at_a_time();
                let length = pair.tokens.end - pair.tokens.start;
                (*own, shortest, longest) =
                    (length as u32, shortest.min(length), longest.max(length));
            }
            self.extremes = (shortest, longest.max(self.extremes.1));
            // The lanes after the group's get the same, until their own pairs come.
            V::splat(self.own_last_rows).store(&mut self.last_rows[self.waiting..]);
            if !self.results.links.is_empty() {
                for (own, pair) in self.links[self.waiting..].iter_mut().zip(group) {
                    one_turn_at_a_time();
                    *own = pair.links;
                }
            }
            self.look_up::<V>(group, longest);
            self.results.upcoming.fetch_some();
            self.waiting += group.len();
            if self.waiting == V::LANES {
                self.align::<V>();
            }
        }
    }

    /// Aligns the pairs that still wait, and leaves the memory ready for its next use.
    #[inline(always)]
    pub fn finish<V: Vector>(mut self) {
        self.memory.by_token.clear_translation();
        if self.waiting > 0 {
            self.lengths[self.waiting..].fill(0);
            self.extremes.0 = 0;
            self.align::<V>();
        }
    }

    /// Finds the masks of each hypothesis's tokens, for a lane of its own.
    #[inline(always)]
    fn look_up<V: Vector>(&mut self, group: &[Pair], longest: usize) {
        let (by_digits, tokens, lane) = (self.goes_by_digits::<V>(), self.tokens, self.waiting);
        let Memory { by_token, by_digit, equal, .. } = &mut *self.memory;
        match self.blocks {
            1 if by_digits => by_digit.look_up::<V::Single, 1>(tokens, (group, longest), lane),
            2 if by_digits => by_digit.look_up::<V::Single, 2>(tokens, (group, longest), lane),
            1 => by_token.look_up::<V, 1>(tokens, (group, longest), lane, equal),
            2 => by_token.look_up::<V, 2>(tokens, (group, longest), lane, equal),
            _ => by_token.look_up_long::<V>(tokens, group, lane, equal),
        }
    }

    #[inline(always)]
    fn align<V: Vector>(&mut self) {
        let (shortest, columns) = std::mem::replace(&mut self.extremes, NO_EXTREMES);
        if self.goes_by_digits::<V>() {
            let Memory { by_digit, equal, .. } = &mut *self.memory;
            match (self.blocks, V::LANES / V::Single::LANES) {
                (1, 1) => by_digit.write_columns::<V::Single, 1, 1>(columns, equal),
                (1, _) => by_digit.write_columns::<V::Single, 1, 2>(columns, equal),
                (_, 1) => by_digit.write_columns::<V::Single, 2, 1>(columns, equal),
                (_, _) => by_digit.write_columns::<V::Single, 2, 2>(columns, equal),
            }
        }
        let (blocks, Memory { equal, diagonal, exit, .. }) = (self.blocks, &mut *self.memory);
        let cells = columns * blocks;
        let (equal, diagonal, exit) = (equal.take(cells), diagonal.take(cells), exit.take(cells));
        let mut table = Table::<V> { equal, diagonal, exit, blocks };
        self.results.upcoming.fetch_some();
        table.align((V::load(&self.lengths), shortest), V::load(&self.last_rows));

        let Results { confirmed, stride, links, upcoming } = &mut self.results;
        upcoming.fetch_some();
        if !confirmed.is_empty() {
            // As copies, they are not read again after each store.
            let (confirmed, stride) = (&mut **confirmed, *stride);
            for nth in 0..V::LANES / V::Single::LANES {
                let (mut part, first) =
                    (Part::of(&mut table, nth), self.done + nth * V::Single::LANES);
                for block in 0..blocks {
                    for (kind, masks) in part.confirmed(block).into_iter().enumerate() {
                        masks.store(&mut confirmed[(block * KINDS + kind) * stride + first..]);
                    }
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
