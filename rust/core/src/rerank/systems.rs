//! Features for choosing between engines: whose output it is, whose it is like, and its risk.

use super::matrix::Builder;
use crate::confidence::Report;
use crate::pool::Pools;

/// `pools` and `reports` are of the batch's members, which are the matrix's rows.
pub(super) fn add(pools: &Pools, reports: &[Report], rows: usize, into: &mut Builder) {
    let first = into.matrix.rows();
    for (row, report) in reports[first..][..rows].iter().enumerate() {
        if let Some(name) = &report.system {
            into.binary(row, format_args!("systems:is:{name}"));
        }
        let pool = pools.get(first + row);
        for (member, &likeness) in pool.members.iter().zip(&pool.agreement.likeness) {
            // Its likeness to itself would only say again which engine it is from.
            let likeness =
                if member.rank == Some(row) { pool.agreement.mean_likeness } else { likeness };
            if let Some(name) = pools.batch.system(member.output) {
                into.real(row, format_args!("systems:like:{name}"), likeness.into());
            }
        }
        if let Some(segment) = &report.segment {
            into.real(row, format_args!("systems:risk"), segment.risk);
            into.real(row, format_args!("systems:penalty"), segment.expected_penalty);
        }
    }
}
