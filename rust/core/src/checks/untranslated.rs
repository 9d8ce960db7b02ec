//! The translation is the source, or some of it, or is in another language than it should be.

use foldhash::HashSet;

use super::check::{Check, Needs};
use super::issue::{Found, quoted, stretch};
use super::segment::{DECIDING_SHARE, Segment};
use crate::analysis::message::Kind;
use crate::analysis::{Pair, Text};
use crate::language::{guess, may_be_in, other_language};
use crate::text::script::letter_count;
use crate::text::{SKETCHES, range_in, sketch};

pub(super) const CHECK: Check = Check {
    kind: "untranslated",
    finds: "A copy of the source or of a long stretch of it, a side in the wrong language or script, or a language model's refusal",
    example: ["The museum stays closed.", "The museum stays closed."],
    needs: Needs::SourceOrOthers,
    find_broken: |pair| {
        whole_copy(pair).or_else(|| in_other_language(pair)).or_else(|| reply(pair))
    },
    find: |segment| {
        let found =
            copied_stretch(segment).or_else(|| source_in_other_language(segment.pool.pair()));
        found.into_iter().collect()
    },
};

/// Fewer copied words in a row may be a name, a title or a term.
const LEAST_COPIED_WORDS: usize = 5;

/// Names and titles are rightly copied, so a stretch counts by its words in small letters.
fn prose_length(words: &[&str]) -> f32 {
    words.iter().filter(|it| !it.starts_with(char::is_uppercase)).map(|it| letter_count(it)).sum()
}

/// Whether a run of text between spaces is an identifier, a path, an option or the like.
fn is_code(run: &str) -> bool {
    let inner = run.trim_matches(|c: char| !c.is_alphanumeric());
    let is_camel_case = inner
        .as_bytes()
        .windows(2)
        .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
    let is_option = run.trim_start_matches('[').starts_with('-') && !inner.is_empty();
    // One `_` near a word's edge is the mark of a shortcut, as in `O_pen`.
    const NEAR_EDGE: usize = 2;
    let is_snake_case = inner
        .split_once('_')
        .is_some_and(|(first, rest)| first.len().min(rest.len()) > NEAR_EDGE || rest.contains('_'));
    let has_signs = run.contains(['\\', '=', '$']) || inner.contains(['.', ':', '(', '/', '*']);
    run.is_ascii() && (has_signs || is_snake_case || is_camel_case || is_option)
}

/// Those of some of a text's words that are no part of code, which has nothing to translate.
fn outside_code<'a>(text: &Text<'a>, words: &[&'a str]) -> Vec<&'a str> {
    let runs = text.message().prose.iter().flat_map(|part| part.split_whitespace());
    let plain = runs.filter(|run| !is_code(run));
    let mut plain = plain.map(|run| range_in(text.text, run)).peekable();
    let is_plain = |word: &&str| {
        let start = range_in(text.text, word).start;
        while plain.next_if(|run| run.end <= start).is_some() {}
        plain.peek().is_some_and(|run| run.start <= start)
    };
    words.iter().copied().filter(is_plain).collect()
}

/// Whether the arguments in a command's synopsis, such as `<file>`, have been translated.
///
/// They are read as tags, and so are not among the words. Unlike markup, none of them is closed.
fn has_translated_arguments(own: &Text, source: &Text) -> bool {
    fn tags<'a>(text: &Text<'a>) -> Vec<&'a str> {
        let variables = text.message().variables.iter();
        variables.filter(|it| it.kind == Kind::Tag).map(|it| it.written).collect()
    }
    let (ours, theirs) = (tags(own), tags(source));
    ours.len() == theirs.len() && ours != theirs && !theirs.iter().any(|tag| tag.contains('/'))
}

fn whole_copy(pair: Pair) -> Option<Found> {
    /// Fewer lowercase letters may be a loanword or a unit that many languages share.
    const LEAST_PROSE_LETTERS: f32 = 8.0;
    let (own, source) = (pair.own, pair.source()?);
    let is_copy = own.words.len() == source.words.len()
        && own.lowercase_words() == source.lowercase_words()
        && !has_translated_arguments(own, source);
    if !is_copy || own.words.is_empty() || pair.context.is_one_language {
        return None;
    }
    // A title in capitals is told from a name by its language's frequent words.
    let plain = outside_code(own, &own.words);
    let is_sentence = || plain.len() >= LEAST_COPIED_WORDS && guess(&plain).is_some();
    // A command has plain words too, such as its name, but no more of them than of code.
    let is_prose = plain.len() > 1
        && (2 * plain.len() > own.words.len() || guess(&plain).is_some())
        && prose_length(&plain) >= LEAST_PROSE_LETTERS
        && own.text.trim().contains(|c: char| c.is_whitespace() || !c.is_ascii());
    let metadata = pair.context.metadata;
    (metadata.is_new || metadata.has_translatable_words || is_prose || is_sentence()).then(|| {
        Found::new("The translation is a copy of the source")
            .at(own.text, stretch(own.text, &own.words))
    })
}

fn in_other_language(pair: Pair) -> Option<Found> {
    let Some(expected) = pair.context.sure_language else { return in_sources_language(pair) };
    let own = pair.own;
    other_language(&own.words, expected)?;
    // It may be only the names and terms that it keeps from the source.
    let found = other_language(&pair.new_words(&own.words), expected)?;
    Some(
        Found::new(format!("The translation is in {found}, and should be in {expected}"))
            .at(own.text, own.text),
    )
}

/// Where no language is known to be the right one, the source's own is still wrong, unless that is
/// usual in the corpus.
fn in_sources_language(pair: Pair) -> Option<Found> {
    let (own, source, usual) = (pair.own, pair.source()?, pair.context.usual_language?);
    let language = own.language.filter(|it| {
        it.code() != usual.code() && source.language.is_some_and(|own| own.is_same(*it))
    })?;
    let new_words = pair.new_words(&own.words);
    let is_shown = |words: &[&str]| guess(words).is_some_and(|it| it.is_same(language));
    let name = other_language(&new_words, usual)
        .filter(|_| is_shown(&new_words) && is_shown(&source.words))?;
    Some(
        Found::new(format!("The translation is in {name}, as its source is"))
            .at(own.text, own.text),
    )
}

/// In a crawl, either side may be the wrong one. A catalog's sources may quote any language.
fn source_in_other_language(pair: Pair) -> Option<Found> {
    let (source, expected) = (pair.source()?, pair.context.told_source_language?);
    if may_be_in(&source.words, expected) || pair.context.metadata.is_gettext {
        return None;
    }
    // Names that the translation keeps as they are say nothing of the source's language.
    let kept: HashSet<_> =
        pair.own.words.iter().filter(|it| it.starts_with(char::is_uppercase)).collect();
    let words: Vec<_> = source.words.iter().filter(|it| !kept.contains(it)).copied().collect();
    let found = other_language(&source.words, expected).and(other_language(&words, expected))?;
    Some(Found::new(format!("The source is in {found}, and should be in {expected}")))
}

/// A model speaks of itself and its task, where the source speaks of neither.
fn reply(pair: Pair) -> Option<Found> {
    /// A refusal is a sentence or two. A longer text has such words by chance.
    const MOST_LETTERS: f32 = 250.0;
    /// One word such as `text` or `help` is common in any translation.
    const LEAST_TASK_WORDS: usize = 2;
    let (own, source) = (pair.own, pair.source()?);
    let count = |text: &Text| text.listed(&text.data().task).len();
    let is_reply = own.letters < MOST_LETTERS
        && !source.data().task.is_empty()
        && !own.listed(&own.data().first_person).is_empty()
        && count(own) >= LEAST_TASK_WORDS
        && count(source) == 0;
    is_reply.then(|| {
        Found::new("The text is a language model's reply, and no translation")
            .at(own.text, own.text)
    })
}

/// A quotation or a title may stay as it is, so this heeds the other outputs.
fn copied_stretch(segment: &Segment) -> Option<Found> {
    /// In lowercase letters. Other outputs can show that a quotation should stay, so they allow less.
    const LEAST_LETTERS_ALONE: f32 = 40.0;
    const LEAST_LETTERS_WITH_OTHERS: f32 = 24.0;
    /// Another output copies the stretch too if it has this much of its words. It may inflect a few.
    const LEAST_PERCENT_COPIED: usize = 80;

    let (own, source) =
        (segment.own, segment.source.filter(|_| !segment.pool.context.is_one_language)?);
    // A first look, since few translations share five words in a row with their source.
    let mut in_source = [false; SKETCHES];
    source.words.iter().for_each(|word| in_source[sketch(word)] = true);
    let mut alike = own.words.split(|word| !in_source[sketch(word)]);
    alike.find(|run| run.len() >= own.words.len().min(LEAST_COPIED_WORDS))?;
    let pairs: HashSet<_> = source.words.windows(2).collect();
    let runs = own.words.chunk_by(|left, right| pairs.contains(&[*left, *right][..]));
    let run = runs.max_by_key(|run| run.len())?;
    let is_whole = own.words == source.words;
    let least =
        if segment.others.is_empty() { LEAST_LETTERS_ALONE } else { LEAST_LETTERS_WITH_OTHERS };
    let is_long = run.len() >= LEAST_COPIED_WORDS && prose_length(&outside_code(own, run)) >= least;
    // Japanese and Chinese share their characters.
    let shares_script = own
        .language
        .zip(source.language)
        .is_some_and(|(one, other)| one.joins_words() && other.joins_words());
    if !(is_long && !shares_script || is_whole && segment.others.len() > 1) {
        return None;
    }
    let copies_too = |other: &Text| {
        100 * run.iter().filter(|word| other.words.contains(word)).count()
            >= LEAST_PERCENT_COPIED * run.len()
    };
    let part = stretch(own.text, run);
    let found =
        Found::new(format!("{} is copied from the source", quoted(part))).at(own.text, part);
    segment.share(copies_too).is_none_or(|share| share < DECIDING_SHARE).then_some(found)
}
