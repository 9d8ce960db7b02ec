//! Naive Bayes on binned features, for each word, smoothed by absolute discounting.

use crate::pls::Design;

/// Equal-width bins for each feature. Values outside them go to the nearest.
#[derive(Clone, Copy, Debug)]
pub struct Bins<'a> {
    pub count: usize,
    pub lows: &'a [f64],
    pub highs: &'a [f64],
}

impl Bins<'_> {
    fn of<T: Copy + Into<f64>>(self, row: &[T]) -> impl Iterator<Item = usize> {
        row.iter().zip(self.lows.iter().zip(self.highs)).map(move |(&value, (low, high))| {
            let share = if high > low { (value.into() - low) / (high - low) } else { 0.0 };
            ((share * self.count as f64) as usize).min(self.count - 1)
        })
    }

    /// The number of counts for one word and class.
    pub fn cells(self) -> usize {
        self.lows.len() * self.count
    }
}

/// Counts by word, class, feature and bin. Word 0 stands for all words, and for the rare ones.
pub fn count<T: Copy + Into<f64>>(
    design: Design<T>,
    words: &[u32],
    correct: &[bool],
    vocabulary: usize,
    bins: Bins,
) -> Vec<u32> {
    let mut counts = vec![0; vocabulary * 2 * bins.cells()];
    let rows = design.values.chunks_exact(design.columns);
    for ((row, &word), &correct) in rows.zip(words).zip(correct) {
        let start = |word: u32| (2 * word as usize + usize::from(correct)) * bins.cells();
        for (feature, bin) in bins.of(row).enumerate() {
            counts[start(0) + feature * bins.count + bin] += 1;
            counts[start(word) + feature * bins.count + bin] += u32::from(word > 0);
        }
    }
    counts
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

/// For each row, ln P(correct | row, word) - ln P(wrong | row, word).
pub fn log_odds<T: Copy + Into<f64>>(
    design: Design<T>,
    words: &[u32],
    counts: &[u32],
    bins: Bins,
    discount: f64,
) -> Vec<f64> {
    let cells = |word: u32, class: usize, feature: usize| {
        &counts[(2 * word as usize + class) * bins.cells() + feature * bins.count..][..bins.count]
    };
    let classes = |word| [0, 1].map(|class| cells(word, class, 0).iter().sum::<u32>());
    let prior = [0, 1].map(|class| discounted(&classes(0), class, discount, &[0.5; 2]));
    let uniform = vec![1.0 / bins.count as f64; bins.count];
    let general = counts[..2 * bins.cells()]
        .chunks(bins.count)
        .flat_map(|counts| (0..bins.count).map(|bin| discounted(counts, bin, discount, &uniform)));
    let general: Vec<_> = general.collect();
    let rows = design.values.chunks_exact(design.columns).zip(words);
    let odds = rows.map(|(row, &word)| {
        let [wrong, right] =
            [0, 1].map(|class| discounted(&classes(word), class, discount, &prior));
        let ratios = bins.of(row).enumerate().map(|(feature, bin)| {
            let [wrong, right] = [0, 1].map(|class| {
                let general = &general[class * bins.cells() + feature * bins.count..][..bins.count];
                match word {
                    0 => general[bin],
                    _ => discounted(cells(word, class, feature), bin, discount, general),
                }
            });
            (right / wrong).ln()
        });
        (right / wrong).ln() + ratios.sum::<f64>()
    });
    odds.collect()
}
