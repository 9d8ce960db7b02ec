//! A trained classifier, as a model file keeps it: numbers only.

use super::bayes::Bayes;
use super::trees::Forest;
use super::word_rates::WordRates;
use crate::pls::Design;

#[derive(Clone, Debug)]
pub struct Linear {
    pub weights: Vec<f64>,
    pub intercept: f64,
    /// Whether the product of each pair of columns has a weight too.
    pub interactions: bool,
}

impl Linear {
    fn fits(&self, columns: usize) -> bool {
        let design = Design::<f32> { values: &[], columns, interactions: self.interactions };
        self.weights.len() == design.width()
    }

    fn reads(&self, column: usize) -> bool {
        self.interactions || self.weights[column] != 0.0
    }

    fn outputs<T: Copy + Into<f64>>(&self, rows: Design<T>) -> Vec<f64> {
        let products = Design { interactions: self.interactions, ..rows }.times(&self.weights);
        products.into_iter().map(|it| it + self.intercept).collect()
    }
}

#[derive(Clone, Debug)]
pub enum Scorer {
    Linear(Linear),
    Bayes(Bayes),
    /// The sum of a linear part and the trees, which also see the word's rates.
    Boosted(Forest, WordRates, Linear),
}

impl Scorer {
    /// Whether it takes rows of this many columns.
    pub fn fits(&self, columns: usize) -> bool {
        match self {
            Self::Linear(linear) => linear.fits(columns),
            Self::Bayes(bayes) => bayes.fits(columns),
            Self::Boosted(forest, rates, linear) => {
                forest.width == columns + 2
                    && rates.counts.len() == rates.words.size()
                    && linear.fits(columns)
            }
        }
    }

    /// Whether its outputs can depend on this column.
    pub fn reads(&self, column: usize) -> bool {
        match self {
            Self::Linear(linear) => linear.reads(column),
            Self::Bayes(_) => true,
            Self::Boosted(forest, _, linear) => linear.reads(column) || forest.reads(column),
        }
    }

    pub fn reads_words(&self) -> bool {
        !matches!(self, Self::Linear(_))
    }

    /// An output for each row, which it must fit. Higher is more likely correct.
    pub fn outputs<T: Copy + Into<f64>>(&self, rows: Design<T>, words: &[&str]) -> Vec<f64> {
        match self {
            Self::Linear(linear) => linear.outputs(rows),
            Self::Bayes(bayes) => bayes.log_odds(rows, words),
            Self::Boosted(forest, rates, linear) => {
                // A block at a time, which stays in the cache.
                const BLOCK: usize = 256;
                let (mut wider, mut sums) = (Vec::new(), Vec::with_capacity(words.len()));
                for (rows_in, words) in
                    rows.values.chunks(BLOCK * rows.columns).zip(words.chunks(BLOCK))
                {
                    wider.clear();
                    for (row, word) in rows_in.chunks_exact(rows.columns).zip(words) {
                        wider.extend(row.iter().map(|&value| value.into() as f32));
                        wider.extend(rates.of(word));
                    }
                    sums.extend(forest.predict(&wider));
                }
                let parts = sums.into_iter().zip(linear.outputs(rows));
                parts.map(|(trees, linear)| trees + linear).collect()
            }
        }
    }
}
