//! Features of the translation's own words.

use foldhash::HashMap;

use super::with_context;
use crate::confidence::features::Rows;

/// A word's pairs of letters, hashed to bits.
#[derive(Clone, Copy)]
pub(super) struct Spelling(u128);

impl Spelling {
    pub fn of(word: &str) -> Self {
        let letters = word.chars().flat_map(char::to_lowercase).chain([' ']).map(u32::from);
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

pub(in crate::confidence) fn from_words(rows: &mut Rows, words: &[&str], written: &[&str]) {
    let each = |test: fn(&str) -> f64| written.iter().map(|word| test(word)).collect::<Vec<_>>();
    with_context(rows, "Letters", &each(|word| (word.chars().count() as f64).ln()));
    with_context(rows, "Punctuation", &each(|it| (!it.contains(char::is_alphanumeric)).into()));
    rows.push(format_args!("Digit"), each(|word| word.contains(char::is_numeric).into()));
    rows.push(format_args!("Capital"), each(|word| word.starts_with(char::is_uppercase).into()));

    let mut counts = HashMap::<&str, f64>::default();
    let earlier = words.iter().map(|word| {
        let count = counts.entry(word).or_default();
        std::mem::replace(count, *count + 1.0).ln_1p()
    });
    rows.push(format_args!("EarlierCopies"), earlier);
    rows.push(format_args!("Copies"), words.iter().map(|word| counts[word].ln()));

    let (all, length) = (0..words.len(), words.len() as f64);
    rows.push(format_args!("Position"), all.clone().map(|at| (at as f64 + 0.5) / length));
    rows.push(format_args!("NearStart"), all.clone().map(|at| 1.0 / (at + 1) as f64));
    rows.push(format_args!("NearEnd"), all.map(|at| 1.0 / (length - at as f64)));
    rows.constant(format_args!("Words"), length.ln());
}
