//! What the other hypotheses have in each word's place.

use std::ops::Range;

use super::links::Alignments;
use crate::lists::Batch;

/// Stands for the token of a hypothesis that has nothing in a place.
const NOTHING: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Rival {
    token: u64,
    pub posterior: f64,
    /// The first hypothesis that has it.
    pub rank: usize,
    /// Its position there. It has none if it stands for having nothing in the place.
    pub position: Option<usize>,
}

impl Rival {
    /// As it is compared, for the sentence at this `place`. It is empty where there is nothing.
    pub fn word<'a>(&self, batch: &'a Batch, place: usize) -> &'a str {
        let passage = batch.list(&batch.sentences[place])[self.rank].passage;
        self.position.map_or("", |position| batch.word(passage, position))
    }
}

pub(crate) struct Tally {
    /// For each word, the weight of the hypotheses that have it in its place.
    pub own: Vec<f64>,
    /// For each gap, the weight of the hypotheses that have more words there.
    pub insertions: Vec<f64>,
    rivals: Vec<Rival>,
    /// Where each word's rivals lie among those.
    places: Vec<Range<usize>>,
}

impl Tally {
    /// Counts the `voters` of the sentence at this `place`. Each is a rank with its weight.
    pub fn of(
        batch: &Batch,
        alignments: &Alignments,
        place: usize,
        voters: &[(usize, f64)],
    ) -> Self {
        let (sentence, tokens) = (&batch.sentences[place], batch.tokens());
        let (ours, list) = (tokens.of(batch.judged(sentence)), batch.list(sentence));
        let total: f64 = voters.iter().map(|(_, weight)| weight).sum();
        let mut insertions = vec![0.0; ours.len() + 1];
        // Each word's rivals form a chain, in the order of their first hypotheses.
        let (mut found, mut next) = (Vec::<Rival>::new(), Vec::<Option<usize>>::new());
        let (mut own, mut heads) = (vec![0.0; ours.len()], vec![None; ours.len()]);
        let mut linked = vec![None; ours.len()];
        for &(rank, weight) in voters {
            let (posterior, theirs) = (weight / total, tokens.of(list[rank].passage));
            linked.fill(None);
            let mut skipped = false;
            for (column, link) in alignments.of(place, rank).iter().enumerate() {
                if let Some(row) = link.position() {
                    linked[row] = Some(column);
                    insertions[row] += if skipped { posterior } else { 0.0 };
                }
                skipped = link.position().is_none();
            }
            insertions[ours.len()] += if skipped { posterior } else { 0.0 };
            for (row, &position) in linked.iter().enumerate() {
                let token = position.map_or(NOTHING, |column| theirs[column].into());
                if token == u64::from(ours[row]) {
                    own[row] += posterior;
                    continue;
                }
                let (mut last, mut current) = (None, heads[row]);
                while let Some(other) = current.filter(|&it: &usize| found[it].token != token) {
                    (last, current) = (Some(other), next[other]);
                }
                if let Some(known) = current {
                    found[known].posterior += posterior;
                } else {
                    *last.map_or(&mut heads[row], |last| &mut next[last]) = Some(found.len());
                    found.push(Rival { token, posterior, rank, position });
                    next.push(None);
                }
            }
        }
        let mut rivals = Vec::with_capacity(found.len());
        let places = heads.into_iter().map(|head| {
            let start = rivals.len();
            rivals.extend(std::iter::successors(head, |&it| next[it]).map(|it| found[it].clone()));
            start..rivals.len()
        });
        let places = places.collect();
        Self { own, insertions, rivals, places }
    }

    /// Counts as many of the first hypotheses as there are `weights`.
    pub fn of_top(batch: &Batch, alignments: &Alignments, place: usize, weights: &[f64]) -> Self {
        Self::of(batch, alignments, place, &weights.iter().copied().enumerate().collect::<Vec<_>>())
    }

    /// The rivals of the word at this position, in the order of their first hypotheses.
    pub fn rivals(&self, position: usize) -> &[Rival] {
        &self.rivals[self.places[position].clone()]
    }
}
