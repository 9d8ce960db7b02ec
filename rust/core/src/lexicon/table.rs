//! One direction of a lexicon, as compressed sparse rows.

/// p(word | given), with a row for each word and its givens in rising order.
#[derive(Clone, Debug, Default)]
pub struct Table<P = f32> {
    pub offsets: Vec<u64>,
    pub givens: Vec<u32>,
    pub probabilities: Vec<P>,
}

impl<P: Copy + Into<f64>> Table<P> {
    pub(super) fn from_rows<Row: Iterator<Item = (u32, P)>>(
        rows: impl Iterator<Item = Row>,
        pairs: usize,
    ) -> Self {
        let mut columns = (Vec::with_capacity(pairs), Vec::with_capacity(pairs));
        let mut offsets = vec![0];
        for row in rows {
            columns.extend(row);
            offsets.push(columns.0.len() as u64);
        }
        Self { offsets, givens: columns.0, probabilities: columns.1 }
    }

    pub(super) fn fits(&self, words: usize, givens: usize) -> bool {
        self.offsets.len() == words + 1
            && self.offsets.is_sorted()
            && self.offsets[words] == self.givens.len() as u64
            && self.probabilities.len() == self.givens.len()
            && self.givens.iter().all(|&given| (given as usize) < givens)
            && self
                .probabilities
                .iter()
                .all(|&probability| (0.0..=1.0).contains(&probability.into()))
    }

    pub fn row(&self, word: u32) -> (&[u32], &[P]) {
        let row = self.offsets[word as usize] as usize..self.offsets[word as usize + 1] as usize;
        (&self.givens[row.clone()], &self.probabilities[row])
    }

    #[inline]
    pub fn get(&self, word: u32, given: u32) -> f64 {
        let (givens, probabilities) = self.row(word);
        givens.binary_search(&given).map_or(0.0, |at| probabilities[at].into())
    }
}
