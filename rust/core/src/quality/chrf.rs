//! chrF (Popović, 2015). For each order a row has the hypothesis's, the reference's and the matches.

use super::bags::Bags;

pub const ORDER: usize = 6;
pub const WIDTH: usize = 3 * ORDER;
const BETA_SQUARED: f64 = 4.0;

/// The first texts of `bags` are the references, and the best of them counts.
pub(super) fn push_statistics(bags: &Bags, references: usize, rows: &mut Vec<u32>) {
    let present = |at: usize| bags.orders.iter().map(|order| order.union(at..at + 1)).collect();
    let present: Vec<Vec<_>> = (0..references).map(present).collect();
    for text in references..bags.texts() {
        let mut best = (-1.0, [0; WIDTH]);
        for (reference, present) in present.iter().enumerate() {
            let mut row = [0; WIDTH];
            for (n, cells) in row.as_chunks_mut().0.iter_mut().enumerate() {
                let [ours, theirs] = [text, reference].map(|at| bags.total(at, n));
                let matches = bags.orders[n].matches(text, &present[n]);
                *cells = [if theirs > 0 { ours } else { 0 }, theirs, matches];
            }
            let found = score(&row.map(f64::from));
            if found > best.0 {
                best = (found, row);
            }
        }
        rows.extend(best.1);
    }
}

#[inline]
pub fn score(row: &[f64]) -> f64 {
    let (mut precision, mut recall, mut orders) = (0.0, 0.0, 0.0);
    for [ours, theirs, matches] in row.as_chunks().0 {
        if *ours > 0.0 && *theirs > 0.0 {
            (precision, recall) = (precision + matches / ours, recall + matches / theirs);
            orders += 1.0;
        }
    }
    if precision == 0.0 {
        return 0.0;
    }
    let (precision, recall) = (precision / orders, recall / orders);
    100.0 * (1.0 + BETA_SQUARED) * precision * recall / (BETA_SQUARED * precision + recall)
}
