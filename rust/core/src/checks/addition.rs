//! The translation has something that translates nothing, as a language model's remarks do.

use super::check::{Check, Needs};
use super::issue::{Found, quoted};
use super::segment::Segment;
use crate::analysis::message::Syntax;
use crate::analysis::{Pair, Text};
use crate::language::{Language, other_language};
use crate::text::range_in;
use crate::text::script::letter_count;

pub(super) const CHECK: Check = Check {
    kind: "addition",
    finds: "A language model's preamble or note, far more text than the source, text for an empty source, or a stretch that no other output has",
    example: ["Close the door.", "Here is the translation: Schließen Sie die Tür."],
    needs: Needs::SourceOrOthers,
    find_broken: |pair| remark(pair).or_else(|| too_long(pair)),
    find: |segment| {
        for_no_source(segment).or_else(|| unshared_stretch(segment)).into_iter().collect()
    },
};

const COLONS: [char; 2] = [':', '：'];
const STOPS: [char; 6] = ['.', '!', '?', '。', '！', '？'];
const BRACKETS: [char; 4] = ['(', '（', '[', '【'];

/// Without its remark, a text must have this share of the expected length, or that part is the translation.
const LEAST_REST: f32 = 0.5;
/// A longer part is content, even if it speaks of translating.
const MOST_REMARK_WORDS: usize = 30;
/// Fewer words are a greeting or a label, and too few to recognize a language by.
const LEAST_SENTENCE_WORDS: usize = 4;
/// As in `Here's the translation.` Its words about the task are proof, so it may be shorter.
const LEAST_TASK_WORDS: usize = 3;
/// Translators often give a name or a term in its original language in brackets.
const LEAST_FOREIGN_BRACKETED_WORDS: usize = 6;

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// How a part at either end of the text is set apart from the rest, in a way that the source is not.
#[derive(Clone, Copy, PartialEq)]
enum Apart {
    Line,
    Mark,
    Sentence,
}

/// As `match_indices`, but it decodes only the characters that start as one of the `marks` does.
fn places<'a>(text: &'a str, marks: &[char]) -> impl Iterator<Item = (usize, &'a str)> {
    let mut is_first_byte = [false; 256];
    for mark in marks {
        is_first_byte[usize::from(mark.encode_utf8(&mut [0; 4]).as_bytes()[0])] = true;
    }
    let starts =
        text.bytes().enumerate().filter(move |&(_, byte)| is_first_byte[usize::from(byte)]);
    starts.filter_map(move |(at, _)| {
        let mark = text[at..].chars().next().filter(|it| marks.contains(it))?;
        Some((at, &text[at..at + mark.len_utf8()]))
    })
}

fn candidates<'a>(text: &'a str, source: &str) -> Vec<(&'a str, Apart)> {
    let (text, mut found) = (text.trim(), Vec::new());
    let has_more = |marks: &[char]| {
        let own = places(text, marks).count();
        own > 0 && own > places(source, marks).count()
    };
    if text.contains('\n') && lines(text).count() > lines(source).count() {
        // A line that is indented goes on from the one before it.
        let last = text.lines().next_back().filter(|line| !line.starts_with([' ', '\t']));
        found.extend(
            [lines(text).next(), last].into_iter().flatten().map(|line| (line, Apart::Line)),
        );
    }
    let ends_sentence =
        |&(at, stop): &(usize, &str)| stop.len() > 1 || text[at + 1..].starts_with([' ', '\n']);
    let stops: Vec<_> = places(text, &STOPS)
        .filter(ends_sentence)
        .map(|(at, stop)| at + stop.len())
        .filter(|&end| end < text.len())
        .collect();
    if has_more(&COLONS) {
        found.extend(
            text.match_indices(COLONS)
                .next()
                .filter(|&(at, colon)| at + colon.len() < text.len())
                .map(|(at, colon)| (&text[..at + colon.len()], Apart::Mark)),
        );
        let last_colon = text.rfind(COLONS).unwrap_or(0);
        found.extend(
            stops
                .iter()
                .rfind(|&&end| end < last_colon)
                .map(|&end| (text[end..].trim_start(), Apart::Mark)),
        );
    }
    if has_more(&BRACKETS) && text.trim_end_matches(STOPS).ends_with([')', '）', ']', '】']) {
        found
            .extend(text.rfind(BRACKETS).filter(|&at| at > 0).map(|at| (&text[at..], Apart::Mark)));
    }
    if let Some((&first, &last)) = stops.first().zip(stops.last()) {
        found.extend(
            [&text[..first], text[last..].trim_start()].map(|part| (part, Apart::Sentence)),
        );
    }
    found
}

/// A first or last part that the source has nothing like, and that is about something else.
fn remark(pair: Pair) -> Option<Found> {
    let (own, source, expected) = (pair.own, pair.source()?, pair.context.expected_letters()?);
    let is_remark = |&(part, apart): &(&str, Apart)| {
        let read = Text::of(part, Syntax::default(), own.language);
        let rest = own.letters - read.letters;
        if read.words.is_empty() || rest < LEAST_REST * expected {
            return false;
        }
        let is_foreign = || {
            own.language
                .is_some_and(|it| other_language(&pair.new_words(&read.words), it).is_some())
        };
        let speaks_of_translating = || {
            let in_english = Text::of(part, Syntax::default(), Language::english());
            let has_it = |text: &Text| !text.listed(&text.data().translating).is_empty();
            (has_it(&read) || has_it(&in_english))
                && !source.data().translating.is_empty()
                && !has_it(source)
                && read.words.len() <= MOST_REMARK_WORDS
        };
        let is_spare = (rest - expected).abs() < (own.letters - expected).abs();
        let is_labelled = part.ends_with(COLONS) && !source.text.contains(COLONS)
            || part.starts_with(BRACKETS)
            || part.contains(COLONS) && !source.text.contains(COLONS);
        match apart {
            // A catalog's translator may break a long line anew, but not at the end of a sentence.
            Apart::Line => {
                let before = own.text[..range_in(own.text, part).start].trim_end_matches(' ');
                let breaks_sentence =
                    before.strip_suffix('\n').is_some_and(|it| it.ends_with(char::is_alphabetic))
                        && part.starts_with(char::is_lowercase);
                let is_own_line =
                    is_labelled || is_spare && part.ends_with(STOPS) && !breaks_sentence;
                is_own_line && !source.text.contains('\n')
                    || is_foreign()
                    || speaks_of_translating()
            }
            Apart::Mark => {
                is_foreign() && !part.starts_with(BRACKETS)
                    || speaks_of_translating()
                    || part.starts_with(BRACKETS)
                        && part.contains(COLONS)
                        && read.words.len() >= LEAST_SENTENCE_WORDS
                        && !source.text.contains(COLONS)
                    || is_foreign() && read.words.len() >= LEAST_FOREIGN_BRACKETED_WORDS
            }
            Apart::Sentence => {
                read.words.len() >= LEAST_SENTENCE_WORDS && is_foreign()
                    || is_spare
                        && read.words.len() >= LEAST_TASK_WORDS
                        && speaks_of_translating()
                        && !read.listed(&read.data().task).is_empty()
            }
        }
    };
    let (part, _) = candidates(own.text, source.text).into_iter().find(is_remark)?;
    Some(
        Found::new(format!("{} is a remark, which the source lacks", quoted(part)))
            .at(own.text, part),
    )
}

fn too_long(pair: Pair) -> Option<Found> {
    /// A free translation is seldom more than twice as long as expected.
    const MOST_TIMES: f32 = 2.0;
    /// But an abbreviation or a short label may need a whole phrase.
    const SPARE_LETTERS: f32 = 35.0;
    let (own, expected) = (pair.own.letters, pair.context.expected_letters()?);
    let times = own / pair.source()?.letters.max(1.0);
    (own > MOST_TIMES * expected + SPARE_LETTERS)
        .then(|| Found::new(format!("The translation is {times:.1} times as long as the source")))
}

/// The source is blank, or is only signs where the translation is a sentence.
fn for_no_source(segment: &Segment) -> Option<Found> {
    /// A sign such as `&` or `%` may be spelt out, in fewer words than this.
    const LEAST_WORDS: usize = 4;
    let (own, source) = (segment.own, segment.given_source()?);
    let least = if source.trim().is_empty() { 1 } else { LEAST_WORDS };
    (own.words.len() >= least && !source.contains(char::is_alphanumeric))
        .then(|| Found::new("The source has no words to translate").at(own.text, own.text))
}

/// The text is longer than the other outputs, and has a stretch that none of them has.
fn unshared_stretch(segment: &Segment) -> Option<Found> {
    /// Good translations differ in length by a few words, and by a fifth in a long text.
    const LEAST_EXCESS_LETTERS: f32 = 18.0;
    const LEAST_EXCESS_SHARE: f32 = 0.2;
    /// Up to this many times the length that the source predicts, the text is not too long.
    const FULL_LENGTH: f32 = 1.05;
    /// A word adds to the stretch only if less than this share of the others has its long n-grams.
    const NEUTRAL_SUPPORT: f32 = 0.25;
    /// The place of those among the orders. Shorter ones are shared by chance.
    const LONG_NGRAMS: usize = 2;
    /// It must exceed each other output by this share of its excess, or that one adds the same.
    const LEAST_LEAD: f32 = 0.5;
    /// The stretch must be more than a rare word or two, and explain much of the excess.
    const LEAST_STRETCH_LETTERS: f32 = 15.0;
    const LEAST_SHARE_OF_EXCESS: f32 = 0.4;

    let (agreement, text) = (&segment.pool.agreement, segment.own.text);
    let excess = agreement.length - agreement.median_length;
    // It may be the others that leave something out.
    let fits_source = segment
        .pool
        .context
        .expected_letters()
        .is_some_and(|it| segment.own.letters < FULL_LENGTH * it);
    if excess < LEAST_EXCESS_LETTERS
        || excess < LEAST_EXCESS_SHARE * agreement.median_length
        || fits_source
        || segment.own.forms.len() > 1
    {
        return None;
    }
    // Kadane's algorithm finds the run of words with the most unsupported letters.
    let (mut run, mut start, mut best, mut place) = (0.0, None, 0.0, 0..0);
    for (span, support) in segment.spans().iter().cloned().zip(&agreement.words) {
        run += (1.0 - support.mean[LONG_NGRAMS] / NEUTRAL_SUPPORT).max(-1.0)
            * letter_count(&text[span.clone()]);
        let first = *start.get_or_insert(span.start);
        if run <= 0.0 {
            (run, start) = (0.0, None);
        } else if run > best {
            (best, place) = (run, first..span.end);
        }
    }
    let is_longest = segment
        .others
        .iter()
        .all(|other| segment.own.letters - other.letters > LEAST_LEAD * excess);
    (is_longest && best > LEAST_STRETCH_LETTERS && best > LEAST_SHARE_OF_EXCESS * excess).then(
        || {
            Found::new(format!("None of the others has {}", quoted(&text[place.clone()])))
                .at(text, &text[place])
        },
    )
}
