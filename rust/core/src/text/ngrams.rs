//! The n-grams of a sequence, as hashes, and a table that gives each a slot.

use std::hash::BuildHasher;
use std::hint::{black_box, select_unpredictable};
use std::ops::Range;

use foldhash::fast::FixedState;

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// The first powers of the `BASE`.
static POWERS: [u64; 16] = {
    let (mut powers, mut at) = ([1u64; 16], 1);
    while at < powers.len() {
        powers[at] = powers[at - 1].wrapping_mul(BASE);
        at += 1;
    }
    powers
};

/// Symbols, kept so that any stretch of them hashes in constant time.
#[derive(Default)]
pub struct Sequence {
    /// The polynomial hash of each prefix.
    prefixes: Vec<u64>,
}

/// The symbol for a word.
#[inline]
pub fn word_symbol(word: &str) -> u64 {
    FixedState::default().hash_one(word.as_bytes())
}

impl Sequence {
    pub fn of(symbols: impl Iterator<Item = u64>) -> Self {
        let mut sequence = Self::default();
        sequence.set(symbols);
        sequence
    }

    #[inline]
    pub fn set(&mut self, symbols: impl Iterator<Item = u64>) {
        let mut hash = 0u64;
        self.prefixes.clear();
        self.prefixes.push(hash);
        self.prefixes.extend(symbols.map(|symbol| {
            hash = hash.wrapping_add(symbol).wrapping_add(1).wrapping_mul(BASE);
            hash
        }));
    }

    #[inline]
    pub fn hash(&self, stretch: Range<usize>) -> u64 {
        let known = POWERS.get(stretch.len()).copied();
        let power = known.unwrap_or_else(|| BASE.wrapping_pow(stretch.len() as u32));
        self.prefixes[stretch.end].wrapping_sub(self.prefixes[stretch.start].wrapping_mul(power))
    }

    /// The hash of each n-gram of this order, from left to right.
    #[inline]
    pub fn ngrams(&self, order: usize) -> impl ExactSizeIterator<Item = u64> {
        let power = BASE.wrapping_pow(order as u32);
        let ends = self.prefixes.get(order..).filter(|_| order > 0).unwrap_or_default();
        ends.iter()
            .zip(&self.prefixes)
            .map(move |(end, start)| end.wrapping_sub(start.wrapping_mul(power)))
    }
}

/// A value for each n-gram. The default value marks a slot that is free.
///
/// The keys are hashes already, and a slot never moves, so each is looked up only once.
pub struct Slots<T> {
    keys: Vec<u64>,
    pub values: Vec<T>,
}

impl<T: Copy + Default + PartialEq> Slots<T> {
    /// For at most this many distinct n-grams.
    pub fn with_room(room: usize) -> Self {
        let size = (room + room / 4 + 2).next_power_of_two();
        Self { keys: vec![0; size], values: vec![T::default(); size] }
    }

    /// The n-gram's slot, or the free one that it takes if it is given a value.
    #[inline(always)]
    pub fn find(&mut self, ngram: u64) -> usize {
        let (last, keys) = (self.keys.len() - 1, &mut self.keys[..]);
        let values = &self.values[..=last];
        let mut slot = (ngram.wrapping_mul(BASE) >> 32) as usize & last;
        // Whether an n-gram is new cannot be predicted, so both cases take the same branch.
        // The compiler would make two of it again, if it could see through.
        while black_box(select_unpredictable(values[slot] == T::default(), ngram, keys[slot]))
            != ngram
        {
            slot = (slot + 1) & last;
        }
        keys[slot] = ngram;
        slot
    }
}

impl Slots<u32> {
    /// Numbers the n-grams from 0 as they come. `count` is how many have come.
    #[inline(always)]
    pub fn number(&mut self, ngram: u64, count: &mut u32) -> u32 {
        let slot = self.find(ngram);
        let is_new = self.values[slot] == 0;
        *count += u32::from(is_new);
        self.values[slot] = select_unpredictable(is_new, *count, self.values[slot]);
        self.values[slot] - 1
    }
}
