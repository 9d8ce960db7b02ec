//! A negation is lost or gained. Any word that could carry one, such as `invalid`, keeps this silent.

use super::check::{Check, Needs};
use super::issue::{Found, quoted};
use super::segment::{DECIDING_SHARE, Segment};
use crate::analysis::Text;
use crate::language::{Language, seems_to_be_in};
use crate::text::range_in;

pub(super) const CHECK: Check = Check {
    kind: "negation",
    finds: "A negation is lost or gained, and no word could carry it. With no other output, only in a short sentence",
    example: ["Do not open the door.", "Öffnen Sie die Tür."],
    needs: Needs::SourceOrOthers,
    find_broken: |_| None,
    find,
};

/// In letters. A longer sentence has too many ways to be turned around.
const SHORT: f32 = 60.0;
/// A gained negation is the weaker sign, so it counts only in a sentence of half that length.
const VERY_SHORT: f32 = 30.0;
/// A label of fewer words, such as `Read only`, is often translated by negating its opposite.
const LEAST_SOURCE_WORDS: usize = 3;
/// This many words on each side of a negator tell its place in another output.
const CONTEXT_WORDS: usize = 3;
/// Each negator's place is searched for in the whole text, so only the first few are.
const MOST_NEGATORS: usize = 8;

fn knows_negation(text: &Text) -> bool {
    !text.data().negators.is_empty()
}

fn implicit_negators(text: &Text) -> usize {
    text.listed(&text.data().implicit_negators).len()
}

fn shown(negator: &str) -> String {
    quoted(if negator.eq_ignore_ascii_case("t") { "n’t" } else { negator })
}

fn lost(negator: &str, counterpart_has: &str) -> Found {
    Found::new(format!("{counterpart_has} {}; the translation lacks that negation", shown(negator)))
}

fn gained(own: &Text, negator: &str, counterpart_has: &str) -> Found {
    Found::new(format!(
        "The translation has {}; {counterpart_has} no negation there",
        shown(negator)
    ))
    .at(own.text, negator)
}

fn find(segment: &Segment) -> Vec<Found> {
    // A copy of the source or a refusal is not in the language whose words these are.
    if segment.pool.own.is_broken || segment.source.is_some_and(|it| it.words == segment.own.words)
    {
        return Vec::new();
    }
    against_source(segment).or_else(|| against_others(segment)).into_iter().collect()
}

fn against_source(segment: &Segment) -> Option<Found> {
    let (own, source) = (segment.own, segment.source?);
    // A question may be put either way, and a slogan of several sentences is seldom put word for word.
    let is_statement = !source.text.contains(['?', '？']) && !source.text.trim_end().contains(". ");
    if !knows_negation(own)
        || !knows_negation(source)
        || source.letters > SHORT
        || own.words.is_empty()
        || !is_statement
    {
        return None;
    }
    // Another output that does the same shows that the language says it that way.
    let is_usual = || {
        segment
            .share(|other| other.negators().is_empty() == own.negators().is_empty())
            .is_some_and(|it| it >= DECIDING_SHARE)
    };
    // Its language may be known only from the corpus's opening, and then its negators are not.
    let context = &segment.pool.context;
    let may_be_in_other_language = |plain: &Text, told: Option<Language>| {
        let is_assumed = told.is_none() && !context.metadata.is_gettext;
        is_assumed && plain.language.is_some_and(|it| !seems_to_be_in(&plain.words, it))
    };
    // A set phrase such as `or not` may be put with a negator, and `is not valid` as `must be valid`.
    let could_say_it = |plain: &Text, told: Option<Language>, negated: &Text| {
        let modals = |text: &Text| !text.listed(&text.data().modals).is_empty();
        implicit_negators(plain) > 0
            || !plain.listed(&plain.data().negators).is_empty()
            || modals(plain) && !modals(negated)
            || is_usual()
            || may_be_in_other_language(plain, told)
    };
    // A source has many more ways to say it than its list has, so only the plainest gain counts.
    let is_bare_word = |negator: &str| {
        let is_affixed =
            own.language.is_some_and(Language::joins_words) || own.data().negating_prefix.len() > 1;
        !is_affixed
            && source.letters <= VERY_SHORT
            && source.words.len() >= LEAST_SOURCE_WORDS
            && !source.text.contains(negator)
    };
    let is_kept = |negator: &str| negator.len() > 1 && own.words.contains(&negator);
    match (own.negators(), source.negators()) {
        // One that the translation keeps as it is, is a name, as Python's `None` is.
        ([], [negator])
            if !could_say_it(own, context.sure_language, source) && !is_kept(negator) =>
        {
            Some(lost(negator, "The source has"))
        }
        ([negator], [])
            if is_bare_word(negator)
                && !could_say_it(source, context.told_source_language, own) =>
        {
            Some(gained(own, negator, "the source has"))
        }
        _ => None,
    }
}

fn position(text: &Text, negator: &str) -> usize {
    let start = range_in(text.text, negator).start;
    text.words.partition_point(|word| range_in(text.text, word).end <= start)
}

/// How many of the words around another output's negator the text has in a row, with no negator of its own.
fn affirmed_run(own: &Text, other: &Text, negator: &str) -> usize {
    let at = position(other, negator).min(other.words.len());
    let before = other.words[..at].iter().rev().take(CONTEXT_WORDS);
    let prefix = own.data().negating_prefix;
    let has_prefix = !prefix.is_empty()
        && negator.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix));
    let stem = has_prefix.then(|| &negator[prefix.len()..]).filter(|stem| stem.len() > 1);
    let after = stem.iter().chain(other.words.iter().skip(at + 1)).take(CONTEXT_WORDS);
    let same = |(a, b): &(&&str, &&str)| a.eq_ignore_ascii_case(b);
    let negated: Vec<_> = own.negators().iter().map(|it| position(own, it)).collect();
    let first = after.clone().next().copied().unwrap_or_default();
    let starts = (0..own.words.len()).filter(|&at| own.words[at].eq_ignore_ascii_case(first));
    let runs = starts.filter_map(|at| {
        let (left, right) = own.words.split_at(at);
        let left = left.iter().rev().zip(before.clone()).take_while(same).count()
            + usize::from(stem.is_some());
        let right = right.iter().zip(after.clone()).take_while(same).count();
        // With as many negators, it may only have its own elsewhere.
        let counts = left > 0 && negated.len() > 1 || other.negators().len() > negated.len();
        counts.then(|| {
            (
                left + right,
                negated.iter().any(|&it| it + CONTEXT_WORDS >= at && it < at + CONTEXT_WORDS),
            )
        })
    });
    runs.max().filter(|(_, is_negated)| !is_negated).map_or(0, |(length, _)| length)
}

fn against_others(segment: &Segment) -> Option<Found> {
    /// Where the source does not confirm it, more than half of the others must have the negation.
    const LEAST_SHARE_UNCONFIRMED: f32 = 0.75;
    /// An output gets a vote for each word of context after the first, but cannot decide alone in a large pool.
    const MOST_VOTES: usize = 3;
    /// The mean votes that are needed. The more the source confirms a negation, the fewer.
    const VOTES_IF_SOURCE_HAS_NONE: f32 = 1.0;
    const VOTES_IF_UNKNOWN: f32 = 0.5;
    const VOTES_IF_SOURCE_HAS_MORE: f32 = 0.25;

    let (own, others) = (segment.own, &segment.others);
    if others.is_empty()
        || !knows_negation(own)
        || others.iter().chain([&own]).all(|it| it.negators().is_empty())
    {
        return None;
    }
    let count = own.negators().len();
    let of_source = segment
        .source
        .filter(|source| knows_negation(source))
        .map(|source| source.negators().len());
    let source_has_more = of_source.is_some_and(|it| it > count);
    let more: Vec<_> = others.iter().filter(|other| other.negators().len() > count).collect();
    // It may say the same by a word that the others have less of, such as `without`.
    let rewords = || {
        more.iter()
            .map(|other| implicit_negators(other))
            .max()
            .is_some_and(|most| implicit_negators(own) > most)
    };
    let needed = if source_has_more { DECIDING_SHARE } else { LEAST_SHARE_UNCONFIRMED };
    // A source that says it by a word such as `invalid` may be translated either way.
    let source_allows = || {
        of_source == Some(0)
            && segment.source.is_some_and(|it| implicit_negators(it) > 0)
            && implicit_negators(own) > 0
            && own.letters < SHORT
    };
    // One other output is no likelier to be right than a translation that agrees with the source.
    let is_one_against_source = others.len() == 1 && of_source == Some(0);
    if more.len() as f32 >= needed * others.len() as f32
        && !is_one_against_source
        && (count == 0 || of_source.is_none() || source_has_more)
        && !rewords()
        && !source_allows()
    {
        let mut all = more.iter().flat_map(|other| other.negators());
        let negator = all.clone().find(|word| !own.negators().contains(word)).or(all.next())?;
        return Some(lost(negator, "The others have"));
    }
    // In a paragraph the counts vary too much, so the place must show it.
    let denials = others.iter().filter_map(|other| {
        other
            .negators()
            .iter()
            .take(MOST_NEGATORS)
            .map(|word| (affirmed_run(own, other, word), *word))
            .max_by_key(|(run, _)| *run)
    });
    let denials: Vec<_> = denials.collect();
    let votes =
        denials.iter().map(|(run, _)| run.saturating_sub(1).min(MOST_VOTES)).sum::<usize>() as f32;
    let needed = || match of_source {
        Some(0) => VOTES_IF_SOURCE_HAS_NONE,
        _ if source_has_more && !rewords() => VOTES_IF_SOURCE_HAS_MORE,
        _ => VOTES_IF_UNKNOWN,
    };
    if votes > 0.0 && votes >= needed() * others.len() as f32 {
        return Some(lost(denials.iter().max_by_key(|(run, _)| *run)?.1, "The others have"));
    }
    let is_new = others.iter().all(|other| other.negators().len() < count)
        && of_source.is_none_or(|it| it < count);
    let negator = own
        .negators()
        .iter()
        .find(|word| is_new && others.iter().all(|other| !other.negators().contains(word)))?;
    let is_reworded = others.iter().any(|other| implicit_negators(other) > implicit_negators(own));
    (!is_reworded && others.len() > 1).then(|| gained(own, negator, "the others have"))
}
