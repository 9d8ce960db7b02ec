//! The translation is cut short, or lacks a stretch that the others agree on.

use unicode_segmentation::UnicodeSegmentation;

use super::check::{Check, Needs};
use super::issue::{Found, Issue, quoted};
use super::segment::Segment;
use crate::lists::Recalled;
use crate::meaning::Matches;
use crate::reading::{Pair, Text};
use crate::text::range_in;
use crate::text::script::is_closed;

pub(super) const CHECK: Check = Check {
    kind: "omission",
    finds: "No text, far less text than the source, a text that breaks off, or a lost stretch that the other outputs or the memory show",
    example: ["The museum stays closed on public holidays.", "Das Museum bleibt"],
    needs: Needs::SourceOrOthers,
    breakage: too_short,
    find: |segment| {
        empty(segment)
            .or_else(|| shorter_than_others(segment))
            .or_else(|| by_meaning(segment))
            .or_else(|| by_memory(segment))
            .into_iter()
            .collect()
    },
};

/// Points at the last word, if the text `breaks_off` there.
fn at_end(found: Found, own: &Text, breaks_off: bool) -> Found {
    match own.words.last().filter(|_| breaks_off) {
        Some(word) => found.at(own.text, own.text[range_in(own.text, word).start..].trim_end()),
        None => found,
    }
}

fn too_short(pair: Pair) -> Option<Found> {
    let (own, source, expected) = (pair.own, pair.source()?, pair.context.expected_letters()?);
    if own.text.trim().is_empty() {
        return None;
    }
    if own.words.is_empty()
        && own.numerals().is_empty()
        && source.words.len() > 1
        && source.letters >= 8.0
    {
        return Some(Found::new("The translation has none of the source's words"));
    }
    // Thai ends a sentence with no mark.
    let has_stops = own.language.is_none_or(|language| language.code() != "th");
    let breaks_off = has_stops && is_closed(source.text) && !is_closed(own.text);
    let (share, missing) = (own.letters / expected, expected - own.letters);
    let is_short = share < 0.42 && missing > 25.0 || breaks_off && share < 0.62 && missing > 15.0;
    let percent = 100.0 * own.letters / source.letters;
    is_short.then(|| {
        at_end(
            Found::new(format!("The translation is only {percent:.0}% as long as the source")),
            own,
            breaks_off,
        )
    })
}

fn empty(segment: &Segment) -> Option<Found> {
    let has_more = segment.model().is_some() || segment.is_missing();
    (segment.own.text.trim().is_empty() && has_more).then(|| Found::new("The translation is empty"))
}

fn shorter_than_others(segment: &Segment) -> Option<Found> {
    let (own, agreement) = (segment.own, &segment.pool.agreement);
    // Where most of the others end a sentence, so should it.
    let breaks_off = !is_closed(own.text) && segment.share(|other| is_closed(other.text))? > 0.5;
    let (share, missing) =
        (agreement.length / agreement.usual_length, agreement.usual_length - agreement.length);
    let is_short = share < 0.62 && missing > 14.0 || breaks_off && share < 0.76 && missing > 3.0;
    let has_gap = agreement.missing.letters > 28.0
        && missing > 0.75 * agreement.missing.letters
        && share < 0.88;
    // It may be the others that add something.
    let fits_source = segment
        .pool
        .context
        .expected_letters()
        .is_some_and(|it| own.letters > 0.95 * it || it - own.letters < 10.0);
    if !(is_short || has_gap) || fits_source && !breaks_off || own.forms.len() > 1 {
        return None;
    }
    let message = match segment.lacking().filter(|_| agreement.missing.letters > 6.0) {
        Some(stretch) => format!("The others have {}; the translation lacks it", quoted(stretch)),
        None => format!("The translation is only {:.0}% as long as the others", 100.0 * share),
    };
    Some(at_end(Found::new(message), own, breaks_off))
}

/// The translation has a sentence less, and the memory finds nothing in it for one of the source's.
fn by_memory(segment: &Segment) -> Option<Found> {
    let (recalled, source) =
        (segment.recalled.filter(|_| !segment.is_mismatch)?, segment.source?.text);
    let sentences = |text| {
        str::split_sentence_bound_indices(text).filter(|(_, it)| it.contains(char::is_alphabetic))
    };
    let is_shorter = segment.own.letters < 0.9 * segment.pool.context.expected_letters()?;
    // Finding sentences is slow, and most sources have one.
    let has_several = || {
        source
            .trim_end_matches(|c: char| !c.is_alphanumeric())
            .contains(|c: char| ".!?\n".contains(c) || !c.is_ascii() && !c.is_alphanumeric())
    };
    if !is_shorter
        || !has_several()
        || sentences(segment.own.text).count() >= sentences(source).count()
    {
        return None;
    }
    let (_, lost) = sentences(source).find(|&(start, sentence)| {
        let words = Recalled::within(&recalled.source, &(start..start + sentence.len()));
        let known: Vec<_> = words.iter().filter_map(|word| word.support).collect();
        known.len() >= 4 && known.iter().sum::<f32>() < -0.5 * known.len() as f32
    })?;
    Some(Found::new(format!("By the memory, nothing translates {}", quoted(lost.trim()))))
}

/// An idiom, or a language that the encoder hardly knows, leaves source words unmatched too. So
/// the translation must also be on the short side, or cover much less than the others do.
fn by_meaning(segment: &Segment) -> Option<Found> {
    let (coverage, agreement) = (segment.coverage?, &segment.pool.agreement);
    let expected =
        if segment.pool.is_alone() { segment.source?.letters } else { agreement.usual_length };
    let ((_, gap), share) = (coverage.gap(), agreement.length / expected);
    let lost = 1.0 - coverage.matches.covered();
    let is_short = share < 0.75 && lost > 0.4 || share < 0.88 && lost > 0.5 && gap > 25.0;
    (gap > 8.0 && (is_short || coverage.shortfall(Matches::covered) > 0.25))
        .then(|| Found::new("Part of the source is not translated"))
}

/// Points at the source's words that nothing translates, where an encoder tells which they are.
pub(super) fn with_source(issue: Issue, segment: &Segment) -> Issue {
    let source = segment.pool.pair().source_text();
    let gap = segment.coverage.map(|coverage| coverage.gap().0).filter(|gap| !gap.is_empty());
    let Some(bytes) = gap.and_then(|gap| segment.widened_in_source(gap)) else { return issue };
    let [source_start, source_end] =
        [bytes.start, bytes.end].map(|it| Some(source[..it].chars().count()));
    let message = format!("Nothing translates {}", quoted(&source[bytes]));
    Issue { message, source_start, source_end, ..issue }
}
