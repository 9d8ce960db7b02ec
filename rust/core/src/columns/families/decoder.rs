//! One decoder's own doubt, where its scores or log-probabilities are there.

use crate::columns::column::{Set, Table};
use crate::columns::judged::Judged;

const DEPTH: usize = 32;

fn is_beam(judged: &Judged) -> bool {
    let (sentence, list) = (judged.sentence, judged.list());
    sentence.is_scored
        && !sentence.samples
        && list.len() > 1
        && judged.batch.system(&list[0]).is_none()
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Review, &[]);
    table.add("HasLogprobs", "Whether the decoder gave its words' log-probabilities", |judged| {
        judged.constant(judged.batch.word_logprobs(judged.sentence).is_some().into())
    });
    table.add_with_context("Hesitation", "One less its probability by the decoder", |judged| {
        let found = judged.batch.word_logprobs(judged.sentence);
        found.map_or_else(
            || judged.constant(0.0),
            |found| judged.each(|at| 1.0 - found.sums[at].exp()),
        )
    });
    table.add("IsBeam", "Whether the list is one decoder's, with scores", |judged| {
        judged.constant(is_beam(judged).into())
    });
    table.linked = DEPTH;
    table.add_with_context(
        "BeamDoubt",
        "The share of a beam, by rank, with another word in its place",
        |judged| {
            if !is_beam(judged) {
                return judged.constant(0.0);
            }
            judged.tally_by_rank(DEPTH).own.iter().map(|own| (1.0 - own).max(0.0).sqrt()).collect()
        },
    );
}
