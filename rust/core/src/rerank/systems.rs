//! Features for choosing between engines: whose output it is, whose it is like, and its risk.

use super::matrix::Builder;
use crate::confidence::Report;
use crate::lists::Hypothesis;
use crate::pool::Pools;

/// `pools` and `reports` are of the batch's members, which are the matrix's rows.
pub(super) fn add(pools: &Pools, reports: &[Report], rows: usize, into: &mut Builder) {
    let first = into.matrix.rows();
    for (row, report) in reports[first..][..rows].iter().enumerate() {
        if let Some(name) = &report.system {
            into.binary(row, format_args!("systems:is:{name}"));
        }
        let pool = pools.get(first + row);
        let (batch, agreement) = (pools.batch, &pool.agreement);
        let keys = |output: &Hypothesis| batch.get(output.passage.keys);
        let mut copies = 0;
        // A copy is no witness in a pool, but engines that agree word for word are seldom wrong.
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
                into.real(row, format_args!("systems:like:{name}"), likeness.into());
            }
        }
        into.real(row, format_args!("systems:copies"), (copies as f64).ln_1p());
        if let Some(segment) = &report.segment {
            into.real(row, format_args!("systems:risk"), segment.risk);
            into.real(row, format_args!("systems:penalty"), segment.expected_penalty);
        }
    }
}
