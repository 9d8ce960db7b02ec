//! What the other hypotheses have in each word's place.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::links::Alignments;
use crate::lists::Batch;

/// Stands for the token of a hypothesis that has nothing in a place.
const NOTHING: u64 = u64::MAX;
const NO_POSITION: u32 = u32::MAX;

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
        let mut insertions = vec![0.0; ours.len() + 2];
        // By word and voter: the position of what the voter has in the word's place.
        let mut linked = vec![NO_POSITION; (ours.len() + 2) * voters.len()];
        let mut ballots = Vec::with_capacity(voters.len());
        for (voter, &(rank, weight)) in voters.iter().enumerate() {
            let (posterior, mut skipped) = (weight / total, false);
            ballots.push((rank, posterior, tokens.of(list[rank].passage)));
            for (position, link) in (0..).zip(alignments.of(place, rank)) {
                // A word with no link goes to a spare row, which saves a branch.
                let row = link.position().unwrap_or(usize::MAX).min(ours.len() + 1);
                linked[row * voters.len() + voter] = position;
                insertions[row] += select_unpredictable(skipped, posterior, 0.0);
                skipped = link.position().is_none();
            }
            insertions[ours.len()] += if skipped { posterior } else { 0.0 };
        }
        insertions.pop();
        let (mut own, mut places) = (vec![0.0; ours.len()], Vec::with_capacity(ours.len()));
        let mut rivals = Vec::<Rival>::with_capacity(4 * ours.len());
        // Whether a voter agrees cannot be predicted, so the others are first picked out with no branch.
        let mut dissenters = vec![(NOTHING, 0); voters.len()];
        for (row, own) in own.iter_mut().enumerate() {
            let (positions, mut count, mut sum) = (&linked[row * voters.len()..], 0, 0.0);
            for (voter, (&position, &(_, posterior, theirs))) in
                positions.iter().zip(&ballots).enumerate()
            {
                let token = theirs.get(position as usize).map_or(NOTHING, |&token| token.into());
                let agrees = token == u64::from(ours[row]);
                sum += [0.0, posterior][usize::from(agrees)];
                dissenters[count] = (token, voter);
                count += usize::from(!agrees);
            }
            *own = sum;
            let first = rivals.len();
            for &(token, voter) in &dissenters[..count] {
                let (position, (rank, posterior, _)) = (positions[voter], ballots[voter]);
                if let Some(known) = rivals[first..].iter_mut().find(|it| it.token == token) {
                    known.posterior += posterior;
                } else {
                    let position = (position != NO_POSITION).then_some(position as usize);
                    rivals.push(Rival { token, posterior, rank, position });
                }
            }
            places.push(first..rivals.len());
        }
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
