//! A bounded sample of a memory's pairs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::language::Language;
use crate::lists::{Batch, Metadata};

/// Time and memory go by the pairs of a source word and a target word, which are called cells.
const MOST_CELLS: usize = 20_000_000;
/// Each pair costs as much as this many cells, however short it is.
const PAIR_CELLS: usize = 50;
const BYTES_IN_WORD: usize = 5;
/// A longer text teaches little about which word translates which.
const MOST_BYTES: usize = 1500;

/// A text's letters. Templates that differ only in case, numbers and punctuation have the same.
fn letters(text: &str) -> Vec<u8> {
    let (mut letters, mut count) = (vec![0; text.len()], 0);
    for byte in text.bytes() {
        letters[count] = byte.to_ascii_lowercase();
        count += usize::from(byte.is_ascii_alphabetic() || !byte.is_ascii());
    }
    letters.truncate(count);
    letters
}

/// The sample has at most one pair for each of these.
pub(super) fn key_of(source: &str) -> u64 {
    xxh3_64(&letters(source))
}

/// The languages that a file or a table's columns give for a pair.
pub(super) type Languages = [Option<Language>; 2];

pub(super) fn languages_of(metadata: &Metadata) -> Languages {
    [metadata.source_language, metadata.target_language]
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pair {
    pub source: String,
    pub target: String,
    pub languages: Languages,
    cells: usize,
}

impl Pair {
    /// Which of the pairs with one key is kept. It favours none for its spelling or its place.
    fn rank(&self) -> (u64, &str, [Option<&str>; 2]) {
        let codes = self.languages.each_ref().map(|it| it.as_ref().map(Language::code));
        (xxh3_64(self.target.as_bytes()), &self.source, codes)
    }
}

/// Keeps the pairs with the lowest keys. That is a fair sample, and the same in any order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sample {
    pub(super) pairs: BTreeMap<u64, Pair>,
    cells: usize,
    /// The lowest key for which there was no room.
    pub bound: Option<u64>,
}

impl Sample {
    /// The batch's pairs, but for those that a sample with this `bound` has no room for.
    pub fn of(batch: &Batch, bound: Option<u64>) -> Self {
        let mut sample = Self { bound, ..Self::default() };
        for sentence in &batch.sentences {
            let source = batch.text(sentence.source.unwrap_or_default());
            let target = batch.text(batch.judged(sentence));
            let own = letters(source);
            let key = xxh3_64(&own);
            if sample.is_past_bound(key)
                || own.is_empty()
                || source.len().max(target.len()) > MOST_BYTES
            {
                continue;
            }
            // A copy would teach that each word translates as itself.
            if target.contains(char::is_alphabetic) && own != letters(target) {
                let cells = (own.len() / BYTES_IN_WORD + 1).pow(2) + PAIR_CELLS;
                let languages = languages_of(&sentence.metadata);
                sample.insert(
                    key,
                    Pair { source: source.into(), target: target.into(), languages, cells },
                );
            }
        }
        sample
    }

    pub fn add(&mut self, other: Self) {
        self.bound = self.bound.into_iter().chain(other.bound).min();
        for (key, pair) in other.pairs {
            self.insert(key, pair);
        }
        self.make_room();
    }

    fn is_past_bound(&self, key: u64) -> bool {
        self.bound.is_some_and(|bound| key >= bound)
    }

    fn insert(&mut self, key: u64, pair: Pair) {
        match self.pairs.get_mut(&key) {
            Some(twin) if pair.rank() < twin.rank() => *twin = pair,
            Some(_) => {}
            None => {
                self.cells += pair.cells;
                self.pairs.insert(key, pair);
                self.make_room();
            }
        }
    }

    fn make_room(&mut self) {
        while let Some((&key, last)) = self.pairs.last_key_value()
            && (self.cells > MOST_CELLS || self.is_past_bound(key))
        {
            self.cells -= last.cells;
            self.bound = self.bound.into_iter().chain([key]).min();
            self.pairs.remove(&key);
        }
    }
}
