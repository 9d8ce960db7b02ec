//! BLEU (Papineni and others, 2002). A row is two lengths, four matches and four totals.

use super::bags::Bags;

pub const ORDER: usize = 4;
pub const WIDTH: usize = 2 + 2 * ORDER;
pub const LENGTH: usize = 0;
pub const REFERENCE_LENGTH: usize = 1;
pub const MATCHES: usize = 2;
pub const TOTALS: usize = MATCHES + ORDER;

/// The first texts of `bags` are the references.
pub(super) fn push_statistics(bags: &Bags, references: usize, rows: &mut Vec<u32>) {
    let present: Vec<_> = bags.orders.iter().map(|order| order.union(0..references)).collect();
    for text in references..bags.texts() {
        let length = bags.length(text);
        let lengths = (0..references).map(|reference| bags.length(reference));
        let nearest = lengths.min_by_key(|&theirs| (theirs.abs_diff(length), theirs));
        rows.extend([length as u32, nearest.unwrap_or(0) as u32]);
        rows.extend(bags.orders.iter().zip(&present).map(|(order, it)| order.matches(text, it)));
        rows.extend((0..ORDER).map(|n| bags.total(text, n)));
    }
}

/// With the `exp` smoothing of mteval: each order without a match counts half the one before.
#[inline]
pub fn score(row: &[f64], single: bool) -> f64 {
    let orders = row[TOTALS..WIDTH].iter().take_while(|&&total| total > 0.0).count();
    if row[MATCHES] == 0.0 || orders < if single { 1 } else { ORDER } {
        return 0.0;
    }
    let (mut product, mut smoothed) = (1.0, 1.0);
    for n in 0..orders {
        smoothed /= if row[MATCHES + n] == 0.0 { 2.0 } else { 1.0 };
        product *=
            if row[MATCHES + n] == 0.0 { smoothed } else { row[MATCHES + n] } / row[TOTALS + n];
    }
    let brevity = (1.0 - row[REFERENCE_LENGTH] / row[LENGTH]).min(0.0);
    100.0 * (brevity + product.ln() / orders as f64).exp()
}

/// For each row, the change in BLEU when it replaces the first row of its list.
///
/// The corpus is the first rows of `lists`, and other lists' rows get 0. An empty hypothesis gets
/// minus infinity, since dropping a sentence can raise BLEU.
pub fn deltas(rows: &[u32], starts: &[u64], lists: &[u32]) -> Vec<f64> {
    let row = |at: u64| rows.as_chunks::<WIDTH>().0[at as usize].map(f64::from);
    let mut corpus = [0.0; WIDTH];
    for first in lists.iter().map(|&list| row(starts[list as usize])) {
        corpus = std::array::from_fn(|k| corpus[k] + first[k]);
    }
    let (base, mut deltas) = (score(&corpus, true), vec![0.0; rows.len() / WIDTH]);
    for list in lists.iter().map(|&list| list as usize) {
        let first = row(starts[list]);
        for at in starts[list]..starts[list + 1] {
            let own = row(at);
            let changed: [f64; WIDTH] = std::array::from_fn(|k| corpus[k] - first[k] + own[k]);
            deltas[at as usize] =
                if own[LENGTH] == 0.0 { f64::NEG_INFINITY } else { score(&changed, true) - base };
        }
    }
    deltas
}
