//! The translation is cut short, or lacks a stretch that the others agree on.

use unicode_segmentation::UnicodeSegmentation;

use super::check::{Check, Needs};
use super::issue::{Found, Issue, quoted};
use super::segment::{DECIDING_SHARE, Segment};
use crate::analysis::{Pair, Text};
use crate::lists::MemoryScores;
use crate::meaning::Matches;
use crate::text::range_in;
use crate::text::script::is_closed;

pub(super) const CHECK: Check = Check {
    kind: "omission",
    finds: "No text, far less text than the source, a text that breaks off, or a lost stretch that the other outputs or the memory show",
    example: ["The museum stays closed on public holidays.", "Das Museum bleibt"],
    needs: Needs::SourceOrOthers,
    find_broken: too_short,
    find: |segment| {
        empty(segment)
            .or_else(|| shorter_than_others(segment))
            .or_else(|| by_meaning(segment))
            .or_else(|| by_memory(segment))
            .into_iter()
            .collect()
    },
};

/// A text is too short if it has less than a `share` of the expected length, and also lacks more than
/// so many `letters`. The second keeps short labels, whose lengths vary most, from failing.
struct Shortfall {
    share: f32,
    letters: f32,
}

impl Shortfall {
    fn is_reached(&self, length: f32, expected: f32) -> bool {
        length / expected < self.share && expected - length > self.letters
    }
}

/// A good translation may be half as long as its source, so the source alone proves only a large loss.
const BY_SOURCE: Shortfall = Shortfall { share: 0.42, letters: 25.0 };
/// A text that ends in the middle of a sentence needs less proof.
const BY_SOURCE_IF_CUT_OFF: Shortfall = Shortfall { share: 0.62, letters: 15.0 };
/// Other outputs are in the same language, so their lengths are a better guide than the source's.
const BY_OTHERS: Shortfall = Shortfall { share: 0.62, letters: 14.0 };
const BY_OTHERS_IF_CUT_OFF: Shortfall = Shortfall { share: 0.76, letters: 3.0 };

/// A shorter source, such as `and` or `of the`, may rightly become a sign.
const LEAST_SOURCE_LETTERS: f32 = 8.0;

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
        && source.letters >= LEAST_SOURCE_LETTERS
    {
        return Some(Found::new("The translation has none of the source's words"));
    }
    // Thai ends a sentence with no mark.
    let has_stops = own.language.is_none_or(|language| language.code() != "th");
    let breaks_off = has_stops && is_closed(source.text) && !is_closed(own.text);
    let limit = if breaks_off { BY_SOURCE_IF_CUT_OFF } else { BY_SOURCE };
    let is_short = limit.is_reached(own.letters, expected);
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
    let has_more = segment.counterpart().is_some() || segment.is_missing();
    (segment.own.text.trim().is_empty() && has_more).then(|| Found::new("The translation is empty"))
}

fn shorter_than_others(segment: &Segment) -> Option<Found> {
    /// A lost stretch of about a clause. Paraphrases often differ by a shorter one.
    const LEAST_GAP_LETTERS: f32 = 28.0;
    /// The text must be shorter by this much of the stretch, or it has only put it in other words.
    const LEAST_SHARE_OF_GAP: f32 = 0.75;
    /// In a long paragraph, a smaller loss is within what good translations differ by.
    const MOST_SHARE_WITH_GAP: f32 = 0.88;
    /// With this share of the length that the source predicts, the text is long enough.
    const FULL_SHARE: f32 = 0.95;
    /// So is one that lacks less than about two words of that length.
    const NEGLIGIBLE_LETTERS: f32 = 10.0;
    /// A shorter stretch is a function word, which would make a misleading message.
    const LEAST_QUOTED_LETTERS: f32 = 6.0;

    let (own, agreement) = (segment.own, &segment.pool.agreement);
    // Where most of the others end a sentence, so should it.
    let breaks_off =
        !is_closed(own.text) && segment.share(|other| is_closed(other.text))? > DECIDING_SHARE;
    let (share, missing) =
        (agreement.length / agreement.median_length, agreement.median_length - agreement.length);
    let limit = if breaks_off { BY_OTHERS_IF_CUT_OFF } else { BY_OTHERS };
    let is_short = limit.is_reached(agreement.length, agreement.median_length);
    let has_gap = agreement.missing.letters > LEAST_GAP_LETTERS
        && missing > LEAST_SHARE_OF_GAP * agreement.missing.letters
        && share < MOST_SHARE_WITH_GAP;
    // It may be the others that add something.
    let fits_source =
        segment.pool.context.expected_letters().is_some_and(|it| {
            own.letters > FULL_SHARE * it || it - own.letters < NEGLIGIBLE_LETTERS
        });
    if !(is_short || has_gap) || fits_source && !breaks_off || own.forms.len() > 1 {
        return None;
    }
    let message = match segment
        .lacking()
        .filter(|_| agreement.missing.letters > LEAST_QUOTED_LETTERS)
    {
        Some(stretch) => format!("The others have {}; the translation lacks it", quoted(stretch)),
        None => format!("The translation is only {:.0}% as long as the others", 100.0 * share),
    };
    Some(at_end(Found::new(message), own, breaks_off))
}

/// The translation has a sentence less, and the memory finds nothing in it for one of the source's.
fn by_memory(segment: &Segment) -> Option<Found> {
    /// A text of the full length has more likely joined two sentences than lost one.
    const MOST_SHARE: f32 = 0.9;
    /// Fewer words may all lack support by chance.
    const LEAST_KNOWN_WORDS: usize = 4;
    /// Support is a log ratio, so the translation makes these words 0.6 times as likely as chance does.
    const MOST_MEAN_SUPPORT: f32 = -0.5;

    let (memory_scores, source) =
        (segment.memory_scores.filter(|_| !segment.is_mismatch)?, segment.source?.text);
    let sentences = |text| {
        str::split_sentence_bound_indices(text).filter(|(_, it)| it.contains(char::is_alphabetic))
    };
    let is_shorter = segment.own.letters < MOST_SHARE * segment.pool.context.expected_letters()?;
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
        let words = MemoryScores::within(&memory_scores.source, &(start..start + sentence.len()));
        let known: Vec<_> = words.iter().filter_map(|word| word.support).collect();
        known.len() >= LEAST_KNOWN_WORDS
            && known.iter().sum::<f32>() < MOST_MEAN_SUPPORT * known.len() as f32
    })?;
    Some(Found::new(format!("By the memory, nothing translates {}", quoted(lost.trim()))))
}

/// An idiom, or a language that the encoder hardly knows, leaves source words unmatched too. So
/// the translation must also be on the short side, or cover much less than the others do.
fn by_meaning(segment: &Segment) -> Option<Found> {
    /// One short word of the source often has no match in a good translation.
    const LEAST_GAP_LETTERS: f32 = 8.0;
    /// A text with less than this share of the expected length is clearly short.
    const SHORT: f32 = 0.75;
    /// It fails if it leaves more than this share of the source unmatched.
    const LOST_IF_SHORT: f32 = 0.4;
    /// One that is only a little short needs more proof: more of the source lost, in a long stretch.
    const NEARLY_FULL: f32 = 0.88;
    const LOST_IF_NEARLY_FULL: f32 = 0.5;
    const LONG_GAP_LETTERS: f32 = 25.0;
    /// The others suffer from the same idioms, so covering this much less than they do is proof too.
    const LEAST_SHORTFALL: f32 = 0.25;

    let (coverage, agreement) = (segment.coverage?, &segment.pool.agreement);
    let expected =
        if segment.pool.is_alone() { segment.source?.letters } else { agreement.median_length };
    let ((_, gap), share) = (coverage.gap(), agreement.length / expected);
    let lost = 1.0 - coverage.matches.covered();
    let is_short = share < SHORT && lost > LOST_IF_SHORT
        || share < NEARLY_FULL && lost > LOST_IF_NEARLY_FULL && gap > LONG_GAP_LETTERS;
    (gap > LEAST_GAP_LETTERS
        && (is_short || coverage.shortfall(Matches::covered) > LEAST_SHORTFALL))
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
