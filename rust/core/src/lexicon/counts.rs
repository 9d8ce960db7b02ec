//! Model 1's expected counts in one direction. Those of shards add up.

use std::sync::Arc;

use super::table::Table;

/// How often each given word is expected to explain one word. The givens rise.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    /// The same in every iteration, so they are shared.
    pub givens: Arc<[u32]>,
    pub counts: Vec<f64>,
}

impl Row {
    fn pairs(&self) -> impl Iterator<Item = (u32, f64)> {
        self.givens.iter().copied().zip(self.counts.iter().copied())
    }

    fn add(&mut self, other: &Self) {
        if self.givens == other.givens {
            self.counts.iter_mut().zip(&other.counts).for_each(|(ours, theirs)| *ours += theirs);
        } else if !other.givens.is_empty() {
            let mut pairs: Vec<_> = self.pairs().chain(other.pairs()).collect();
            // This sort merges the two runs.
            pairs.sort_by_key(|&(given, _)| given);
            let runs = || pairs.chunk_by(|a, b| a.0 == b.0);
            self.givens = runs().map(|run| run[0].0).collect();
            self.counts = runs().map(|run| run.iter().map(|it| it.1).sum()).collect();
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Counts {
    pub(super) rows: Vec<Row>,
    /// The size of the given language's vocabulary.
    pub givens: usize,
}

impl Counts {
    pub fn add(&mut self, other: &Self) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(ours, theirs)| ours.add(theirs));
    }

    pub(super) fn inverse_totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.givens];
        for row in &self.rows {
            row.pairs().for_each(|(given, count)| totals[given as usize] += count);
        }
        totals.into_iter().map(f64::recip).collect()
    }

    pub fn probabilities(&self) -> Table {
        let totals = self.inverse_totals();
        let share = |(given, count): (u32, f64)| (given, (count * totals[given as usize]) as f32);
        let pairs = self.rows.iter().map(|row| row.counts.len()).sum();
        Table::from_rows(self.rows.iter().map(|row| row.pairs().map(share)), pairs)
    }

    /// To send to another process, without the pairs that this shard has not seen.
    pub fn to_table(&self) -> Table<f64> {
        Table::from_rows(self.rows.iter().map(|row| row.pairs().filter(|it| it.1 > 0.0)), 0)
    }

    pub fn from_table(table: &Table<f64>, givens: usize) -> Self {
        let rows = (1..table.offsets.len() as u32).map(|next| table.row(next - 1));
        let rows =
            rows.map(|(givens, counts)| Row { givens: givens.into(), counts: counts.into() });
        Self { rows: rows.collect(), givens }
    }
}
