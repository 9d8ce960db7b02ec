//! What the other hypotheses have in each word's place.

use super::myers::{Aligner, LONG, Prepared};
use super::pattern::Pattern;
use crate::lists::{Batch, Hypothesis, Sentence};
use crate::simd::{Kernel, Portable, Vector};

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
    let job = Job { batch, sentence, others, weights };
    match batch.words(batch.judged(sentence)).nth(LONG) {
        Some(_) => job.run::<Portable<1>>(),
        None => batch.settings.isa.run(job),
    }
}

struct Job<'a, 'b> {
    batch: &'a Batch,
    sentence: &'b Sentence,
    others: &'b [Hypothesis],
    weights: &'b [f64],
}

impl<'a> Kernel for Job<'a, '_> {
    type Output = Tally<'a>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Tally<'a> {
        let Self { batch, sentence, others, weights } = self;
        let words: Vec<_> = batch.words(batch.judged(sentence)).collect();
        let (mut pattern, mut aligner) = (Pattern::new(), Aligner::<V>::new());
        pattern.set(batch.buffer(), &words);
        let mut places = vec![Place::default(); words.len()];
        let (mut insertions, mut linked) = (vec![0.0; words.len() + 1], Vec::new());
        let total: f64 = weights.iter().sum();
        let groups = others.chunks(V::LANES);
        for (first, group) in (0..).step_by(V::LANES).zip(groups) {
            aligner.align_group(Prepared::Words(&pattern), batch, group);
            for (lane, hypothesis) in group.iter().enumerate() {
                let (rank, posterior) = (first + lane, weights[first + lane] / total);
                linked.clear();
                linked.resize(words.len(), ("", 0));
                let mut skipped = false;
                for (column, word) in batch.words(hypothesis.passage).enumerate() {
                    let link = aligner.link(lane, column);
                    if let Some(row) = link {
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
            }
        }
        Tally { places, insertions }
    }
}
