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
    let agreed = changes::agreed(pool, &others, |rank| alignments.of(place, rank));
    agreed.iter().map(|group| Suggestion::of(batch, &pool.own, &others, group)).collect()
}

/// The suggestions for each of the batch's sentences, which have these `issues`.
///
/// A sentence's are in its text's order, and no two touch.
pub fn suggestions(
    pools: &Pools,
    alignments: &Alignments,
    issues: &[&[Issue]],
    checks: &Checks,
) -> Vec<Vec<Suggestion>> {
    let mut all: Vec<_> =
        (0..issues.len()).map(|place| candidates(pools, alignments, place)).collect();
    let drafts = all.iter().enumerate().flat_map(|(place, own)| {
        own.iter().map(move |suggestion| suggestion.applied_to(pools.get(place).own.text.text))
    });
    let mut drafts = pools.batch.drafts.get_or_init(|| drafts.collect()).iter();
    for (place, own) in all.iter_mut().enumerate() {
        let is_safe = |draft| trial::is_safe(draft, pools, place, issues[place], checks);
        own.retain(|_| drafts.next().map(String::as_str).is_some_and(is_safe));
    }
    all
}
