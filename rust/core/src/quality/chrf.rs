//! chrF (Popović, 2015), and chrF++ (2017), which has words too.
//!
//! For each order a row has the hypothesis's, the reference's and the matches.

use super::bags::Bags;

pub const ORDER: usize = 6;
pub const WORD_ORDER: usize = 2;
pub const MOST_ORDERS: usize = ORDER + WORD_ORDER;
pub const CELLS: usize = 3;
const BETA_SQUARED: f64 = 4.0;

/// The first texts of `bags` are the references, and the best of them counts.
pub(super) fn push_statistics(bags: &Bags, references: usize, rows: &mut Vec<u32>) {
    let present = |at: usize| bags.orders.iter().map(|order| order.union(at..at + 1)).collect();
    let present: Vec<Vec<_>> = (0..references).map(present).collect();
    for text in references..bags.texts() {
        let mut best = (-1.0, [0; CELLS * MOST_ORDERS]);
        for (reference, present) in present.iter().enumerate() {
            let mut row = [0; CELLS * MOST_ORDERS];
            for (n, cells) in row.as_chunks_mut().0.iter_mut().enumerate().take(bags.orders.len()) {
                let [ours, theirs] = [text, reference].map(|at| bags.total(at, n));
                let matches = bags.orders[n].matches(text, &present[n]);
                *cells = [if theirs > 0 { ours } else { 0 }, theirs, matches];
            }
            let found = score(&row.map(f64::from));
            if found > best.0 {
                best = (found, row);
            }
        }
        rows.extend(&best.1[..CELLS * bags.orders.len()]);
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
    of_sums(precision, recall, orders)
}

/// The score from the sums of the `precision` and the `recall` of so many `orders`.
#[inline(always)]
pub(super) fn of_sums(precision: f64, recall: f64, orders: f64) -> f64 {
    let divisor = (BETA_SQUARED * precision + recall) * orders;
    100.0 * (1.0 + BETA_SQUARED) * precision * recall / if divisor > 0.0 { divisor } else { 1.0 }
}
