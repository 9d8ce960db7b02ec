//! Features for choosing between engines: whose output it is, whose it is like, and its risk.

use super::matrix::{Builder, RowLayout};
use crate::confidence::Report;
use crate::lists::Hypothesis;
use crate::pool::Pools;

/// `pools` and `reports` are of the batch's members, which are the matrix's rows.
pub(super) fn add(pools: &Pools, reports: &[Report], rows: usize, into: &mut Builder) {
    let first = into.matrix.rows();
    let (mut likenesses, mut overall) = (RowLayout::new(), RowLayout::new());
    for (row, report) in reports[first..][..rows].iter().enumerate() {
        if let Some(name) = &report.system {
            let column = into.column(format_args!("systems:is:{name}"));
            into.binary(row, column);
        }
        likenesses.begin_row();
        overall.begin_row();
        let pool = pools.get(first + row);
        let (batch, agreement) = (pools.batch, &pool.agreement);
        let keys = |output: &Hypothesis| batch.keys(output.passage);
        let mut copies = 0;
        // A copy has no vote in a pool, but engines that agree word for word are seldom wrong.
        for (rank, output) in batch.list(&batch.sentences[first + row]).iter().enumerate() {
            let is_copy = rank != row && keys(output) == keys(pool.own.output);
            copies += usize::from(is_copy);
            let place = pool.members.iter().position(|member| keys(member.output) == keys(output));
            let likeness = match place.and_then(|place| agreement.likeness.get(place)) {
                // Its likeness to itself would only say again which engine it is from.
                _ if rank == row => agreement.mean_likeness,
                _ if is_copy => 1.0,
                found => found.copied().unwrap_or(0.0),
            };
            if let Some(name) = batch.system(output) {
                let column =
                    likenesses.next(name, || into.column(format_args!("systems:like:{name}")));
                into.real(row, column, likeness.into());
            }
        }
        let risks = report.segment.iter().flat_map(|it| [it.risk, it.expected_penalty]);
        let values = [(copies as f64).ln_1p()].into_iter().chain(risks);
        for (name, value) in ["copies", "risk", "penalty"].into_iter().zip(values) {
            let column = overall.next(name, || into.column(format_args!("systems:{name}")));
            into.real(row, column, value);
        }
    }
}
