//! A negation is lost or gained.

use super::issue::{Found, quoted};
use super::negators::Negators;
use super::segment::{Segment, words_of};
use crate::text::range_in;

fn find<'a>(language: Option<Negators>, text: &'a str, words: &[&'a str]) -> Vec<&'a str> {
    let any =
        || Negators::all().map(|it| it.find(text, words)).max_by_key(Vec::len).unwrap_or_default();
    language.map_or_else(any, |it| it.find(text, words))
}

/// A text's words, and the negators among them.
struct Negated<'a> {
    text: &'a str,
    words: &'a [&'a str],
    negators: &'a [&'a str],
}

impl Negated<'_> {
    fn position(&self, negator: &str) -> usize {
        let start = range_in(self.text, negator).start;
        self.words.partition_point(|it| range_in(self.text, it).end <= start)
    }

    /// How many of the words around another text's negator it has in a row, with none of its own.
    fn affirms(&self, other: &Negated, negator: &str, language: Negators) -> usize {
        let at = other.position(negator).min(other.words.len());
        let before = other.words[..at].iter().rev().take(3);
        let stem = language.affirmed(negator);
        let after = stem.iter().chain(other.words.iter().skip(at + 1)).take(3);
        let same = |(a, b): &(&&str, &&str)| a.eq_ignore_ascii_case(b);
        let negated: Vec<_> = self.negators.iter().map(|it| self.position(it)).collect();
        let found = (0..self.words.len()).map(|at| {
            let (left, right) = self.words.split_at(at);
            let left = left.iter().rev().zip(before.clone()).take_while(same).count();
            let right = right.iter().zip(after.clone()).take_while(same).count();
            let left = left + usize::from(stem.is_some() && right > 0);
            // With as many negators, it may only have its own elsewhere.
            (
                left + right,
                right > 0
                    && (left > 0 && negated.len() > 1 || other.negators.len() > negated.len()),
                at,
            )
        });
        let is_negated = |at: usize| negated.iter().any(|&it| it + 4 > at && it < at + 3);
        let best = found.filter(|it| it.1).max_by_key(|it| (it.0, is_negated(it.2)));
        best.filter(|it| !is_negated(it.2)).map_or(0, |it| it.0)
    }
}

pub(super) fn check(it: &Segment) -> Option<Found> {
    let more = it.others().filter(|_| it.words.len() < 12).flat_map(words_of);
    let language = Negators::of(it.words.iter().copied().chain(more));
    let source_language = Negators::of(it.source_words.iter().copied());
    let own = find(language, it.text, &it.words);
    let source = it.source.map(|text| find(source_language, text, &it.source_words));
    let hints =
        |language: Option<Negators>, words: &[&str]| language.map_or(0, |it| it.hints(words).len());
    let gained = |word: &str, other| {
        Found(
            format!("The translation has {}; {other} no negation there", quoted(word)),
            Some(it.place(word, word)),
        )
    };
    let lost = |word: &str, other| {
        Found(format!("{other} {}; the translation lacks that negation", quoted(word)), None)
    };
    if it.is_alone() {
        return match (&own[..], &source?[..]) {
            ([], [word, ..]) if language.is_some() && hints(language, &it.words) == 0 => {
                Some(lost(word, "The source has"))
            }
            ([word, ..], [])
                if source_language.is_some()
                    && language.is_some()
                    && hints(source_language, &it.source_words) == 0 =>
            {
                Some(gained(word, "the source has"))
            }
            _ => None,
        };
    }
    let others: Vec<_> = it.others().map(|text| (text, words_of(text))).collect();
    let theirs: Vec<_> = others.iter().map(|(text, words)| find(language, text, words)).collect();
    let share = |holds: &dyn Fn(usize) -> bool| {
        theirs.iter().filter(|it| holds(it.len())).count() as f32 / theirs.len() as f32
    };
    let of_source =
        source.as_ref().map(Vec::len).filter(|count| source_language.is_some() || *count > 0);
    // It may say the same by a word that the others have less of, such as `without`.
    let fewest_hints = others
        .iter()
        .zip(&theirs)
        .filter(|it| it.1.len() > own.len())
        .map(|it| hints(language, &it.0.1))
        .max();
    let rewords = fewest_hints.is_some_and(|count| hints(language, &it.words) > count);
    let needed = if of_source.is_some_and(|count| count > own.len()) { 0.5 } else { 1.0 };
    if share(&|count| count > own.len()) >= needed
        && !rewords
        && (own.is_empty() || of_source.is_none_or(|it| it > own.len()))
    {
        let all = theirs.iter().flatten();
        let word = all.clone().find(|word| !own.contains(word)).or(all.clone().next())?;
        return Some(lost(word, "The others have"));
    }
    // In a paragraph the counts vary too much, so the place must show it.
    if let Some(language) = language {
        let ours = Negated { text: it.text, words: &it.words, negators: &own };
        let denied = others.iter().zip(&theirs).filter_map(|((text, words), negators)| {
            let other = Negated { text, words, negators };
            let each =
                negators.iter().take(8).map(|word| (ours.affirms(&other, word, language), *word));
            each.max_by_key(|it| it.0)
        });
        let denied: Vec<_> = denied.collect();
        let votes = denied.iter().map(|it| it.0.saturating_sub(1).min(3)).sum::<usize>() as f32;
        let needed = match of_source {
            Some(0) => 1.5,
            Some(count) if count > own.len() && !rewords => 0.25,
            _ => 0.75,
        };
        if votes >= needed * others.len() as f32 {
            return Some(lost(denied.iter().max_by_key(|it| it.0)?.1, "The others have"));
        }
    }
    let most_hints = others.iter().map(|it| hints(language, &it.1)).min().unwrap_or(0);
    let is_new =
        share(&|count| count < own.len()) == 1.0 && of_source.is_none_or(|count| count < own.len());
    let word = own.iter().find(|word| !theirs.iter().flatten().any(|it| it == *word))?;
    (is_new && most_hints <= hints(language, &it.words)).then(|| gained(word, "the others have"))
}
