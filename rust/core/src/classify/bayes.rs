//! Naive Bayes on binned features, for each word, after Sanchis, Juan and Vidal (2007).

use foldhash::HashMap;

use super::numbering::Numbering;
use crate::pls::Design;

/// Equal-width bins for each feature. Values outside them go to the nearest.
#[derive(Clone, Debug)]
pub struct Bins {
    pub count: usize,
    pub lows: Vec<f64>,
    pub highs: Vec<f64>,
}

impl Bins {
    fn spanning<'a, T: Copy + Into<f64> + 'a>(
        rows: impl Iterator<Item = &'a [T]>,
        columns: usize,
        count: usize,
    ) -> Self {
        let [mut lows, mut highs] = [f64::MAX, f64::MIN].map(|start| vec![start; columns]);
        for row in rows {
            for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(row) {
                (*low, *high) = (low.min(value.into()), high.max(value.into()));
            }
        }
        Self { count, lows, highs }
    }

    fn of<T: Copy + Into<f64>>(&self, row: &[T]) -> impl Iterator<Item = usize> {
        row.iter().zip(self.lows.iter().zip(&self.highs)).map(move |(&value, (low, high))| {
            let share = if high > low { (value.into() - low) / (high - low) } else { 0.0 };
            ((share * self.count as f64) as usize).min(self.count - 1)
        })
    }

    /// The number of counts for one word and class.
    fn cells(&self) -> usize {
        self.lows.len().saturating_mul(self.count)
    }
}

#[derive(Clone, Debug)]
pub struct Bayes {
    /// The words that are frequent enough for counts of their own.
    pub words: Numbering,
    /// By word, class, feature and bin. Word 0 stands for all words, and for the rare ones.
    pub counts: Vec<u32>,
    pub bins: Bins,
    pub discount: f64,
}

/// Takes `discount` from each seen count, and shares it among the unseen as `fallback` does.
fn discounted(counts: &[u32], at: usize, discount: f64, fallback: &[f64]) -> f64 {
    let total = counts.iter().sum::<u32>() as f64;
    let seen = counts.iter().filter(|&&count| count > 0).count();
    if seen == 0 {
        fallback[at]
    } else if seen == counts.len() {
        counts[at] as f64 / total
    } else if counts[at] > 0 {
        (counts[at] as f64 - discount) / total
    } else {
        let unseen = counts.iter().zip(fallback).filter(|(count, _)| **count == 0);
        discount * seen as f64 / total * fallback[at] / unseen.map(|(_, share)| share).sum::<f64>()
    }
}

impl Bayes {
    /// It learns from the rows that are `used`, so that a fold needs no copy of the rest.
    pub fn fit<T: Copy + Into<f64>>(
        design: Design<T>,
        words: &[&str],
        (correct, used): (&[bool], &[bool]),
        (bins, discount, min_count): (usize, f64, usize),
    ) -> Self {
        let rows = design.values.chunks_exact(design.columns).zip(words).zip(correct);
        let rows = rows.zip(used).filter_map(|(row, &is_used)| is_used.then_some(row));
        let words = rows.clone().map(|((_, &word), _)| word);
        let mut seen = HashMap::<&str, usize>::default();
        words.clone().for_each(|word| *seen.entry(word).or_default() += 1);
        let known = Numbering::of(words.filter(|it| !it.is_empty() && seen[it] >= min_count));
        let bins = Bins::spanning(rows.clone().map(|((row, _), _)| row), design.columns, bins);
        let mut counts = vec![0; known.size() * 2 * bins.cells()];
        for ((row, word), &correct) in rows {
            let word = known.number(word);
            let start = |word: usize| (2 * word + usize::from(correct)) * bins.cells();
            for (feature, bin) in bins.of(row).enumerate() {
                counts[start(0) + feature * bins.count + bin] += 1;
                counts[start(word) + feature * bins.count + bin] += u32::from(word > 0);
            }
        }
        Self { words: known, counts, bins, discount }
    }

    pub(super) fn fits(&self, columns: usize) -> bool {
        self.bins.count > 0
            && [self.bins.lows.len(), self.bins.highs.len()] == [columns; 2]
            && self.counts.len() == self.bins.cells().saturating_mul(2 * self.words.size())
    }

    /// For each row, ln P(correct | row, word) - ln P(wrong | row, word).
    pub(super) fn log_odds<T: Copy + Into<f64>>(
        &self,
        design: Design<T>,
        words: &[&str],
    ) -> Vec<f64> {
        let Self { counts, bins, discount, .. } = self;
        let cells = |word: usize, class: usize, feature: usize| {
            &counts[(2 * word + class) * bins.cells() + feature * bins.count..][..bins.count]
        };
        let classes = |word| [0, 1].map(|class| cells(word, class, 0).iter().sum::<u32>());
        let prior = [0, 1].map(|class| discounted(&classes(0), class, *discount, &[0.5; 2]));
        let uniform = vec![1.0 / bins.count as f64; bins.count];
        let general = counts[..2 * bins.cells()].chunks(bins.count).flat_map(|counts| {
            (0..bins.count).map(|bin| discounted(counts, bin, *discount, &uniform))
        });
        let general: Vec<_> = general.collect();
        let rows = design
            .values
            .chunks_exact(design.columns)
            .zip(words.iter().map(|it| self.words.number(it)));
        let odds = rows.map(|(row, word)| {
            let [wrong, right] =
                [0, 1].map(|class| discounted(&classes(word), class, *discount, &prior));
            let ratios = bins.of(row).enumerate().map(|(feature, bin)| {
                let [wrong, right] = [0, 1].map(|class| {
                    let general =
                        &general[class * bins.cells() + feature * bins.count..][..bins.count];
                    match word {
                        0 => general[bin],
                        _ => discounted(cells(word, class, feature), bin, *discount, general),
                    }
                });
                (right / wrong).ln()
            });
            (right / wrong).ln() + ratios.sum::<f64>()
        });
        odds.collect()
    }
}
