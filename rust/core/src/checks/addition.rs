//! The translation has a stretch that none of the others has.

use super::issue::{Found, quoted};
use super::segment::Segment;
use crate::text::script::letter_count;

pub(super) fn check(it: &Segment) -> Option<Found> {
    let (own, of_source) = (it.agreement.length, it.source.map(letter_count));
    if it.is_alone() {
        let times = own / of_source.filter(|source| own > 2.0 * source + 25.0)?;
        return Some(Found(
            format!("The translation is {times:.1} times as long as the source"),
            None,
        ));
    }
    let excess = own - it.agreement.usual_length;
    // It may be the others that leave something out.
    if excess < 18.0
        || excess < 0.2 * it.agreement.usual_length
        || of_source.is_some_and(|source| own < 1.05 * source)
    {
        return None;
    }
    let (mut run, mut start, mut best) = (0.0, None, (0.0, 0..0));
    for (span, support) in it.spans().into_iter().zip(&it.agreement.words) {
        run += (1.0 - 4.0 * support.mean[2]).max(-1.0) * letter_count(&it.text[span.clone()]);
        let first = *start.get_or_insert(span.start);
        if run <= 0.0 {
            (run, start) = (0.0, None);
        } else if run > best.0 {
            best = (run, first..span.end);
        }
    }
    let is_longest = it.others.iter().all(|other| own - letter_count(other.text) > 0.5 * excess);
    (is_longest && best.0 > 15.0 && best.0 > 0.4 * excess).then(|| {
        Found(format!("None of the others has {}", quoted(&it.text[best.1.clone()])), Some(best.1))
    })
}
