//! What a learner is given: sparse rows in lists, and how good each row is.

use std::ops::Range;

use crate::error::{Result, refuse};

/// Compressed sparse rows, in lists. It borrows, since a fold's copy would double the memory.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    pub(super) list_starts: &'a [u64],
    pub(super) row_starts: &'a [u64],
    pub(super) columns: &'a [u32],
    pub(super) values: &'a [f32],
    pub(super) width: usize,
}

impl<'a> Rows<'a> {
    /// Checks the starts, which is quick. A column past `width` panics where it is used.
    pub fn new(
        list_starts: &'a [u64],
        row_starts: &'a [u64],
        columns: &'a [u32],
        values: &'a [f32],
        width: usize,
    ) -> Result<Self> {
        let ends = [list_starts.last(), row_starts.last()].map(|end| end.map(|&end| end as usize));
        if ends != [row_starts.len().checked_sub(1), Some(values.len())]
            || columns.len() != values.len()
            || !list_starts.is_sorted_by(|a, b| a < b)
            || !row_starts.is_sorted()
        {
            refuse!("the lists, rows and values do not fit one another");
        }
        Ok(Self { list_starts, row_starts, columns, values, width })
    }

    #[inline]
    pub(super) fn list(&self, list: u32) -> Range<usize> {
        self.list_starts[list as usize] as usize..self.list_starts[list as usize + 1] as usize
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        let cells = self.row_starts[row] as usize..self.row_starts[row + 1] as usize;
        let pairs = self.columns[cells.clone()].iter().zip(&self.values[cells]);
        pairs.map(|(&column, &value)| (column as usize, f64::from(value)))
    }

    #[inline]
    pub(super) fn dot(&self, row: usize, weights: &[f64]) -> f64 {
        self.row(row).map(|(column, value)| weights[column] * value).sum()
    }

    /// Each list's best row. Ties go to the earlier, and a `barred` row wins only if all are.
    pub fn choose(&self, lists: &[u32], weights: &[f64], barred: &[bool]) -> Vec<u64> {
        let key = |row: usize| if barred[row] { f64::NEG_INFINITY } else { self.dot(row, weights) };
        let best = |&list: &u32| {
            let scored = self.list(list).map(|row| (row as u64, key(row)));
            scored.reduce(|best, next| if next.1 > best.1 { next } else { best })
        };
        lists.iter().map(|list| best(list).map_or(0, |(row, _)| row)).collect()
    }

    /// For each column, what to multiply it by: 1 if it is binary, one over its deviation within
    /// lists if not, and 0 if it tells hypotheses apart in fewer than `min_lists` lists.
    pub fn factors(&self, lists: &[u32], min_lists: usize) -> Vec<f64> {
        let mut totals = vec![(0, 0.0, true); self.width];
        let (mut sums, mut touched) = (vec![(0, 0.0, 0.0); self.width], Vec::new());
        for rows in lists.iter().map(|&list| self.list(list)) {
            for (column, value) in rows.clone().flat_map(|row| self.row(row)) {
                let (count, sum, squares) = sums[column];
                touched.extend((count == 0).then_some(column));
                sums[column] = (count + 1, sum + value, squares + value * value);
                totals[column].2 &= value == 1.0;
            }
            for column in touched.drain(..) {
                let (_, sum, squares) = std::mem::take(&mut sums[column]);
                let variance = (squares - sum * sum / rows.len() as f64) / rows.len() as f64;
                if variance > 1e-9 * squares / rows.len() as f64 {
                    totals[column].0 += 1;
                    totals[column].1 += variance / lists.len() as f64;
                }
            }
        }
        let factor = |(varied, variance, binary): (usize, f64, bool)| match varied {
            _ if varied < min_lists.max(1) => 0.0,
            _ if binary => 1.0,
            // A rare real-valued feature is scaled by the lists that have it, not blown up.
            _ => (variance * lists.len() as f64 / varied as f64).sqrt().recip(),
        };
        totals.into_iter().map(factor).collect()
    }
}

/// How many of a list are good, and how many bad: this many from 1 up, or else this share.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub good: f64,
    pub bad: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    pub rows: Rows<'a>,
    /// The lists to learn from.
    pub lists: &'a [u32],
    /// Learners see each column times its factor, and give weights for the columns as they are.
    pub factors: &'a [f64],
    pub quality: &'a [f64],
    pub split: Split,
}

impl Problem<'_> {
    pub(super) fn best_first(&self, list: u32) -> Vec<usize> {
        let mut rows: Vec<_> = self.rows.list(list).collect();
        rows.sort_by(|&a, &b| self.quality[b].total_cmp(&self.quality[a]));
        rows
    }

    /// Each is at most half the list, and every good row is better than every bad one.
    pub fn good_and_bad(&self, list: u32) -> (Vec<usize>, Vec<usize>) {
        let rows = self.best_first(list);
        let [good, bad] = [self.split.good, self.split.bad].map(|size| {
            let count = if size < 1.0 { (size * rows.len() as f64).round() } else { size };
            (count as usize).max(1).min(rows.len() / 2)
        });
        let below = |row: usize, other: usize| self.quality[row] < self.quality[other];
        let bad: Vec<_> =
            rows[rows.len() - bad..].iter().copied().filter(|&row| below(row, rows[0])).collect();
        let above_bad = |&row: &usize| bad.first().is_some_and(|&bad| below(bad, row));
        (rows[..good].iter().copied().filter(above_bad).collect(), bad)
    }
}
