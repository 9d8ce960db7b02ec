//! The translation lacks the term that the user's glossary gives for a word of the source.

use super::check::{Check, Needs};
use super::issue::{Found, quoted};
use super::segment::Segment;
use super::terms::{Term, Word, words};
use crate::text::script::is_hangul;

pub(super) const CHECK: Check = Check {
    kind: "glossary",
    finds: "The source has a term of `--glossary`, and the translation has no form of what that gives",
    example: ["Check the hard disk.", "Prüfen Sie das Laufwerk."],
    needs: Needs::Source,
    find_broken: |_| None,
    find,
};

/// With one of these before it, a term means its opposite.
const OPPOSITES: &[&str] = &["de", "des", "dé", "dés", "dis", "un", "non", "ne", "nie", "не"];

/// A longer term may change its last two letters when it is inflected, and any other only its last.
const LONG_TERM_LETTERS: usize = 6;
/// A shorter stem is found inside many other words by chance.
const SHORTEST_STEM: usize = 4;
/// Scripts without capitals say more with each letter.
const SHORTEST_CASELESS_STEM: usize = 2;
/// A term of this length must start its word, and may gain only an ending. A shorter one must be the word.
const SHORT_TERM_LETTERS: usize = 3;
const LONGEST_ENDING: usize = 2;
/// Up to this length, a term in capitals is an abbreviation, so its case must match: `US` is not `us`.
const LONGEST_ABBREVIATION: usize = 4;

/// A term may be inflected, or be part of a compound.
fn is_form_of(word: &str, term: &str) -> bool {
    let (word, term) =
        [word, term].map(|it| it.replace('ä', "a").replace('ö', "o").replace('ü', "u")).into();
    let length = term.chars().count();
    let shortest =
        if term.starts_with(char::is_lowercase) { SHORTEST_STEM } else { SHORTEST_CASELESS_STEM };
    let stem: String = term
        .chars()
        .take(if length > LONG_TERM_LETTERS {
            length - LONGEST_ENDING
        } else {
            (length - 1).max(shortest)
        })
        .collect();
    let is_in = |stem: &str| word.find(stem).is_some_and(|at| !OPPOSITES.contains(&&word[..at]));
    match length {
        _ if term.starts_with(is_hangul) => is_in(&term),
        _ if length >= shortest.max(SHORT_TERM_LETTERS) => is_in(&stem),
        SHORT_TERM_LETTERS => {
            word.starts_with(&term) && word.chars().count() <= length + LONGEST_ENDING
        }
        _ => word == term,
    }
}

/// A target such as `melden … an` is in parts, which may stand anywhere.
fn is_used(target: &str, own: &[Word]) -> bool {
    target.replace("...", "…").split('…').map(words).all(|wanted| {
        let is_here = |run: &[Word]| {
            run.iter().zip(&wanted).all(|(word, term)| is_form_of(&word.lowercase, &term.lowercase))
        };
        wanted.is_empty() || own.windows(wanted.len()).any(is_here)
    })
}

fn find(segment: &Segment) -> Vec<Found> {
    let Some(source) = segment.source.filter(|_| !segment.glossary.is_empty()) else {
        return Vec::new();
    };
    let (theirs, own) = (
        words(&source.unmarked(&source.message().prose.join(" "))),
        words(&segment.own.unmarked(segment.own.text)),
    );
    let (mut found, mut at) = (Vec::<Found>::new(), 0);
    while at < theirs.len() {
        let is_there = |term: &Term| {
            term.written.contains(char::is_lowercase)
                || term.written.len() > LONGEST_ABBREVIATION
                || source.text.contains(&term.written)
        };
        let starts_word = at == 0 || !theirs[at - 1].is_joined;
        let longest = segment
            .glossary
            .longest(&theirs[at..], source.language)
            .filter(|(term, _)| starts_word && is_there(term));
        at += longest.map_or(1, |(_, count)| count);
        let Some((Term { written, targets }, _)) = longest else { continue };
        if targets.iter().any(|target| is_used(target, &own)) {
            continue;
        }
        let choices: Vec<_> = targets.iter().map(|target| quoted(target)).collect();
        let message = format!(
            "The glossary gives {} for {}; the translation lacks it",
            choices.join(" or "),
            quoted(written)
        );
        if found.iter().all(|known| known.message != message) {
            found.push(Found::new(message));
        }
    }
    found
}
