//! The translation is cut short, or lacks a stretch that the others agree on.

use super::issue::{Found, Issue, quoted};
use super::segment::Segment;
use crate::meaning::Matches;
use crate::text::script::{is_closed, letter_count};

pub(super) fn check(it: &Segment) -> Option<Found> {
    by_length(it).or_else(|| by_meaning(it))
}

/// An idiom, or a language that the encoder hardly knows, leaves source words unmatched too. So
/// the translation must also be on the short side, or cover much less than the others do.
fn by_meaning(it: &Segment) -> Option<Found> {
    let (coverage, agreement) = (it.coverage?, it.agreement);
    let expected = if it.is_alone() { letter_count(it.source?) } else { agreement.usual_length };
    let (gap, share) = (coverage.gap().1, agreement.length / expected);
    let lost = 1.0 - coverage.matches.covered();
    let is_short = share < 0.75 && lost > 0.4 || share < 0.88 && lost > 0.5 && gap > 25.0;
    (gap > 8.0 && (is_short || coverage.shortfall(Matches::covered) > 0.25))
        .then(|| Found("Part of the source is not translated".into(), None))
}

/// Points at the source's words that nothing translates, where an encoder tells which they are.
pub(super) fn with_source(issue: Issue, it: &Segment) -> Issue {
    let source = it.source.unwrap_or_default();
    let gap = it.coverage.map(|it| it.gap().0).filter(|it| !it.is_empty());
    let Some(bytes) = gap.and_then(|gap| it.widened_in_source(gap)) else { return issue };
    let [source_start, source_end] =
        [bytes.start, bytes.end].map(|it| Some(source[..it].chars().count()));
    let message = format!("Nothing translates {}", quoted(&source[bytes]));
    Issue { message, source_start, source_end, ..issue }
}

fn by_length(it: &Segment) -> Option<Found> {
    let (own, agreement) = (it.agreement.length, it.agreement);
    if it.text.trim().is_empty() {
        let has_more = it.source.is_some() || !it.is_alone() || it.is_missing();
        return has_more.then(|| Found("The translation is empty".into(), None));
    }
    // Placeholders count in both lengths alike. Where all the others end a sentence, so should it.
    let breaks_off = !is_closed(it.text)
        && it
            .share(|it| is_closed(it.text))
            .map_or(it.source.is_some_and(is_closed), |it| it > 0.5);
    let of_source = it.source.map(|source| own / letter_count(source));
    let message = if it.is_alone() {
        let (share, missing) = of_source.map(|share| (share, own / share - own))?;
        let is_short =
            share < 0.5 && missing > 20.0 || breaks_off && share < 0.72 && missing > 10.0;
        is_short.then(|| {
            format!("The translation is only {:.0}% as long as the source", 100.0 * share)
        })?
    } else {
        let (share, missing) = (own / agreement.usual_length, agreement.usual_length - own);
        let is_short =
            share < 0.62 && missing > 10.0 || breaks_off && share < 0.76 && missing > 3.0;
        let has_gap = agreement.missing.letters > 28.0
            && missing > 0.75 * agreement.missing.letters
            && share < 0.88;
        // It may be the others that add something.
        let fits_source = of_source.is_some_and(|it| it > 1.1) && !breaks_off;
        if !(is_short || has_gap) || fits_source {
            return None;
        }
        match it.lacking().filter(|_| agreement.missing.letters > 6.0) {
            Some(stretch) => {
                format!("The others have {}; the translation lacks it", quoted(stretch))
            }
            None => format!("The translation is only {:.0}% as long as the others", 100.0 * share),
        }
    };
    let end = it.text.trim_end().len();
    Some(Found(
        message,
        breaks_off.then(|| it.own.words.last().map_or(0, |word| it.place(word, word).start)..end),
    ))
}
