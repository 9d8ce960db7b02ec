//! More posteriors: at fixed scales, with the words to the right, and of the neighbours.

use std::sync::Arc;

use super::paper::PLACES;
use crate::align::{ANY, LEV};
use crate::columns::column::{Code, Need, Set, Table, Weights};
use crate::lists::Weighting::{Freq, Prob, Rank};

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Extended, &[Need::Lists]);
    for method in [LEV, ANY] {
        let (name, place) = PLACES[method];
        for scale in [0.3, 3.0, 30.0] {
            table.weights = Some(Weights::Fixed(Prob(scale)));
            let meaning = format!("0-Prob{name} with the scores times {scale}");
            let code = Code::Posterior { method, history: 0 };
            table.declare(&format!("Scale{scale}:{name}"), &meaning, code);
        }
        table.weights = Some(Weights::Fixed(Rank));
        for reach in 1..=3 {
            let meaning = format!(
                "The list's share, by rank, that has the word and the {reach} after {place}"
            );
            // A word with n words to its right is the nth next word with its history.
            table.add(&format!("Right{reach}:Rank{name}"), &meaning, move |judged| {
                let by_history: Vec<_> =
                    (0..=reach).map(|history| judged.posteriors(Rank, method, history)).collect();
                judged.each(|at| {
                    let reach = reach.min(judged.words.len() - 1 - at);
                    by_history[reach][at + reach]
                })
            });
        }
        table.context(
            &format!("0-Rank{name}"),
            Arc::new(move |judged| judged.posteriors(Rank, method, 0)),
        );
    }
    table.weights = Some(Weights::Fixed(Freq));
    table.context("1-FreqAny", Arc::new(|judged| judged.posteriors(Freq, ANY, 1)));
}
