//! What the later fields of a `|||` line say: scores, features, word links and phrases.

use std::ops::Range;

use memchr::{memchr, memchr_iter};

use crate::text::{trim, words};

pub(crate) const SEPARATOR: &str = "|||";
pub(crate) const WORD_SCORES: &str = "WordScores=";

/// Cuts off the first field. Bars inside a word, as in `a|||b`, are text.
#[inline]
pub(crate) fn first_field(fields: &str) -> (&str, Option<&str>) {
    let bytes = fields.as_bytes();
    let apart = |at: Option<&u8>| at.is_none_or(u8::is_ascii_whitespace);
    for at in memchr_iter(b'|', bytes) {
        let beside_space = || apart(bytes[..at].last()) || apart(bytes.get(at + 3));
        if bytes[at..].starts_with(SEPARATOR.as_bytes())
            && bytes.get(at + 3) != Some(&b'|')
            && beside_space()
        {
            return (&fields[..at], Some(&fields[at + 3..]));
        }
    }
    (fields, None)
}

pub(crate) fn fields_of(fields: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(fields);
    std::iter::from_fn(move || {
        let field;
        (field, rest) = first_field(rest?);
        Some(trim(field))
    })
}

/// Marian's log-probabilities of the tokens, if the fields after the text have them.
pub(super) fn word_scores(fields: &str) -> Vec<f64> {
    if memchr(b'=', fields.as_bytes()).is_none() {
        return Vec::new();
    }
    let scores =
        fields_of(fields).filter_map(|field| Some(field.split_once(WORD_SCORES)?.1)).last();
    words(scores.unwrap_or_default()).map_while(|score| score.parse().ok()).collect()
}

/// Calls `found` with each value's label, its place under that label, and the value.
///
/// It reads `Name= v v`, `name: v v`, `name=v` and bare numbers. It gives back what is none of them.
pub fn named_values<'a>(
    field: &'a str,
    mut found: impl FnMut(&'a str, usize, f64),
) -> Option<&'a str> {
    let (mut label, mut place, mut odd) = ("", 0, None);
    for word in words(field) {
        let pair = || word.rsplit_once('=').and_then(|(name, it)| Some((name, it.parse().ok()?)));
        if let Some(name) = word.strip_suffix(['=', ':']) {
            (label, place) = (name, 0);
        } else if let Ok(value) = word.parse() {
            found(label, place, value);
            place += 1;
        } else if let Some((name, value)) = pair() {
            found(name, 0, value);
        } else {
            odd = odd.or(Some(word));
        }
    }
    odd
}

/// Marian's log-probability before it was divided by the length: the sum of `F0=`, `F1=` and so on.
pub(crate) fn marian_sum(fields: &str) -> Option<f64> {
    let (mut sum, mut models, mut is_marian) = (0f64, 0, true);
    let odd = named_values(features(fields), |label, place, value| {
        is_marian &=
            place == 0 && label.strip_prefix('F').and_then(|it| it.parse().ok()) == Some(models);
        (sum, models) = (sum + value, models + 1);
    });
    (is_marian && models > 0 && odd.is_none() && sum.is_finite()).then_some(sum)
}

fn link(word: &str) -> Option<(usize, usize)> {
    let (source, target) = word.split_once('-')?;
    Some((source.parse().ok()?, target.parse().ok()?))
}

fn range(text: &str) -> Option<Range<usize>> {
    let (first, last) = link(text).or_else(|| text.parse().ok().map(|only| (only, only)))?;
    (first <= last).then(|| first..last.saturating_add(1))
}

/// The source words and the target words of a phrase.
pub type Phrase = (Range<usize>, Range<usize>);

fn phrase(word: &str) -> Option<Phrase> {
    let (source, target) = word.split_once('=')?;
    range(source).zip(range(target))
}

fn all<T>(field: &str, parse: fn(&str) -> Option<T>) -> Option<Vec<T>> {
    words(field).map(parse).collect::<Option<Vec<_>>>().filter(|found| !found.is_empty())
}

/// A row of Marian's `--alignment soft`: a target word's weight on each source word.
fn attention(word: &str) -> Option<()> {
    (word.contains(',') && word.split(',').all(|it| it.parse::<f64>().is_ok())).then_some(())
}

pub(super) fn features(fields: &str) -> &str {
    let other = |field: &&str| {
        field.starts_with(WORD_SCORES)
            || all(field, link).is_some()
            || all(field, attention).is_some()
    };
    let mut candidates = fields_of(fields).filter(|field| !other(field));
    let field = match (candidates.next().unwrap_or_default(), candidates.next()) {
        // Travatar writes the total first.
        (total, Some(next))
            if total.parse::<f64>().is_ok()
                && next.contains('=')
                && all(next, phrase).is_none() =>
        {
            next
        }
        (first, _) => first,
    };
    field.split(WORD_SCORES).next().unwrap_or_default()
}

/// Pairs of a source and a target position.
pub type Links = Vec<(usize, usize)>;

pub(super) fn links(fields: &str) -> Option<Links> {
    fields_of(fields).find_map(|field| all(field, link))
}

pub(super) fn phrases(fields: &str) -> Option<Vec<Phrase>> {
    fields_of(fields).skip(1).find_map(|field| all(field, phrase))
}
