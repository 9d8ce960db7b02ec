//! A cheap measure of how alike two words are spelt.

/// A word's pairs of letters, hashed to bits.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spelling(u128);

impl Spelling {
    pub fn of(word: &str) -> Self {
        match word.is_ascii() {
            true => Self::of_letters(word.bytes().map(|byte| byte.to_ascii_lowercase().into())),
            false => Self::of_letters(word.chars().flat_map(char::to_lowercase)),
        }
    }

    fn of_letters(letters: impl Iterator<Item = char>) -> Self {
        let letters = letters.chain([' ']).map(u32::from);
        let (bits, _) = letters.fold((0, 32), |(bits, before): (u128, u32), letter| {
            let pair = before.wrapping_mul(0x0100_0193) ^ letter;
            (bits | 1 << (pair.wrapping_mul(0x9E37_79B1) >> 25), letter)
        });
        Self(bits)
    }

    /// Dice's coefficient: 1 for the same word, and near 0 for unrelated ones.
    pub fn likeness(self, other: Self) -> f64 {
        let shared = 2 * (self.0 & other.0).count_ones();
        f64::from(shared) / f64::from(self.0.count_ones() + other.0.count_ones())
    }

    pub fn nearest(self, others: &[Self]) -> f64 {
        others.iter().map(|&other| self.likeness(other)).fold(0.0, f64::max)
    }
}
