//! The decoder's own confidence.

use crate::columns::column::{Need, Set, Table};

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Extended, &[Need::Logprobs]);
    table.add_with_context("LogProb", "The sum of its tokens' log-probabilities", |it| {
        it.each(|at| it.logprobs[at].max(-20.0))
    });
    table.add_with_context("Prob", "The product of its tokens' probabilities", |it| {
        it.each(|at| it.logprobs[at].exp())
    });
}
