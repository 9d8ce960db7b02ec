//! Finds where a hypothesis's tokens stand in the translation, from a table with a row for each token.

use super::myers::BLOCK;
use super::pair::Pair;
use crate::simd::{Scratch, Vector, one_turn_at_a_time};

/// Look-ups are unrolled this many times.
const UNROLLED: usize = 4;

#[derive(Default)]
pub(super) struct TokenMasks {
    /// For each token, its positions in the translation, if that has one block or two. If it has
    /// more, the first number is the token's row of `long_masks`. Between translations, all are 0.
    positions: Vec<[u32; 2]>,
    long_masks: Vec<u32>,
    /// One less than a power of two. Masking with it keeps any token within the table.
    last_token: usize,
    /// A copy, so that the right entries are cleared even if a borrowed array has changed.
    translation: Vec<u32>,
}

impl TokenMasks {
    /// Makes room for tokens below this `bound`, a power of two. It must have no translation.
    pub fn admit(&mut self, bound: usize) {
        if self.positions.len() < bound {
            // The system gives zeroed memory without touching it, which growing would.
            self.positions = vec![[0; 2]; bound];
        }
        self.last_token = bound - 1;
    }

    /// The bytes that the longest sentence so far has needed.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.long_masks[..])
    }

    #[inline(always)]
    pub fn set_translation(&mut self, tokens: &[u32]) {
        self.clear_translation();
        let Self { positions, long_masks, translation: own, last_token } = self;
        own.extend_from_slice(tokens);
        let (last, blocks) = (*last_token, own.len().div_ceil(BLOCK));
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
    pub fn clear_translation(&mut self) {
        let last = self.last_token;
        let positions = &mut self.positions[..=last];
        for &token in &self.translation {
            one_turn_at_a_time();
            positions[token as usize & last] = [0; 2];
        }
        self.translation.clear();
    }

    /// Writes the masks of each hypothesis's tokens in a lane of `equal`, from the `first_lane` on.
    ///
    /// All are read as far as the `longest`, past their ends, so that the loop's exit is predicted.
    #[inline(always)]
    pub fn look_up<V: Vector, const BLOCKS: usize>(
        &self,
        all_tokens: &[u32],
        (group, longest): (&[Pair], usize),
        first_lane: usize,
        equal: &mut Scratch,
    ) {
        let (reach, column_size) = (longest.next_multiple_of(UNROLLED), BLOCKS * V::LANES);
        let last = self.last_token;
        let positions = &self.positions[..=last];
        let masks = equal.take::<u32>(reach * column_size);
        let write = |column: &mut [u32], lane: usize, token: u32| {
            let found = positions[token as usize & last];
            for block in 0..BLOCKS {
                column[block * V::LANES + lane % V::LANES] = found[block];
            }
        };
        let row = |pair: &Pair| all_tokens.get(pair.tokens.start..pair.tokens.start + reach);
        // Two lanes go together, since the processor stores twice as fast into one cache line.
        // A last one that is alone is simply written twice.
        for (lane, pairs) in (first_lane..V::LANES).step_by(2).zip(group.chunks(2)) {
            let other = pairs.len() - 1;
            if let (Some(ones), Some(others)) = (row(&pairs[0]), row(&pairs[other])) {
                let tokens =
                    ones.as_chunks::<UNROLLED>().0.iter().zip(others.as_chunks::<UNROLLED>().0);
                for (columns, (ones, others)) in
                    masks.chunks_exact_mut(UNROLLED * column_size).zip(tokens)
                {
                    one_turn_at_a_time();
                    for at in 0..UNROLLED {
                        let column = &mut columns[at * column_size..][..column_size];
                        write(column, lane, ones[at]);
                        write(column, lane + other, others[at]);
                    }
                }
                continue;
            }
            for (lane, pair) in (lane..).zip(pairs) {
                let columns = masks.chunks_exact_mut(column_size);
                columns
                    .zip(&all_tokens[pair.tokens.clone()])
                    .for_each(|(it, &token)| write(it, lane, token));
            }
        }
    }

    /// As `look_up`, for a translation of more than two blocks.
    #[inline(always)]
    pub fn look_up_long<V: Vector>(
        &self,
        all_tokens: &[u32],
        group: &[Pair],
        first_lane: usize,
        equal: &mut Scratch,
    ) {
        let blocks = self.translation.len().div_ceil(BLOCK);
        let column_size = blocks * V::LANES;
        for (lane, pair) in (first_lane..V::LANES).zip(group) {
            let columns = equal.take::<u32>(pair.tokens.len() * column_size);
            let tokens = &all_tokens[pair.tokens.clone()];
            for (column, &token) in columns.chunks_exact_mut(column_size).zip(tokens) {
                let [entry, _] = self.positions[token as usize & self.last_token];
                let masks = &self.long_masks[entry as usize * blocks..][..blocks];
                for (lanes, &mask) in column.chunks_exact_mut(V::LANES).zip(masks) {
                    one_turn_at_a_time();
                    lanes[lane] = mask;
                }
            }
        }
    }
}
