//! Likeness in meaning, from an encoder's vectors: soft matches and word alignment.

mod coverage;
mod matches;
#[cfg(test)]
mod tests;

pub use coverage::{Coverage, DEPTH, encoded_others};
pub use matches::{Matches, cosine};

use foldhash::HashSet;

use crate::lists::Batch;

/// The distinct texts that need vectors. Rerankers need `whole` lists.
pub fn texts_to_encode(batch: &Batch, whole: bool) -> Vec<&str> {
    let passages = batch.sentences.iter().flat_map(|it| {
        let listed = batch.list(it).iter().take(if whole { usize::MAX } else { DEPTH });
        let references = it.extras().pseudo_references.iter().copied().filter(move |_| whole);
        listed.map(|it| it.passage).chain([batch.judged(it)]).chain(it.source).chain(references)
    });
    let mut seen = HashSet::default();
    passages.map(|it| batch.text(it)).filter(|it| !it.is_empty() && seen.insert(*it)).collect()
}
