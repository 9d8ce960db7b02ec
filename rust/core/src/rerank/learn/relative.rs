//! Rows less the first of their list. A list's rows share most of their features, and only their
//! differences change a softmax or a hinge, so these give the same losses with fewer cells.

use super::dense::{BLOCK, Dense};
use super::problem::Problem;

/// A column is stored densely if one row in this many has it. It then takes no more memory.
const DENSE_FROM_ONE_IN: usize = 3;
/// Cells that follow each other are put this far apart.
const APART: usize = 16;

struct Cell {
    row: u32,
    column: u32,
    value: f32,
}

/// The rows of a problem's lists, one list after another. It is built once for all the steps of a fit.
pub(super) struct Relative {
    /// For each row, its number among all of the problem's rows.
    pub origins: Vec<usize>,
    /// The first row of each list, and then the number of rows.
    pub list_starts: Vec<usize>,
    /// The problem's columns that have a factor. Here they are numbered in this order.
    pub columns: Vec<usize>,
    /// Columns such as the decoder's scores, with their numbers.
    dense: Dense,
    dense_columns: Vec<usize>,
    /// Columns such as those of words.
    cells: Vec<Cell>,
}

/// Calls `visit` with the row, the column and the value of each difference that is not 0.
fn each_difference(problem: &Problem, mut visit: impl FnMut(usize, usize, f64)) {
    let (rows, mut first, mut number) = (&problem.rows, Vec::new(), 0);
    for list in problem.lists.iter().map(|&list| rows.list(list)) {
        first.clear();
        first.extend(rows.row(list.start));
        for row in list {
            let mut found = |column: usize, value: f64| {
                if value != 0.0 && problem.factors[column] != 0.0 {
                    visit(number, column, value);
                }
            };
            // The columns of both rows rise, so they are merged.
            let mut base = &first[..];
            for (column, mut value) in rows.row(row) {
                while let [(theirs, their_value), rest @ ..] = base
                    && *theirs <= column
                {
                    if *theirs == column {
                        value -= their_value
                    } else {
                        found(*theirs, -their_value)
                    }
                    base = rest;
                }
                found(column, value);
            }
            base.iter().for_each(|&(column, value)| found(column, -value));
            number += 1;
        }
    }
}

impl Relative {
    pub fn of(problem: &Problem) -> Self {
        let (mut origins, mut list_starts) = (Vec::new(), vec![0]);
        for &list in problem.lists {
            origins.extend(problem.rows.list(list));
            list_starts.push(origins.len());
        }
        let mut counts = vec![0; problem.factors.len()];
        each_difference(problem, |_, column, _| counts[column] += 1);
        let columns: Vec<_> = (0..counts.len()).filter(|&it| problem.factors[it] != 0.0).collect();
        // For each of the problem's columns, its number here, and its place if it is dense.
        let mut places = vec![(0, None); counts.len()];
        let (mut dense_columns, mut cell_count) = (Vec::new(), 0);
        for (number, &column) in columns.iter().enumerate() {
            let is_dense = counts[column] * DENSE_FROM_ONE_IN >= origins.len();
            places[column] = (number as u32, is_dense.then_some(dense_columns.len()));
            if is_dense { dense_columns.push(number) } else { cell_count += counts[column] }
        }
        let mut dense = Dense::zeros(origins.len(), dense_columns.len());
        let mut cells = Vec::with_capacity(cell_count);
        each_difference(problem, |row, column, value| match places[column] {
            (_, Some(place)) => dense.set(row, place, value as f32),
            (column, None) => cells.push(Cell { row: row as u32, column, value: value as f32 }),
        });
        // The cells of one row all add to one sum, and would each wait for the one before.
        for square in cells.as_chunks_mut::<{ APART * APART }>().0 {
            for (row, column) in
                (0..APART).flat_map(|row| (0..row).map(move |column| (row, column)))
            {
                square.swap(row * APART + column, column * APART + row);
            }
        }
        Self { origins, list_starts, columns, dense, dense_columns, cells }
    }

    /// The size of a vector with a value for each row, which is padded to whole blocks.
    pub fn padded_rows(&self) -> usize {
        self.origins.len().next_multiple_of(BLOCK)
    }

    /// Writes each row's product with the `weights`.
    #[inline(always)]
    pub fn scores(&self, weights: &[f64], scores: &mut [f64]) {
        let dense_weights: Vec<_> = self.dense_columns.iter().map(|&it| weights[it]).collect();
        self.dense.times(&dense_weights, scores);
        for &Cell { row, column, value } in &self.cells {
            scores[row as usize] += weights[column as usize] * f64::from(value);
        }
    }

    /// Writes the gradient by the weights, from the `slopes` by the rows' scores.
    #[inline(always)]
    pub fn gradient(&self, slopes: &[f64], gradient: &mut [f64]) {
        gradient.fill(0.0);
        for &Cell { row, column, value } in &self.cells {
            gradient[column as usize] += slopes[row as usize] * f64::from(value);
        }
        for (&column, sum) in self.dense_columns.iter().zip(self.dense.transposed_times(slopes)) {
            gradient[column] = sum;
        }
    }
}
