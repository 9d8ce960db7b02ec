//! What the other hypotheses have in each word's place.

use super::linking::each_alignment;
use crate::lists::{Batch, Hypothesis, Sentence};

#[derive(Clone, Debug)]
pub(crate) struct Rival<'a> {
    /// As it is compared. It is empty where hypotheses have nothing in the place.
    pub word: &'a str,
    pub posterior: f64,
    /// The first hypothesis that has it, and its position there.
    pub found_at: (usize, usize),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Place<'a> {
    pub own: f64,
    /// In the order of their first hypotheses.
    pub rivals: Vec<Rival<'a>>,
}

pub(crate) struct Tally<'a> {
    pub places: Vec<Place<'a>>,
    /// For each gap, the weight of the hypotheses that have more words there.
    pub insertions: Vec<f64>,
}

/// Aligns as many of the first hypotheses as there are weights.
pub(crate) fn tally<'a>(batch: &'a Batch, sentence: &Sentence, weights: &[f64]) -> Tally<'a> {
    tally_among(batch, sentence, &batch.list(sentence)[..weights.len()], weights)
}

/// Aligns these `others`, each with its weight.
pub(crate) fn tally_among<'a>(
    batch: &'a Batch,
    sentence: &Sentence,
    others: &[Hypothesis],
    weights: &[f64],
) -> Tally<'a> {
    let words: Vec<_> = batch.words(batch.judged(sentence)).collect();
    let mut places = vec![Place::default(); words.len()];
    let (mut insertions, mut linked) = (vec![0.0; words.len() + 1], Vec::new());
    let total: f64 = weights.iter().sum();
    each_alignment(batch, &words, others, |rank, links| {
        let posterior = weights[rank] / total;
        linked.clear();
        linked.resize(words.len(), ("", 0));
        let mut skipped = false;
        for (column, (word, link)) in batch.words(others[rank].passage).zip(links).enumerate() {
            if let Some(row) = *link {
                linked[row] = (word, column);
                insertions[row] += if skipped { posterior } else { 0.0 };
            }
            skipped = link.is_none();
        }
        insertions[words.len()] += if skipped { posterior } else { 0.0 };
        for ((place, own), &(word, column)) in places.iter_mut().zip(&words).zip(&linked) {
            if word == *own {
                place.own += posterior;
            } else if let Some(rival) = place.rivals.iter_mut().find(|it| it.word == word) {
                rival.posterior += posterior;
            } else {
                place.rivals.push(Rival { word, posterior, found_at: (rank, column) });
            }
        }
    });
    Tally { places, insertions }
}
