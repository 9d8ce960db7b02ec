//! A negation is lost or gained.

use super::issue::{Found, quoted};
use super::languages::Language;
use super::segment::Segment;
use crate::text::range_in;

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
    fn affirms(&self, other: &Negated, negator: &str, language: Language) -> usize {
        let at = other.position(negator).min(other.words.len());
        let before = other.words[..at].iter().rev().take(3);
        let stem = language.affirmed(negator);
        let after = stem.iter().chain(other.words.iter().skip(at + 1)).take(3);
        let same = |(a, b): &(&&str, &&str)| a.eq_ignore_ascii_case(b);
        let negated: Vec<_> = self.negators.iter().map(|it| self.position(it)).collect();
        let first = after.clone().next().copied().unwrap_or_default();
        let starts = (0..self.words.len()).filter(|&at| self.words[at].eq_ignore_ascii_case(first));
        let found = starts.map(|at| {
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

fn shown(negator: &str) -> String {
    quoted(if negator.eq_ignore_ascii_case("t") { "n’t" } else { negator })
}

pub(super) fn check(it: &Segment) -> Option<Found> {
    let (language, source_language) = (it.language(), Language::of(it.original.votes()));
    if language == Some(Language::Other) {
        return None;
    }
    let (ours, original) = (it.own.negations(language), it.original.negations(source_language));
    let ((own, own_hints), source) = (
        &*ours,
        it.source.filter(|_| source_language != Some(Language::Other)).map(|_| &original.0),
    );
    let gained = |word: &str, other| {
        Found(
            format!("The translation has {}; {other} no negation there", shown(word)),
            Some(it.place(word, word)),
        )
    };
    let lost = |word: &str, other| {
        Found(format!("{other} {}; the translation lacks that negation", shown(word)), None)
    };
    if it.is_alone() {
        return match (&own[..], &source?[..]) {
            ([], [word, ..]) if language.is_some() && *own_hints == 0 => {
                Some(lost(word, "The source has"))
            }
            ([word, ..], [])
                if source_language.is_some() && language.is_some() && original.1 == 0 =>
            {
                Some(gained(word, "the source has"))
            }
            _ => None,
        };
    }
    let others: Vec<_> = it.others.iter().map(|it| it.negations(language)).collect();
    let theirs: Vec<_> = others.iter().map(|it| &it.0[..]).collect();
    let share = |holds: &dyn Fn(usize) -> bool| {
        theirs.iter().filter(|it| holds(it.len())).count() as f32 / theirs.len() as f32
    };
    let of_source = source.map(Vec::len).filter(|count| source_language.is_some() || *count > 0);
    // It may say the same by a word that the others have less of, such as `without`.
    let fewest_hints = others.iter().filter(|it| it.0.len() > own.len()).map(|it| it.1).max();
    let rewords = fewest_hints.is_some_and(|count| *own_hints > count);
    let needed = if of_source.is_some_and(|count| count > own.len()) { 0.5 } else { 1.0 };
    if share(&|count| count > own.len()) >= needed
        && !rewords
        && (own.is_empty() || of_source.is_none_or(|it| it > own.len()))
    {
        let all = theirs.iter().copied().flatten();
        let word = all.clone().find(|word| !own.contains(word)).or(all.clone().next())?;
        return Some(lost(word, "The others have"));
    }
    // In a paragraph the counts vary too much, so the place must show it.
    if let Some(language) = language {
        let ours = Negated { text: it.text, words: &it.own.words, negators: own };
        let denied = it.others.iter().zip(&theirs).filter_map(|(other, negators)| {
            let other = Negated { text: other.text, words: &other.words, negators };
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
    let most_hints = others.iter().map(|it| it.1).min().unwrap_or(0);
    let is_new =
        share(&|count| count < own.len()) == 1.0 && of_source.is_none_or(|count| count < own.len());
    let word = own.iter().find(|word| !theirs.iter().copied().flatten().any(|it| it == *word))?;
    (is_new && most_hints <= *own_hints).then(|| gained(word, "the others have"))
}
