//! One decoder's own doubt, where its scores or log-probabilities are there.

use crate::align::rivals::tally;
use crate::columns::column::{Set, Table};
use crate::lists::{Sentence, Weighting};

const DEPTH: usize = 32;

fn is_beam(sentence: &Sentence) -> bool {
    let list = &sentence.hypotheses;
    sentence.is_scored && !sentence.samples && list.len() > 1 && list[0].system().is_none()
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Review, &[]);
    table.add("HasLogprobs", "Whether the decoder gave its words' log-probabilities", |it| {
        it.constant(it.batch.word_logprobs(it.sentence).is_some().into())
    });
    table.add_with_context("Hesitation", "One less its probability by the decoder", |it| {
        let found = it.batch.word_logprobs(it.sentence);
        found.map_or_else(|| it.constant(0.0), |found| it.each(|at| 1.0 - found.sums[at].exp()))
    });
    table.add("IsBeam", "Whether the list is one decoder's, with scores", |it| {
        it.constant(is_beam(it.sentence).into())
    });
    table.add_with_context(
        "BeamDoubt",
        "The share of a beam, by rank, with another word in its place",
        |it| {
            if !is_beam(it.sentence) {
                return it.constant(0.0);
            }
            let weights = Weighting::Rank.weights(it.sentence);
            let places = tally(it.batch, it.sentence, &weights[..weights.len().min(DEPTH)]).places;
            places.iter().map(|place| (1.0 - place.own).max(0.0).sqrt()).collect()
        },
    );
}
