//! Suggestions: words that the other outputs agree on, in place of a stretch of the translation.

mod changes;
mod trial;
mod wording;

pub use wording::Suggestion;

use crate::align::Alignments;
use crate::checks::{Checks, Issue};
use crate::pool::Pools;

fn candidates(pools: &Pools, alignments: &Alignments, place: usize) -> Vec<Suggestion> {
    let (batch, pool) = (pools.batch, pools.get(place));
    let others = pool.listed.iter().filter(|it| !it.is_broken && it.rank != pool.own.rank);
    let others: Vec<_> = others.collect();
    let agreed = changes::agreed(batch, pool, &others, |rank| alignments.of(place, rank));
    agreed.iter().map(|group| Suggestion::of(batch, &pool.own, &others, group)).collect()
}

/// The suggestions for some of the batch's sentences. Each is given by its place, with its issues.
///
/// A sentence's are in its text's order, and no two touch.
pub fn suggestions(
    pools: &Pools,
    alignments: &Alignments,
    sentences: &[(usize, &[Issue])],
    checks: &Checks,
) -> Vec<Vec<Suggestion>> {
    let mut all: Vec<_> =
        sentences.iter().map(|&(place, _)| candidates(pools, alignments, place)).collect();
    let drafts = all.iter().zip(sentences).flat_map(|(own, &(place, _))| {
        own.iter().map(move |suggestion| suggestion.applied_to(pools.get(place).own.text.text))
    });
    let mut drafts = pools.batch.drafts.keep(drafts.collect()).iter();
    for (own, &(place, issues)) in all.iter_mut().zip(sentences) {
        let is_safe = |draft| trial::is_safe(draft, pools, place, issues, checks);
        own.retain(|_| drafts.next().map(String::as_str).is_some_and(is_safe));
    }
    all
}
