//! Features for choosing between engines: whose output it is, whose it is like, and its risk.

use super::matrix::Builder;
use crate::confidence::Report;
use crate::error::{Result, refuse};
use crate::lists::{Batch, Sentence};
use crate::pool::Pool;

pub(super) fn add(
    reviews: Option<(&Batch, &[Report])>,
    list: &Sentence,
    into: &mut Builder,
) -> Result<()> {
    let Some((members, reports)) = reviews else { refuse!("the systems features need a review") };
    let own = members.sentences.iter().zip(reports).skip(into.matrix.rows());
    for (row, (sentence, report)) in own.take(list.hypotheses.len()).enumerate() {
        if let Some(name) = sentence.system() {
            into.binary(row, format_args!("systems:is:{name}"));
        }
        let pool = Pool::of(members, sentence);
        let standing = &pool.standing;
        for (&(at, other), likeness) in pool.members.iter().zip(&standing.likeness) {
            // Its likeness to itself would only say again which engine it is from.
            let likeness = if at == Some(row) { standing.nearness } else { *likeness };
            if let Some(name) = other.system() {
                into.real(row, format_args!("systems:like:{name}"), likeness.into());
            }
        }
        if let Some(segment) = &report.segment {
            into.real(row, format_args!("systems:risk"), segment.risk);
            into.real(row, format_args!("systems:penalty"), segment.expected_penalty);
        }
    }
    Ok(())
}
