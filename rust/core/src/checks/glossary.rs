//! The translation lacks the term that the user's glossary gives for a word of the source.

use foldhash::HashMap;

use super::issue::{Found, quoted};
use super::prose::prose;
use super::segment::Segment;
use super::word_lists::lower;
use crate::text::script::{is_hangul, is_unspaced};

#[derive(Clone, Debug)]
struct Term {
    written: String,
    words: Vec<String>,
    /// Any of them will do.
    targets: Vec<String>,
}

/// By their first word, the longest first.
#[derive(Clone, Debug, Default)]
pub struct Glossary(HashMap<String, Vec<Term>>);

fn words(text: &str) -> Vec<String> {
    let spaced: String = lower(text)
        // What Turkish's `İ` leaves behind.
        .replace('\u{307}', "")
        .chars()
        .flat_map(|c| if is_unspaced(c) { vec![' ', c, ' '] } else { vec![c] })
        .collect();
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}

/// With one of these before it, a term means its opposite.
const OPPOSITES: &[&str] = &["de", "des", "dé", "dés", "dis", "un", "non", "ne", "nie", "не"];

/// A term may be inflected, or be part of a compound.
fn is_form_of(word: &str, term: &str) -> bool {
    let (word, term) =
        [word, term].map(|it| it.replace('ä', "a").replace('ö', "o").replace('ü', "u")).into();
    let length = term.chars().count();
    // Scripts without capitals say more with each letter.
    let shortest = if term.starts_with(char::is_lowercase) { 4 } else { 2 };
    let stem: String = term
        .chars()
        .take(if length > 6 { length - 2 } else { (length - 1).max(shortest) })
        .collect();
    let is_in = |stem: &str| word.find(stem).is_some_and(|at| !OPPOSITES.contains(&&word[..at]));
    match length {
        _ if term.starts_with(is_hangul) => is_in(&term),
        _ if length >= shortest.max(3) => is_in(&stem),
        3 => word.starts_with(&term) && word.chars().count() <= 5,
        _ => word == term,
    }
}

/// The terms that a word of the source may be: itself, its singular, or itself without a particle.
fn bases(word: &str) -> Vec<String> {
    let mut found = vec![word.to_owned()];
    for (ending, own) in [("s", ""), ("es", ""), ("ies", "y")] {
        found.extend(
            word.strip_suffix(ending).filter(|it| it.len() > 2).map(|it| format!("{it}{own}")),
        );
    }
    let ends = word.char_indices().skip(2).take(8).filter(|it| is_hangul(it.1));
    found.extend(ends.map(|it| word[..it.0].to_owned()));
    found
}

impl Glossary {
    pub fn new(pairs: Vec<(String, String)>) -> Self {
        let mut terms = HashMap::<_, Vec<Term>>::default();
        for (written, target) in pairs {
            let words = words(&written);
            let Some(first) = words.first() else { continue };
            let alike = terms.entry(first.clone()).or_default();
            match alike.iter_mut().find(|it| it.words == words) {
                Some(known) => known.targets.push(target),
                None => alike.push(Term { written, words, targets: vec![target] }),
            }
        }
        terms
            .values_mut()
            .for_each(|it| it.sort_by_key(|term| std::cmp::Reverse(term.words.len())));
        Self(terms)
    }

    pub(super) fn check(&self, it: &Segment) -> Vec<Found> {
        let Some(text) = it.source.filter(|_| !self.0.is_empty()) else { return Vec::new() };
        let (source, own) = (words(&prose(text).join(" ")), words(it.text));
        let (mut found, mut at): (Vec<Found>, _) = (Vec::new(), 0);
        while at < source.len() {
            let starts_here = |term: &&Term| {
                // `US` is not `us`.
                let is_initials =
                    !term.written.contains(char::is_lowercase) && term.written.len() <= 4;
                (!is_initials || text.contains(&term.written))
                    && source.len() - at >= term.words.len()
                    && term
                        .words
                        .iter()
                        .zip(&source[at..])
                        .all(|(wanted, word)| bases(word).contains(wanted))
            };
            let term = bases(&source[at])
                .iter()
                .filter_map(|it| self.0.get(it))
                .flatten()
                .find(starts_here);
            at += term.map_or(1, |it| it.words.len());
            let Some(Term { written, targets, .. }) = term else { continue };
            let is_used = |target: &String| {
                let wanted = words(target);
                wanted.is_empty()
                    || own
                        .windows(wanted.len())
                        .any(|it| it.iter().zip(&wanted).all(|(word, term)| is_form_of(word, term)))
            };
            let choices: Vec<_> = targets.iter().map(|it| quoted(it)).collect();
            let message = format!(
                "The glossary gives {} for {}; the translation lacks it",
                choices.join(" or "),
                quoted(written)
            );
            if !targets.iter().any(is_used) && found.iter().all(|it| it.0 != message) {
                found.push(Found(message, None));
            }
        }
        found
    }
}
