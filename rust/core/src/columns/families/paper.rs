//! The paper's posteriors: the share of a list's weight that confirms a word.

use crate::align::{HISTORIES, METHODS};
use crate::columns::column::{Code, Need, Set, Table, Weights};
use crate::lists::Weighting;

pub(super) const PLACES: [(&str, &str); METHODS] =
    [("Lev", "in its aligned place"), ("Target", "at the same position"), ("Any", "anywhere")];

const WEIGHTS: [(&str, &str, Weights); 3] = [
    ("Prob", "probability", Weights::Scaled),
    ("Rank", "rank", Weights::Fixed(Weighting::Rank)),
    ("Freq", "count", Weights::Fixed(Weighting::Freq)),
];

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Paper, &[Need::Lists]);
    for history in 0..HISTORIES {
        let before = if history > 0 { format!(" and the {history} before") } else { String::new() };
        for (weighting, by, weights) in WEIGHTS {
            table.weights = Some(weights);
            for (method, (name, place)) in PLACES.into_iter().enumerate() {
                table.declare(
                    &format!("{history}-{weighting}{name}"),
                    &format!("The list's share, by {by}, that has the word{before} {place}"),
                    Code::Posterior { method, history },
                );
            }
        }
    }
}
