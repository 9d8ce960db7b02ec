//! Tries a suggestion out, so that none is offered which would do harm.

use crate::checks::{Checks, Issue};
use crate::pool::Pools;
use crate::text::placeholders;

/// No check finds a stretch added or lost in a text this near to the others' length.
const USUAL_SPREAD: f32 = 0.12;

/// Line breaks count among them.
fn sorted_placeholders(text: &str) -> Vec<&str> {
    let mut found: Vec<_> = placeholders::written(text).chain(text.matches('\n')).collect();
    found.sort_unstable();
    found
}

/// Whether a `draft` of the translation at this place has its placeholders, and no new issue.
pub(super) fn is_safe<'a>(
    draft: &'a str,
    pools: &Pools<'a>,
    place: usize,
    issues: &[Issue],
    checks: &Checks,
) -> bool {
    let (pool, found) = (pools.get(place), sorted_placeholders(draft));
    let has_those_of = |text: &str| found == sorted_placeholders(text);
    if !has_those_of(pool.own.text.text)
        && !pool.pair().source().is_some_and(|it| has_those_of(it.text))
    {
        return false;
    }
    // The checks cannot see which words of a draft the others share, so its length stands in.
    let usual = pool.agreement.median_length;
    let [before, after] =
        [pool.agreement.length, pool.length_with(draft)].map(|it| (it - usual).abs());
    if after > before.max(USUAL_SPREAD * usual) {
        return false;
    }
    let is_known = |new: &Issue| issues.iter().any(|old| old.message == new.message);
    checks
        .run(&pools.redrafted(place, draft), pools.batch, place, Default::default())
        .iter()
        .all(is_known)
}
