//! How often each word was correct in training, as two more columns for the trees.

use super::numbering::Numbering;

const PRIOR_WORDS: f64 = 3.0;
const BLOCKS: usize = 10;

#[derive(Clone, Debug)]
pub struct WordRates {
    pub words: Numbering,
    /// How often each word was seen, and how often correct.
    pub counts: Vec<[f64; 2]>,
    pub base_rate: f64,
}

impl WordRates {
    /// With the training rows' own columns, each counted without its block of the text.
    ///
    /// A row that counted itself, or its neighbours in a document, would be trusted too much.
    pub fn fit(words: &[&str], correct: &[bool]) -> (Self, Vec<[f32; 2]>) {
        let known = Numbering::of(words.iter().copied());
        let rows: Vec<_> = words.iter().map(|it| known.number(it)).zip(correct).collect();
        let base_rate = correct.iter().filter(|it| **it).count() as f64 / words.len() as f64;
        let mut rates = Self { counts: vec![[0.0; 2]; known.size()], words: known, base_rate };
        rates.count(&rows, 1.0);
        let mut columns = Vec::with_capacity(rows.len());
        for block in 0..BLOCKS {
            let size = rows.len() / BLOCKS + usize::from(block < rows.len() % BLOCKS);
            let block = &rows[columns.len()..][..size];
            rates.count(block, -1.0);
            columns.extend(block.iter().map(|&(word, _)| rates.of_number(word)));
            rates.count(block, 1.0);
        }
        (rates, columns)
    }

    fn count(&mut self, rows: &[(usize, &bool)], step: f64) {
        for &(word, &correct) in rows {
            let [seen, right] = &mut self.counts[word];
            (*seen, *right) = (*seen + step, *right + step * f64::from(correct));
        }
    }

    fn of_number(&self, word: usize) -> [f32; 2] {
        let [seen, right] = self.counts[word];
        let rate = (right + PRIOR_WORDS * self.base_rate) / (seen + PRIOR_WORDS);
        [(rate - self.base_rate) as f32, seen.ln_1p() as f32]
    }

    pub fn of(&self, word: &str) -> [f32; 2] {
        self.of_number(self.words.number(word))
    }
}

#[test]
fn a_training_row_does_not_count_itself() {
    let (rates, columns) = WordRates::fit(&["once", "twice", "twice"], &[true, false, false]);
    assert_eq!(columns[0], rates.of("never"));
    assert_eq!(columns[1][1], 2f32.ln());
    assert!(rates.of("once")[0] > 0.0 && rates.of("twice")[0] < columns[1][0]);
}
