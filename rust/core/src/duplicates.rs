//! Finds the rows whose source and translation have come before, by their hashes.

use foldhash::HashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::lists::{Batch, Id};

/// The first byte picks a table, which keeps the rest. Among a billion different rows, the chance
/// that any two have the same key is one in ten thousand.
pub type Key = [u8; 9];
/// For a row that could not be read. It is no duplicate of anything.
const NO_KEY: Key = [0; _];

fn key_of(first: &[u8], second: &[u8]) -> Key {
    let hash = xxh3_128_with_seed(second, xxh3_64(first)).to_le_bytes();
    *hash.first_chunk().expect("a key is shorter than a hash")
}

/// The key of the list that has this id and this source.
pub fn list_key(id: &Id, source: &str) -> Key {
    key_of(format!("{id:?}").as_bytes(), source.as_bytes())
}

/// The key of each sentence. It is the same on every machine.
pub fn keys(batch: &Batch) -> Vec<Key> {
    let keys = batch.sentences.iter().map(|sentence| {
        key_of(batch.original_source(sentence).as_bytes(), batch.original_text(sentence).as_bytes())
    });
    let mut keys: Vec<_> = keys.collect();
    for (index, _) in &batch.rows.faults {
        keys[batch.sentences.partition_point(|it| it.index < *index)] = NO_KEY;
    }
    keys
}

/// It takes 10 to 21 bytes for each distinct row. A table needs its old memory and its new while it
/// grows, so there are many small ones.
pub struct Seen(Vec<HashSet<u64>>);

impl Default for Seen {
    fn default() -> Self {
        Self(vec![HashSet::default(); 1 << u8::BITS])
    }
}

impl Seen {
    /// Notes a key, and says whether it has come before.
    pub fn repeats(&mut self, key: Key) -> bool {
        let [table, rest @ ..] = key;
        key != NO_KEY && !self.0[usize::from(table)].insert(u64::from_le_bytes(rest))
    }
}

#[test]
fn only_the_same_source_with_the_same_translation_repeats() {
    let pairs = [["a", "b"], ["a", "c"], ["b", "a"], ["", "ab"], ["ab", ""], ["a", "b"]];
    let lines =
        pairs.map(|[source, text]| format!(r#"{{"source": "{source}", "translation": "{text}"}}"#));
    let mut seen = Seen::default();
    let found = keys(&Batch::of_json(&lines.each_ref().map(|it| &**it)))
        .into_iter()
        .map(|it| seen.repeats(it));
    assert_eq!(found.collect::<Vec<_>>(), [false, false, false, false, false, true]);
}
