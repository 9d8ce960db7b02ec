//! A bounded sample of a memory's pairs, as stems.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use compact_str::CompactString;
use foldhash::quality::FixedState;

use crate::language::lower;
use crate::lists::{Batch, Passage};
use crate::text::script::is_unspaced;

/// A small memory has few of a word's forms, so words count by their first letters.
const STEM: usize = 5;
/// Time and memory go by the pairs of a source word and a target word.
const MOST_CELLS: usize = 20_000_000;
const MOST_STEMS: usize = 250;

/// Those of one word: none for punctuation, and one for each letter of a script with no spaces.
pub(super) fn stems(word: &str) -> Vec<CompactString> {
    let word = lower(word.trim_matches(|c: char| !c.is_alphanumeric()));
    if word.starts_with(is_unspaced) {
        return word.chars().map(|letter| [letter].into_iter().collect()).collect();
    }
    (!word.is_empty()).then(|| word.chars().take(STEM).collect()).into_iter().collect()
}

/// A passage's stems, with a space between them.
pub(super) fn line(batch: &Batch, passage: Passage) -> String {
    batch.words(passage).flat_map(stems).collect::<Vec<_>>().join(" ")
}

pub(super) fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}

pub(super) struct Pair {
    pub source: String,
    pub target: String,
    cells: usize,
}

/// Keeps the distinct pairs with the lowest hashes, which is a fair sample in any order.
#[derive(Default)]
pub struct Sample {
    pub(super) pairs: BTreeMap<u64, Pair>,
    pub(super) cells: usize,
}

impl Sample {
    pub fn of(batch: &Batch) -> Self {
        let mut sample = Self::default();
        for sentence in &batch.sentences {
            let source = line(batch, sentence.source.unwrap_or_default());
            let target = line(batch, batch.judged(sentence));
            let sizes = [&source, &target].map(|line| line.split(' ').count());
            // A copy would teach that each word translates as itself.
            if !source.is_empty()
                && !target.is_empty()
                && source != target
                && sizes.iter().all(|&size| size <= MOST_STEMS)
            {
                // Each pair costs something, however short it is.
                sample.insert(
                    hash((&source, &target)),
                    Pair { source, target, cells: sizes[0] * sizes[1] + 50 },
                );
            }
        }
        sample
    }

    pub fn add(&mut self, other: Self) {
        other.pairs.into_iter().for_each(|(key, pair)| self.insert(key, pair));
    }

    fn insert(&mut self, key: u64, pair: Pair) {
        self.cells += pair.cells;
        self.cells -= self.pairs.insert(key, pair).map_or(0, |twin| twin.cells);
        while self.cells > MOST_CELLS {
            self.cells -= self.pairs.pop_last().map_or(self.cells, |(_, last)| last.cells);
        }
    }
}
