//! Means and centred cross-products of the features and the response, for each fold.

use super::design::Design;
use crate::control::Control;
use crate::error::Result;
use crate::simd::{Isa, Kernel, Vector};

/// Rows that wait in a fold's buffer, so that a tile of sums stays in registers for all of them.
const WAITING: usize = 64;
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 8;

/// The response is the last column.
#[derive(Clone, Debug, PartialEq)]
pub struct Moments {
    pub count: usize,
    pub mean: Vec<f64>,
    /// The square matrix of centred cross-products.
    pub scatter: Vec<f64>,
}

impl Moments {
    /// Chan, Golub and LeVeque's (1979) update, which loses nothing to a large mean.
    pub fn add(&mut self, other: &Self) {
        let share = other.count as f64 / (self.count + other.count).max(1) as f64;
        let shift: Vec<_> = other.mean.iter().zip(&self.mean).map(|(to, from)| to - from).collect();
        let rows = self.scatter.chunks_mut(shift.len()).zip(other.scatter.chunks(shift.len()));
        for ((ours, theirs), down) in rows.zip(&shift) {
            for ((ours, theirs), across) in ours.iter_mut().zip(theirs).zip(&shift) {
                *ours += theirs + down * across * (self.count as f64 * share);
            }
        }
        self.mean.iter_mut().zip(shift).for_each(|(mean, shift)| *mean += shift * share);
        self.count += other.count;
    }

    /// With these columns and the response.
    pub fn select(&self, columns: &[usize]) -> Self {
        let width = self.mean.len();
        let kept = || columns.iter().copied().chain([width - 1]);
        Self {
            count: self.count,
            mean: kept().map(|at| self.mean[at]).collect(),
            scatter: kept()
                .flat_map(|a| kept().map(move |b| self.scatter[a * width + b]))
                .collect(),
        }
    }
}

/// Takes rows as they come. How they are cut into calls changes no bit of the sums.
pub struct Sums {
    folds: Vec<Fold>,
    stride: usize,
}

impl Sums {
    /// `width` is that of the designs to come.
    pub fn new(width: usize, folds: usize) -> Self {
        let stride = (width + 2).next_multiple_of(TILE_COLUMNS);
        let (waiting, sums) = (vec![0.0; WAITING * stride], vec![0.0; stride * stride]);
        let fold = Fold { count: 0, origin: vec![0.0; width + 1], waiting, sums };
        Self { folds: vec![fold; folds], stride }
    }

    /// `folds` gives each row's fold. Without it, all rows are in fold 0.
    pub fn add<T: Copy + Into<f64>>(
        &mut self,
        design: Design<T>,
        response: &[bool],
        folds: Option<&[u8]>,
        isa: Isa,
        control: &Control,
    ) -> Result<()> {
        isa.run(Job { sums: self, design, response, folds, control })
    }

    pub fn moments(self) -> Vec<Moments> {
        let moments = self.folds.into_iter().map(|mut fold| {
            let waiting = &fold.waiting[..fold.count % WAITING * self.stride];
            add_products(waiting, self.stride, &mut fold.sums);
            fold.centred(self.stride)
        });
        moments.collect()
    }
}

struct Job<'a, T> {
    sums: &'a mut Sums,
    design: Design<'a, T>,
    response: &'a [bool],
    folds: Option<&'a [u8]>,
    control: &'a Control,
}

#[derive(Clone)]
struct Fold {
    count: usize,
    /// The first row. Sums are taken around it, so that a large mean costs no precision.
    origin: Vec<f64>,
    /// Features, the response, a 1 that yields the plain sums, and padding.
    waiting: Vec<f64>,
    /// The upper triangle is filled.
    sums: Vec<f64>,
}

impl<T: Copy + Into<f64>> Kernel for Job<'_, T> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let width = self.design.width() + 1;
        let (stride, folds) = (self.sums.stride, &mut self.sums.folds);
        for (at, &response) in self.response.iter().enumerate() {
            let fold = &mut folds[self.folds.map_or(0, |folds| folds[at].into())];
            let row = &mut fold.waiting[fold.count % WAITING * stride..][..stride];
            self.design.expand(at, row);
            (row[width - 1], row[width]) = (f64::from(u8::from(response)), 1.0);
            if fold.count == 0 {
                fold.origin.copy_from_slice(&row[..width]);
            }
            row.iter_mut().zip(&fold.origin).for_each(|(value, origin)| *value -= origin);
            fold.count += 1;
            if fold.count.is_multiple_of(WAITING) {
                self.control.check()?;
                add_products(&fold.waiting, stride, &mut fold.sums);
            }
        }
        Ok(())
    }
}

/// Multiplies and adds separately, since fusing them would make processors disagree.
#[inline(always)]
fn add_products(rows: &[f64], stride: usize, sums: &mut [f64]) {
    for top in 0..stride / TILE_ROWS {
        for left in top * TILE_ROWS / TILE_COLUMNS..stride / TILE_COLUMNS {
            let mut tile = [[0.0; TILE_COLUMNS]; TILE_ROWS];
            for row in rows.chunks_exact(stride) {
                let (down, across) =
                    (row.as_chunks::<TILE_ROWS>().0[top], row.as_chunks::<TILE_COLUMNS>().0[left]);
                for (line, factor) in tile.iter_mut().zip(down) {
                    *line = std::array::from_fn(|column| line[column] + factor * across[column]);
                }
            }
            for (at, line) in tile.iter().enumerate() {
                let sums = &mut sums[(top * TILE_ROWS + at) * stride + left * TILE_COLUMNS..]
                    [..TILE_COLUMNS];
                sums.iter_mut().zip(line).for_each(|(sum, part)| *sum += part);
            }
        }
    }
}

impl Fold {
    fn centred(&self, stride: usize) -> Moments {
        let (width, count) = (self.origin.len(), self.count.max(1) as f64);
        let sum = |a: usize, b: usize| self.sums[a.min(b) * stride + a.max(b)];
        let cells = (0..width).flat_map(|a| (0..width).map(move |b| (a, b)));
        Moments {
            count: self.count,
            mean: (0..width).map(|a| self.origin[a] + sum(a, width) / count).collect(),
            scatter: cells
                .map(|(a, b)| sum(a, b) - sum(a, width) * sum(b, width) / count)
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_equals_the_two_pass_sums() {
        let values: Vec<f64> = (0..300 * 4).map(|at| f64::from(at * at % 23) + 100.0).collect();
        let response: Vec<_> = (0..300).map(|row| row % 3 == 0).collect();
        let folds: Vec<_> = (0..300).map(|row| (row / 7 % 2) as u8).collect();
        let moments = |isa, size: usize| {
            let mut sums = Sums::new(14, 2);
            for (at, values) in (0..).step_by(size).zip(values.chunks(4 * size)) {
                let design = Design { values, columns: 4, interactions: true };
                let (response, folds) = (&response[at..][..size], Some(&folds[at..][..size]));
                sums.add(design, response, folds, isa, &Control::default()).unwrap();
            }
            sums.moments()
        };
        let portable = moments(Isa::PORTABLE, 300);
        for isa in Isa::available() {
            assert_eq!(moments(isa, 25), portable);
        }

        let rows = (0..300).filter(|&row| folds[row] == 1).map(|row| {
            let plain = &values[4 * row..][..4];
            let products = (0..4).flat_map(|a| (a..4).map(move |b| plain[a] * plain[b]));
            plain
                .iter()
                .copied()
                .chain(products)
                .chain([f64::from(u8::from(response[row]))])
                .collect()
        });
        let rows: Vec<Vec<f64>> = rows.collect();
        let mean = |a: usize| rows.iter().map(|row| row[a]).sum::<f64>() / rows.len() as f64;
        assert_eq!(portable[1].count, rows.len());
        for (at, fast) in portable[1].scatter.iter().enumerate() {
            let (a, b) = (at / 15, at % 15);
            let slow: f64 = rows.iter().map(|row| (row[a] - mean(a)) * (row[b] - mean(b))).sum();
            assert!((fast - slow).abs() < 1e-9 * (1.0 + slow.abs()));
            assert!((portable[1].mean[a] - mean(a)).abs() < 1e-9);
        }
    }
}
