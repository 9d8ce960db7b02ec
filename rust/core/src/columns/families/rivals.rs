//! What the top of the list has in each word's place.

use foldhash::HashMap;

use crate::align::rivals::Rival;
use crate::columns::column::{Need, Set, Table};
use crate::columns::judged::{Judged, Work, greatest};
use crate::columns::spelling::Spelling;

/// Rivals come from the top of a list only, so that they cost the same at any depth.
const DEPTH: usize = 32;

struct Contest {
    entropy: f64,
    margin: f64,
    first_drop: f64,
    deleted: f64,
    inserted: [f64; 2],
    near: f64,
    nearest: f64,
}

struct Contests(Vec<Contest>);

impl Work for Contests {
    fn of(judged: &Judged) -> Self {
        let found = judged.tally_by_rank(DEPTH);
        let word_of = |rival: &Rival| rival.word(judged.batch, judged.place);
        let mut spellings = HashMap::default();
        for word in (0..judged.words.len()).flat_map(|at| found.rivals(at)).map(word_of) {
            spellings.entry(word).or_insert_with(|| Spelling::of(word));
        }
        let distinct: Vec<_> =
            spellings.iter().map(|(word, spelling)| (*word, *spelling)).collect();
        let surprise = |share: f64| if share > 0.0 { -share * share.ln() } else { 0.0 };
        let contests = found.own.iter().enumerate().map(|(at, own)| {
            let rivals = found.rivals(at);
            let (word, spelling) = (judged.words[at], Spelling::of(judged.words[at]));
            let shares = || rivals.iter().map(|it| it.posterior);
            let alike = |it: &Rival| it.posterior * spelling.likeness(spellings[word_of(it)]);
            let others =
                distinct.iter().filter(|(other, like)| *like != spelling || *other != word);
            Contest {
                entropy: shares().chain([*own]).map(surprise).sum(),
                margin: own - greatest(shares()),
                first_drop: rivals.first().map_or(0.0, |it| 1.0 / (1.0 + it.rank as f64).sqrt()),
                deleted: rivals
                    .iter()
                    .find(|it| it.position.is_none())
                    .map_or(0.0, |it| it.posterior),
                inserted: [found.insertions[at], found.insertions[at + 1]],
                near: own + rivals.iter().map(alike).sum::<f64>(),
                nearest: greatest(others.map(|&(_, other)| spelling.likeness(other))),
            }
        });
        Self(contests.collect())
    }
}

fn of(value: fn(&Contest) -> f64) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| judged.work::<Contests>().0.iter().map(value).collect()
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Extended, &[Need::Lists]);
    table.linked = DEPTH;
    table.add_with_context("Entropy", "The spread of the words in its place", of(|it| it.entropy));
    table.add("Margin", "Its lead over the best rival in its place", of(|it| it.margin));
    table.add("FirstDrop", "How early in the list a hypothesis drops it", of(|it| it.first_drop));
    table.add("Deleted", "The list's share with no word in its place", of(|it| it.deleted));
    table.add("InsertedBefore", "The list's share with more before it", of(|it| it.inserted[0]));
    table.add("InsertedAfter", "The list's share with more after it", of(|it| it.inserted[1]));
    table.add("NearLev", "Its share, with credit for rivals spelt like it", of(|it| it.near));
    table.add("NearestRival", "Its likeness to the nearest rival anywhere", of(|it| it.nearest));
    table.linked = 0;
    table.add("Hypotheses", "The log of the list's size", |judged| {
        judged.constant((judged.list().len() as f64).ln_1p())
    });
}
