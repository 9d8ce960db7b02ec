//! The paper's posteriors, with a cosine in place of equality.

use super::paper::PLACES;
use crate::align::{METHODS, inverted};
use crate::columns::column::{Need, Set, Table};
use crate::columns::judged::{Judged, Work};
use crate::lists::vectors::Encoded;
use crate::lists::{Passage, Weighting};
use crate::meaning::{DEPTH, Matches, cosine};

/// For each of the top hypotheses and each word, its match by each method.
struct Soft(Vec<Vec<[f32; METHODS]>>);

impl Work for Soft {
    fn of(it: &Judged) -> Self {
        let (batch, judged) = (it.batch, it.passage());
        let split = |passage: Passage| -> Option<(&Encoded, Vec<_>)> {
            let encoded = batch.encoded(passage)?;
            Some((encoded, batch.spans(passage).iter().map(|it| encoded.within(it)).collect()))
        };
        let ours = split(judged);
        let against = |rank: usize, passage: Passage| {
            let ((own, words), (other, places)) = (ours.as_ref()?, split(passage)?);
            let matches = Matches::kept(batch, own, other);
            let linked = inverted(it.alignments.of(it.place, rank), it.words.len());
            let each = words.iter().zip(linked).enumerate().map(|(at, (pieces, link))| {
                let mean = |of: &dyn Fn(usize) -> f32| {
                    pieces.clone().map(of).sum::<f32>() / pieces.len() as f32
                };
                let in_place = |place: Option<usize>| {
                    let theirs = place.and_then(|it| places.get(it)).cloned().unwrap_or_default();
                    mean(&|i| {
                        theirs.clone().map(|j| cosine(own.row(i), other.row(j))).fold(0.0, f32::max)
                    })
                };
                [in_place(link), in_place(Some(at)), mean(&|i| matches.own()[i].cosine.max(0.0))]
            });
            Some(each.collect())
        };
        let top = it.list().iter().take(DEPTH).enumerate();
        Self(top.map(|(rank, it)| against(rank, it.passage).unwrap_or_default()).collect())
    }
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Meaning, &[Need::Lists, Need::Meaning]);
    table.linked = DEPTH;
    for (name, by, weighting) in [
        ("Prob", "probability", Weighting::Prob(1.0)),
        ("Rank", "rank", Weighting::Rank),
        ("Freq", "count", Weighting::Freq),
    ] {
        for (method, (method_name, place)) in PLACES.into_iter().enumerate() {
            let meaning = format!("The list's mean, by {by}, of its cosine {place}");
            table.add(&format!("Soft{name}{method_name}"), &meaning, move |it| {
                let (soft, weights) = (it.work::<Soft>(), weighting.weights(it.batch, it.sentence));
                let total = weights[..soft.0.len()].iter().sum::<f64>().max(f64::MIN_POSITIVE);
                it.each(|at| {
                    let all = soft.0.iter().zip(&weights);
                    all.filter_map(|(it, weight)| Some(f64::from(it.get(at)?[method]) * weight))
                        .sum::<f64>()
                        / total
                })
            });
        }
    }
}
