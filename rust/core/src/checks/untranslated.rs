//! The translation is the source, or some of it, or is in another language than it should be.

use foldhash::HashSet;

use super::check::{Check, Needs};
use super::issue::{Found, quoted, stretch};
use super::segment::Segment;
use crate::language::{guess, other_language};
use crate::reading::{Pair, Text};
use crate::text::script::letter_count;
use crate::text::{SKETCHES, sketch};

pub(super) const CHECK: Check = Check {
    kind: "untranslated",
    finds: "A copy of the source or of a long stretch of it, another language or script, or a language model's refusal",
    example: ["The museum stays closed.", "The museum stays closed."],
    needs: Needs::SourceOrOthers,
    breakage: |pair| whole_copy(pair).or_else(|| in_other_language(pair)).or_else(|| reply(pair)),
    find: |segment| copied_stretch(segment).into_iter().collect(),
};

/// Names and titles are rightly copied, so a stretch counts by its words in small letters.
fn prose_length(words: &[&str]) -> f32 {
    words.iter().filter(|it| !it.starts_with(char::is_uppercase)).map(|it| letter_count(it)).sum()
}

fn whole_copy(pair: Pair) -> Option<Found> {
    let (own, source) = (pair.own, pair.source()?);
    let is_copy =
        own.words.len() == source.words.len() && own.small_words() == source.small_words();
    if !is_copy || own.words.is_empty() || pair.context.is_one_language {
        return None;
    }
    // A title in capitals is told from a name by its language's frequent words.
    let is_sentence = || own.words.len() >= 5 && guess(&own.words).is_some();
    let is_prose = own.words.len() > 1
        && prose_length(&own.words) >= 8.0
        && own.text.trim().contains(|c: char| c.is_whitespace() || !c.is_ascii());
    (pair.context.declared.is_new || is_prose || is_sentence()).then(|| {
        Found::new("The translation is a copy of the source")
            .at(own.text, stretch(own.text, &own.words))
    })
}

fn in_other_language(pair: Pair) -> Option<Found> {
    let (own, expected) = (pair.own, pair.context.sure_language?);
    other_language(&own.words, expected)?;
    // It may be only the names and terms that it keeps from the source.
    let found = other_language(&pair.new_words(&own.words), expected)?;
    Some(
        Found::new(format!("The translation is in {found}, and should be in {expected}"))
            .at(own.text, own.text),
    )
}

/// A model speaks of itself and its task, where the source speaks of neither.
fn reply(pair: Pair) -> Option<Found> {
    let (own, source) = (pair.own, pair.source()?);
    let count = |text: &Text| text.listed(&text.data().task).len();
    let is_reply = own.letters < 250.0
        && !source.data().task.is_empty()
        && !own.listed(&own.data().first_person).is_empty()
        && count(own) >= 2
        && count(source) == 0;
    is_reply.then(|| {
        Found::new("The text is a language model's reply, and no translation")
            .at(own.text, own.text)
    })
}

/// A quotation or a title may stay as it is, so this heeds the witnesses.
fn copied_stretch(segment: &Segment) -> Option<Found> {
    let (own, source) =
        (segment.own, segment.source.filter(|_| !segment.pool.context.is_one_language)?);
    // A first look, since few translations share five words in a row with their source.
    let mut in_source = [false; SKETCHES];
    source.words.iter().for_each(|word| in_source[sketch(word)] = true);
    let mut alike = own.words.split(|word| !in_source[sketch(word)]);
    alike.find(|run| run.len() >= own.words.len().min(5))?;
    let pairs: HashSet<_> = source.words.windows(2).collect();
    let runs = own.words.chunk_by(|left, right| pairs.contains(&[*left, *right][..]));
    let run = runs.max_by_key(|run| run.len())?;
    let is_whole = own.words == source.words;
    let least = if segment.others.is_empty() { 40.0 } else { 24.0 };
    let is_long = run.len() >= 5 && prose_length(run) >= least;
    // Japanese and Chinese share their characters.
    let shares_script = own
        .language
        .zip(source.language)
        .is_some_and(|(one, other)| one.joins_words() && other.joins_words());
    if !(is_long && !shares_script || is_whole && segment.others.len() > 1) {
        return None;
    }
    let copies_too = |other: &Text| {
        5 * run.iter().filter(|word| other.words.contains(word)).count() >= 4 * run.len()
    };
    let part = stretch(own.text, run);
    let found =
        Found::new(format!("{} is copied from the source", quoted(part))).at(own.text, part);
    segment.share(copies_too).is_none_or(|share| share < 0.5).then_some(found)
}
