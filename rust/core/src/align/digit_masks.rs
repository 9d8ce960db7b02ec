//! Finds where a hypothesis's tokens stand in the translation, sixteen tokens at a time.
//!
//! Two tokens are equal if all their digits are. In base 32, the positions that have each value of
//! one digit make a table that fits in two vectors. So a token's mask is what its digits' masks
//! have in common, and nothing is fetched from a table as large as the vocabulary.

use std::ops::Range;

use super::myers::BLOCK;
use super::pair::{MOST_PAIRS, Pair};
use crate::simd::{AHEAD, MOST_LANES as LANES, QUARTER, Scratch, Vector, prefetch};

const DIGIT_BITS: u32 = 5;
const BASE: usize = 1 << DIGIT_BITS;
const MOST_DIGITS: usize = u32::BITS.div_ceil(DIGIT_BITS) as usize;
/// These are always compared, in a loop of fixed length. The words of a batch of text seldom need more.
const USUAL_DIGITS: usize = 3;
/// A longer translation is rare, and is left to `TokenMasks`.
pub(super) const MOST_BLOCKS: usize = 2;

/// For each value of a digit, the positions in one block whose token has it.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Table([u32; BASE]);

impl Table {
    /// Makes it from one `digit` of a block's tokens, of which only these `positions` count.
    /// They come as those at `even` positions, and those at `odd` ones.
    #[inline(always)]
    fn fill<V: Vector>(&mut self, (even, odd): (V, V), positions: u32, digit: usize) {
        let shift = DIGIT_BITS * digit as u32;
        let (even, odd) = (even.shift_right(shift), odd.shift_right(shift));
        let digits = even & V::splat(0xffff) | odd.shift_left(16);
        let having = |bit: u32| digits.halves_having(1 << bit);
        // A lane stands for a value, and keeps the positions that agree with it on each bit.
        let mut agree = V::splat(positions);
        for bit in 0..DIGIT_BITS - 1 {
            let lacks = V::from_fn(|value| (value as u32 >> bit & 1).wrapping_sub(1));
            agree = agree & (V::splat(having(bit)) ^ lacks);
        }
        let is_high = V::splat(having(DIGIT_BITS - 1));
        (agree & !is_high).store(&mut self.0);
        (agree & is_high).store(&mut self.0[LANES..]);
    }

    #[inline(always)]
    fn look_up<V: Vector>(&self, tokens: V, digit: usize) -> V {
        let digits = tokens.shift_right(DIGIT_BITS * digit as u32);
        V::load(&self.0).permuted_with(V::load(&self.0[LANES..]), digits)
    }
}

#[derive(Default)]
pub(super) struct DigitMasks {
    tables: [[Table; MOST_DIGITS]; MOST_BLOCKS],
    /// How many digits are compared.
    digits: usize,
    /// The masks of sixteen tokens in each vector: by those stretches, by block, and by lane.
    rows: Scratch,
}

impl DigitMasks {
    /// Prepares for tokens below this `bound`, a power of two.
    pub fn admit(&mut self, bound: usize) {
        self.digits = bound.ilog2().div_ceil(DIGIT_BITS) as usize;
        self.digits = self.digits.max(USUAL_DIGITS);
    }

    /// The bytes that the longest sentence so far has needed.
    pub fn bytes(&self) -> usize {
        self.rows.bytes()
    }

    /// Takes the `translation`, which is a range of `all_tokens`.
    #[inline(always)]
    pub fn set_translation<V: Vector>(&mut self, all_tokens: &[u32], translation: Range<usize>) {
        for (tables, start) in self.tables.iter_mut().zip(translation.clone().step_by(BLOCK)) {
            let (low, high) = (stretch::<V>(all_tokens, start), stretch(all_tokens, start + LANES));
            let even = low.permuted_with(high, V::from_fn(|lane| 2 * lane as u32));
            let odd = low.permuted_with(high, V::from_fn(|lane| 2 * lane as u32 + 1));
            let positions = u32::MAX >> BLOCK.saturating_sub(translation.end - start);
            for (digit, table) in tables.iter_mut().enumerate().take(self.digits) {
                table.fill((even, odd), positions, digit);
            }
        }
    }

    /// Finds the masks of each hypothesis's tokens, for the lanes from the `first_lane` on.
    ///
    /// All are read as far as the `longest`, past their ends, so that the loop's exit is predicted.
    #[inline(always)]
    pub fn look_up<V: Vector, const BLOCKS: usize>(
        &mut self,
        all_tokens: &[u32],
        (group, longest): (&[Pair], usize),
        first_lane: usize,
    ) {
        let rows = self.rows.take::<[[V; MOST_PAIRS]; BLOCKS]>(longest.div_ceil(LANES));
        let (tables, digits) = (&self.tables, self.digits);
        for (nth, rows) in rows.iter_mut().enumerate() {
            for (lane, pair) in (first_lane..MOST_PAIRS).zip(group) {
                let tokens = stretch::<V>(all_tokens, pair.tokens.start + nth * LANES);
                for (rows, tables) in rows.iter_mut().zip(tables) {
                    let mut masks = V::splat(u32::MAX);
                    for (digit, table) in tables[..USUAL_DIGITS].iter().enumerate() {
                        masks = masks & table.look_up(tokens, digit);
                    }
                    for (digit, table) in (USUAL_DIGITS..digits).zip(&tables[USUAL_DIGITS..]) {
                        masks = masks & table.look_up(tokens, digit);
                    }
                    rows[lane] = masks;
                }
            }
        }
    }

    /// Turns the lanes' rows into this many `columns` of the aligner's table, which is `equal`.
    /// Each of its cells has this many `VECTORS`.
    #[inline(always)]
    pub fn write_columns<V: Vector, const BLOCKS: usize, const VECTORS: usize>(
        &mut self,
        columns: usize,
        equal: &mut Scratch,
    ) {
        const QUARTERS: usize = LANES / QUARTER;
        type Row = [[u32; QUARTER]; QUARTERS];
        let stretches = self.rows.take::<[[Row; MOST_PAIRS]; BLOCKS]>(columns.div_ceil(LANES));
        let equal = equal.take::<[[[V; VECTORS]; BLOCKS]; QUARTER]>(columns.div_ceil(QUARTER));
        for (at, four_columns) in equal.iter_mut().enumerate() {
            for (block, rows) in stretches[at / QUARTERS].iter().enumerate() {
                for vector in 0..VECTORS {
                    let mut squares = [V::splat(0); QUARTER];
                    for (lane, square) in squares.iter_mut().enumerate() {
                        let of = |first: usize| &rows[vector * LANES + first + lane][at % QUARTERS];
                        *square = V::of_quarters([of(0), of(4), of(8), of(12)]);
                    }
                    let turned = V::transposed_quarters(squares);
                    for (column, masks) in four_columns.iter_mut().zip(turned) {
                        column[block][vector] = masks;
                    }
                }
            }
        }
    }
}

/// Sixteen tokens from `start` on. Those past the array's end are 0.
#[inline(always)]
fn stretch<V: Vector>(tokens: &[u32], start: usize) -> V {
    #[cold]
    fn padded(tokens: &[u32], start: usize) -> [u32; LANES] {
        std::array::from_fn(|at| tokens.get(start + at).copied().unwrap_or(0))
    }
    match tokens.get(start..start + LANES) {
        Some(whole) => {
            prefetch(whole, 2 * AHEAD / size_of::<u32>());
            V::load(whole)
        }
        None => V::load(&padded(tokens, start)),
    }
}
