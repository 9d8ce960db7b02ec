//! The translation has something that translates nothing, as a language model's remarks do.

use super::check::{Check, Needs};
use super::issue::{Found, quoted};
use super::segment::Segment;
use crate::language::{Language, other_language};
use crate::reading::message::Syntax;
use crate::reading::{Pair, Text};
use crate::text::range_in;
use crate::text::script::letter_count;

pub(super) const CHECK: Check = Check {
    kind: "addition",
    finds: "A language model's preamble or note, far more text than the source, text for an empty source, or a stretch that no other output has",
    example: ["Close the door.", "Here is the translation: Schließen Sie die Tür."],
    needs: Needs::SourceOrOthers,
    breakage: |pair| remark(pair).or_else(|| too_long(pair)),
    find: |segment| {
        for_no_source(segment).or_else(|| unshared_stretch(segment)).into_iter().collect()
    },
};

const COLONS: [char; 2] = [':', '：'];
const STOPS: [char; 6] = ['.', '!', '?', '。', '！', '？'];
const BRACKETS: [char; 4] = ['(', '（', '[', '【'];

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
        if read.words.is_empty() || rest < 0.5 * expected {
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
                && read.words.len() <= 30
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
                        && read.words.len() > 3
                        && !source.text.contains(COLONS)
                    || is_foreign() && read.words.len() > 5
            }
            Apart::Sentence => {
                read.words.len() > 3 && is_foreign()
                    || is_spare
                        && read.words.len() > 2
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
    let (own, expected) = (pair.own.letters, pair.context.expected_letters()?);
    let times = own / pair.source()?.letters.max(1.0);
    (own > 2.0 * expected + 35.0)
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

fn unshared_stretch(segment: &Segment) -> Option<Found> {
    let (agreement, text) = (&segment.pool.agreement, segment.own.text);
    let excess = agreement.length - agreement.usual_length;
    // It may be the others that leave something out.
    let fits_source =
        segment.pool.context.expected_letters().is_some_and(|it| segment.own.letters < 1.05 * it);
    if excess < 18.0
        || excess < 0.2 * agreement.usual_length
        || fits_source
        || segment.own.forms.len() > 1
    {
        return None;
    }
    let (mut run, mut start, mut best, mut place) = (0.0, None, 0.0, 0..0);
    for (span, support) in segment.spans().iter().cloned().zip(&agreement.words) {
        run += (1.0 - 4.0 * support.mean[2]).max(-1.0) * letter_count(&text[span.clone()]);
        let first = *start.get_or_insert(span.start);
        if run <= 0.0 {
            (run, start) = (0.0, None);
        } else if run > best {
            (best, place) = (run, first..span.end);
        }
    }
    let is_longest =
        segment.others.iter().all(|other| segment.own.letters - other.letters > 0.5 * excess);
    (is_longest && best > 15.0 && best > 0.4 * excess).then(|| {
        Found::new(format!("None of the others has {}", quoted(&text[place.clone()])))
            .at(text, &text[place])
    })
}
