//! The translation copies the source, or is in another script than the others.

use foldhash::HashSet;

use super::issue::{Found, quoted};
use super::reading::Text;
use super::segment::Segment;
use crate::text::script::{is_closed, letter_count, script_of};

/// Names and titles are rightly copied, so a stretch counts by its words in small letters.
fn prose_heft(words: &[&str]) -> f32 {
    words.iter().filter(|it| !it.starts_with(char::is_uppercase)).map(|it| letter_count(it)).sum()
}

fn sketch(word: &str) -> usize {
    word.bytes().fold(0usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) % 128
}

fn copied(it: &Segment) -> Option<Found> {
    // A first look, since few translations share five words in a row with their source.
    let firsts = it.original.words.iter().fold(0u128, |all, it| all | 1 << sketch(it));
    let mut alike = it.own.words.split(|it| firsts >> sketch(it) & 1 == 0);
    alike.find(|run| run.len() >= it.own.words.len().min(5))?;
    let pairs: HashSet<_> = it.original.words.windows(2).collect();
    let runs = it.own.words.chunk_by(|left, right| pairs.contains(&[*left, *right][..]));
    let run = runs.max_by_key(|run| run.len())?;
    let is_whole = it.own.words == it.original.words;
    let least = match (is_whole, it.is_alone()) {
        (true, false) => 0.0,
        (true, true) => 8.0,
        (false, false) => 24.0,
        (false, true) => 40.0,
    };
    if !is_whole && run.len() < 5 || prose_heft(run) < least {
        return None;
    }
    let copies_too = |other: &Text| {
        let theirs: HashSet<_> = other.words.iter().map(|it| it.to_lowercase()).collect();
        5 * run.iter().filter(|it| theirs.contains(&it.to_lowercase())).count() >= 4 * run.len()
    };
    let place = it.place(run[0], run[run.len() - 1]);
    let message = match is_whole {
        true => "The translation is a copy of the source".to_owned(),
        false => format!("{} is copied from the source", quoted(&it.text[place.clone()])),
    };
    // One engine that translates a whole sentence shows that it can be done.
    let most = if is_whole && it.source.is_some_and(is_closed) && prose_heft(run) >= 16.0 {
        1.0
    } else {
        0.5
    };
    it.share(copies_too).is_none_or(|share| share < most).then_some(Found(message, Some(place)))
}

fn in_odd_script(it: &Segment) -> Option<Found> {
    let [own, usual] = it.agreement.odd_script.filter(|_| it.agreement.length >= 12.0)?;
    // It may be the others that copy the source, and names may be kept as the source has them.
    let of_source: HashSet<_> = it.original.words.iter().collect();
    let script = |text: &Text| {
        let new = text.words.iter().filter(|word| !of_source.contains(word));
        script_of(&new.copied().collect::<String>())
    };
    let message = format!("The translation is in {own} script; the others are in {usual} script");
    (script(&it.own) != Some(usual) && it.share(|other| script(other) == Some(usual))? >= 0.5)
        .then_some(Found(message, Some(0..it.text.len())))
}

pub(super) fn check(it: &Segment) -> Option<Found> {
    copied(it).or_else(|| in_odd_script(it))
}
