//! Named features of hypotheses, as compressed sparse rows.

use std::fmt::{Arguments, Write};

use foldhash::HashMap;

use crate::lexicon::Vocabulary;
use crate::text::ngrams::{Sequence, word_symbol};

/// A row's columns rise. Column 0 has no name and is never used.
#[derive(Debug)]
pub struct Matrix {
    pub names: Vocabulary,
    pub list_starts: Vec<u64>,
    pub row_starts: Vec<u64>,
    pub columns: Vec<u32>,
    pub values: Vec<f32>,
}

impl Default for Matrix {
    fn default() -> Self {
        let (list_starts, row_starts) = (vec![0], vec![0]);
        Self {
            names: Vocabulary::default(),
            list_starts,
            row_starts,
            columns: vec![],
            values: vec![],
        }
    }
}

impl Matrix {
    fn push_row(&mut self, row: &mut Vec<(u32, f32)>) {
        row.sort_by_key(|&(column, _)| column);
        row.dedup_by_key(|&mut (column, _)| column);
        self.columns.extend(row.iter().map(|&(column, _)| column));
        self.values.extend(row.drain(..).map(|(_, value)| value));
        self.row_starts.push(self.columns.len() as u64);
    }

    fn row(&self, at: usize) -> impl Iterator<Item = (u32, f32)> {
        let cells = self.row_starts[at] as usize..self.row_starts[at + 1] as usize;
        self.columns[cells.clone()].iter().copied().zip(self.values[cells].iter().copied())
    }

    pub fn rows(&self) -> usize {
        self.row_starts.len() - 1
    }

    pub fn append(&mut self, other: &Self) {
        let renumbered: Vec<_> = other.names.words().map(|name| self.names.add(name)).collect();
        let (first, mut row) = (self.rows() as u64, Vec::new());
        self.list_starts.extend(other.list_starts[1..].iter().map(|start| first + start));
        for at in 0..other.rows() {
            row.extend(other.row(at).map(|(column, value)| (renumbered[column as usize], value)));
            self.push_row(&mut row);
        }
    }
}

/// A linear model, by the names of its features.
#[derive(Debug)]
pub struct Weights(pub HashMap<String, f64>);

impl Weights {
    pub fn scores(&self, matrix: &Matrix) -> Vec<f64> {
        let weight = |name: &str| self.0.get(name).copied().unwrap_or(0.0);
        let weights: Vec<_> = matrix.names.words().map(weight).collect();
        // Whole numbers sum alike in any order, and the columns' order depends on the batch.
        const UNIT: f64 = (1u64 << 40) as f64;
        let term = |(column, value): (u32, f32)| {
            let term = weights[column as usize] * f64::from(value) * UNIT;
            term.clamp(-1e30, 1e30) as i128
        };
        (0..matrix.rows()).map(|at| matrix.row(at).map(term).sum::<i128>() as f64 / UNIT).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Column(u32);

/// The columns of a row's cells, by the keys that the input gives them. The next row of a list
/// nearly always has the same keys in the same order, and then no name is spelt out again.
pub(super) struct RowLayout<Key> {
    cells: Vec<(Key, Column)>,
    next: usize,
}

impl<Key: PartialEq> RowLayout<Key> {
    pub fn new() -> Self {
        Self { cells: Vec::new(), next: 0 }
    }

    pub fn begin_row(&mut self) {
        self.next = 0;
    }

    /// The column of the row's next cell. `find` is called unless the row before had this key here.
    pub fn next(&mut self, key: Key, find: impl FnOnce() -> Column) -> Column {
        if self.cells.get(self.next).is_none_or(|(known, _)| *known != key) {
            self.cells.truncate(self.next);
            self.cells.push((key, find()));
        }
        self.next += 1;
        self.cells[self.next - 1].1
    }
}

/// Collects one list's features at a time.
#[derive(Default)]
pub(super) struct Builder {
    pub matrix: Matrix,
    name: String,
    ngram_columns: HashMap<u64, u32>,
    reals: Vec<(u32, usize, f64)>,
    rows: Vec<Vec<(u32, f32)>>,
}

impl Builder {
    pub fn begin_list(&mut self, rows: usize) {
        self.rows.resize(rows, Vec::new());
    }

    /// The number of the column with this name. Spelling a name out is slow, so a caller asks once
    /// for a list, and not for each of its rows.
    pub fn column(&mut self, name: Arguments) -> Column {
        self.name.clear();
        self.name.write_fmt(name).expect("memory takes all text");
        Column(self.matrix.names.add(&self.name))
    }

    pub fn binary(&mut self, row: usize, column: Column) {
        self.rows[row].push((column.0, 1.0));
    }

    /// The bounds keep an infinite value from spoiling the rest of its list.
    pub fn real(&mut self, row: usize, column: Column, value: f64) {
        self.reals.push((column.0, row, if value.is_nan() { 0.0 } else { value.clamp(-1e9, 1e9) }));
    }

    /// Centres each value that every row has. That keeps the order, and makes lists comparable.
    pub fn end_list(&mut self) {
        self.reals.sort_by_key(|&(column, ..)| column);
        for cells in self.reals.chunk_by(|a, b| a.0 == b.0) {
            let (everywhere, first) = (cells.len() == self.rows.len(), cells[0].2);
            let mean =
                first + cells.iter().map(|it| it.2 - first).sum::<f64>() / cells.len() as f64;
            for &(column, row, value) in cells {
                self.rows[row].push((column, (value - if everywhere { mean } else { 0.0 }) as f32));
            }
        }
        self.reals.clear();
        self.rows.iter_mut().for_each(|row| self.matrix.push_row(row));
        self.matrix.list_starts.push(self.matrix.rows() as u64);
    }

    /// Adds a binary feature for each n-gram up to the order. The longer ones reach past the ends.
    pub fn ngrams<'a>(
        &mut self,
        row: usize,
        group: &str,
        items: impl Iterator<Item = &'a str>,
        order: usize,
    ) {
        let padded: Vec<_> = ["<s>"].into_iter().chain(items).chain(["</s>"]).collect();
        let sequence = Sequence::of(padded.iter().map(|item| word_symbol(item)));
        let group_symbol = word_symbol(group);
        for size in 1..=order {
            for (start, ngram) in sequence.ngrams(size).enumerate() {
                if size == 1 && (start == 0 || start == padded.len() - 1) {
                    continue;
                }
                // Spelling a name out is slow, so it is done only once.
                let column = self.ngram_columns.entry(ngram ^ group_symbol).or_insert_with(|| {
                    self.matrix.names.add(&format!("{group}:{}", padded[start..][..size].join(" ")))
                });
                self.rows[row].push((*column, 1.0));
            }
        }
    }
}
