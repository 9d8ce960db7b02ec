//! The folds' models, and the score below which a pair does not belong together.

use super::fold::Fold;
use super::sample::{Pair, Sample, hash, stems};
use crate::control::Control;
use crate::error::{Result, refuse};
use crate::lists::{Batch, Passage, Recalled, Sentence, Supports};

/// A memory of up to this many cells cannot spare half of itself, and is quick to train again.
const SMALL: usize = 3_000_000;
/// The pairs that the cut-off is taken from.
const MOST_TRIED: usize = 5_000;
/// With fewer words that the memory knows, a pair is never called a mismatch.
const LEAST_KNOWN: usize = 8;
/// The shares of good pairs that may be named, and of swapped ones that is worth naming.
const FALSE_ALARMS: f32 = 0.005;
const MOST_FOUND: f32 = 0.98;

pub struct Memory {
    folds: Vec<Fold>,
    /// `None` if the memory is too weak to tell swapped pairs from its own.
    cutoff: Option<f32>,
}

fn fold_of(source: &str, folds: usize) -> usize {
    (hash(source) % folds as u64) as usize
}

/// The share of some sorted scores that are below one.
fn share_below(sorted: &[f32], score: f32) -> f32 {
    sorted.partition_point(|&own| own < score) as f32 / sorted.len() as f32
}

/// The highest score that few good pairs fall below. Some of the `own` may be swapped themselves.
fn cutoff(own: &[f32], swapped: &[f32]) -> Option<f32> {
    // Nearly all that score worse than most swapped pairs are such pairs.
    // In a small memory that count is noisy, and too low a one would hide the rest, so two are taken.
    let estimate = |part: f32| {
        Some(share_below(own, *swapped.get((swapped.len() as f32 * part) as usize)?) / part)
    };
    let wrong_share = estimate(0.5)?.max(estimate(0.75)?);
    let is_allowed = |&score: &f32| {
        let found = share_below(swapped, score);
        score < 0.0
            && found <= MOST_FOUND
            && share_below(own, score) - wrong_share * found <= FALSE_ALARMS
    };
    let upper_half = swapped[swapped.len() / 2..].iter().copied();
    upper_half.rev().find(is_allowed).filter(|_| wrong_share < 0.35 && own.len() >= 50)
}

impl Memory {
    pub fn train(sample: &Sample, threads: usize, control: &Control) -> Result<Self> {
        if sample.pairs.is_empty() {
            refuse!("the memory has no pair of a source and its translation");
        }
        let count = if sample.cells <= SMALL { 8 } else { 2 };
        let without =
            |fold| sample.pairs.values().filter(move |pair| fold_of(&pair.source, count) != fold);
        let folds = (0..count).map(|fold| Fold::train(without(fold), threads, control));
        let mut memory = Self { folds: folds.collect::<Result<_>>()?, cutoff: None };
        // Each source gets the translation of the next in its fold by length, as a slip would give it.
        let mut pairs: Vec<&Pair> = sample.pairs.values().take(MOST_TRIED).collect();
        pairs.sort_by_cached_key(|pair| (fold_of(&pair.source, count), pair.target.len()));
        let neighbours = pairs.windows(2).filter(|two| two[0].source != two[1].source);
        let swapped = memory.scores(neighbours.map(|two| (&*two[0].source, &*two[1].target)));
        memory.cutoff = cutoff(
            &memory.scores(pairs.iter().map(|pair| (&*pair.source, &*pair.target))),
            &swapped,
        );
        Ok(memory)
    }

    pub fn finds_mismatches(&self) -> bool {
        self.cutoff.is_some()
    }

    /// What the model that has not seen this source says of each stem.
    fn of_lines(&self, source: &str, target: &str) -> Recalled {
        let [source_stems, target_stems] =
            [source, target].map(|line| line.split_terminator(' ').collect::<Vec<_>>());
        let fold = &self.folds[fold_of(source, self.folds.len())];
        let [source, target] = fold.supports(&source_stems, &target_stems);
        let rarities = target_stems.iter().map(|stem| Some(fold.rarity(stem))).collect();
        Recalled { source, target, rarities, is_mismatch: false }
    }

    /// Those of the pairs that have enough known words, in rising order.
    fn scores<'a>(&self, pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<f32> {
        let recalled = pairs.map(|(source, target)| self.of_lines(source, target));
        let mut scores: Vec<_> =
            recalled.filter(|it| it.known().count() >= LEAST_KNOWN).map(|it| it.score()).collect();
        scores.sort_by(f32::total_cmp);
        scores
    }

    fn recall(&self, batch: &Batch, sentence: &Sentence) -> Option<Recalled> {
        let by_word = |passage: Passage| batch.words(passage).map(stems).collect::<Vec<_>>();
        let (source, target) = (by_word(sentence.source?), by_word(batch.judged(sentence)));
        let found = self.of_lines(&source.concat().join(" "), &target.concat().join(" "));
        let is_mismatch = found.known().count() >= LEAST_KNOWN
            && self.cutoff.is_some_and(|cutoff| found.score() < cutoff);
        // A word takes the mean of its stems.
        let of_words = |words: &[Vec<_>], mut supports: &[Option<f32>]| -> Supports {
            let each = words.iter().map(|stems| {
                let known = supports.split_off(..stems.len())?.iter().flatten();
                (known.clone().count() > 0)
                    .then(|| known.clone().sum::<f32>() / known.count() as f32)
            });
            each.collect()
        };
        Some(Recalled {
            source: of_words(&source, &found.source),
            target: of_words(&target, &found.target),
            rarities: of_words(&target, &found.rarities),
            is_mismatch,
        })
    }

    /// Gives a batch what this says of each of its sentences.
    pub fn inform(&self, batch: &Batch) {
        batch.recalled.get_or_init(|| {
            batch.sentences.iter().map(|sentence| self.recall(batch, sentence)).collect()
        });
    }
}

#[test]
fn wrong_pairs_in_the_memory_do_not_lower_the_cutoff() {
    let swapped: Vec<_> = (0..1000).map(|at| at as f32 / 250.0 - 5.0).collect();
    let good = (0..900).map(|at| at as f32 / 100.0);
    let spoilt: Vec<_> = swapped.iter().copied().step_by(10).chain(good.clone()).collect();
    assert_eq!(cutoff(&spoilt, &swapped), cutoff(&good.collect::<Vec<_>>(), &swapped));
    assert!(cutoff(&spoilt, &swapped) > Some(-1.2));
    assert_eq!(cutoff(&swapped, &swapped), None);
}
