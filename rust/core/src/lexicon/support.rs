//! How well a sentence explains a word. It takes a look-up for each pair of words.

use std::hint::select_unpredictable;

use super::table::Table;
use super::vocabulary::Vocabulary;

/// How well the words of one sentence, and the empty word, explain one word of the other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    pub mean: f64,
    pub max: f64,
    /// The position of the word that explains it best, unless that is the empty word.
    pub best: Option<usize>,
}

/// For each long row, a bit for each given word. A search would wait for memory at every step.
#[derive(Clone, Debug)]
pub(super) struct Index {
    /// For each 32 givens: which of them the row has, and how many it has before them.
    rows: Vec<Box<[[u32; 2]]>>,
}

impl Index {
    /// A row is indexed if that takes no more memory than the row does.
    pub fn of(table: &Table, givens: usize) -> Self {
        let rows = (1..table.offsets.len() as u32).map(|next| {
            let (row, blocks) = (table.row(next - 1).0, givens.div_ceil(32));
            let mut index = vec![[0; 2]; if row.len() >= blocks { blocks } else { 0 }];
            for (before, &given) in row.iter().enumerate().rev() {
                let Some([bits, first]) = index.get_mut(given as usize / 32) else { break };
                (*bits, *first) = (*bits | 1 << (given % 32), before as u32);
            }
            index.into()
        });
        Self { rows: rows.collect() }
    }

    /// The word's probability given each of the `givens`, as [`Table::get`] has it.
    fn get_each(&self, table: &Table, word: u32, givens: &[u32], into: &mut Vec<f64>) {
        let (index, probabilities) = (&self.rows[word as usize], table.row(word).1);
        into.clear();
        if index.is_empty() {
            return into.extend(givens.iter().map(|&given| table.get(word, given)));
        }
        into.extend(givens.iter().map(|&given| {
            let [bits, first] = index.get(given as usize / 32).copied().unwrap_or_default();
            let (bit, last) = (1u32 << (given % 32), probabilities.len() - 1);
            let at = (first + (bits & (bit - 1)).count_ones()) as usize;
            select_unpredictable(bits & bit != 0, probabilities[at.min(last)].into(), 0.0)
        }));
    }

    /// Each word's support from a sentence. `None` is a word that the lexicon does not know.
    pub fn supports(
        &self,
        table: &Table,
        words: &[Option<u32>],
        sentence: impl Iterator<Item = Option<u32>>,
    ) -> Vec<Support> {
        let known = sentence.map(|id| id.unwrap_or(u32::MAX));
        let givens: Vec<_> = [Vocabulary::EMPTY].into_iter().chain(known).collect();
        let mut found = Vec::with_capacity(givens.len());
        let mut of = |word| {
            self.get_each(table, word, &givens, &mut found);
            let (mut sum, mut max, mut best) = (0.0, found[0], 0usize);
            for (at, &probability) in found.iter().enumerate() {
                sum += probability;
                (max, best) =
                    select_unpredictable(probability > max, (probability, at), (max, best));
            }
            Support { mean: sum / givens.len() as f64, max, best: best.checked_sub(1) }
        };
        words.iter().map(|word| word.map_or_else(Support::default, &mut of)).collect()
    }
}

#[test]
fn the_index_equals_a_search() {
    let rows = (0..40).map(|size| (0..size).map(|at| (3 * at + 1, at as f32 / 64.0)));
    let (table, givens) = (Table::from_rows(rows, 0), (0..200).rev().collect::<Vec<_>>());
    let (index, mut found) = (Index::of(&table, 120), Vec::new());
    for word in 0..40 {
        index.get_each(&table, word, &givens, &mut found);
        assert_eq!(found, givens.iter().map(|&it| table.get(word, it)).collect::<Vec<_>>());
    }
}
