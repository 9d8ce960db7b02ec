//! The decoder's own confidence.

use crate::columns::column::{Need, Set, Table};

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Extended, &[Need::Logprobs]);
    table.add_with_context("LogProb", "The sum of its tokens' log-probabilities", |judged| {
        judged.each(|at| judged.logprobs[at].max(-20.0))
    });
    table.add_with_context("Prob", "The product of its tokens' probabilities", |judged| {
        judged.each(|at| judged.logprobs[at].exp())
    });
}
