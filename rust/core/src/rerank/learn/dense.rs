//! A dense matrix that is multiplied with a vector, from either side, many times over.

use crate::simd::one_turn_at_a_time;

/// Rows lie in blocks of this many, so that one block of one column fills some vectors.
pub(super) const BLOCK: usize = 16;
/// Sums run in this many fixed strands, which is the same on every processor.
const STRANDS: usize = 4;

pub(super) struct Dense {
    width: usize,
    /// By block and column.
    values: Vec<[f32; BLOCK]>,
}

impl Dense {
    pub fn zeros(rows: usize, width: usize) -> Self {
        Self { width, values: vec![[0.0; _]; rows.div_ceil(BLOCK) * width] }
    }

    pub fn set(&mut self, row: usize, column: usize, value: f32) {
        self.values[row / BLOCK * self.width + column][row % BLOCK] = value;
    }

    /// Writes each row's product with the `weights`. `sums` has room for whole blocks.
    #[inline(always)]
    pub fn times(&self, weights: &[f64], sums: &mut [f64]) {
        for (number, block) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let mut sums = [0.0; BLOCK];
            for (column, &weight) in self.values[number * self.width..].iter().zip(weights) {
                one_turn_at_a_time();
                for row in 0..BLOCK {
                    sums[row] += weight * f64::from(column[row]);
                }
            }
            *block = sums;
        }
    }

    /// Each column's product with an amount for each row, which fill whole blocks.
    #[inline(always)]
    pub fn transposed_times(&self, amounts: &[f64]) -> Vec<f64> {
        let mut sums = vec![[0.0; STRANDS]; self.width];
        for (number, &amounts) in amounts.as_chunks::<BLOCK>().0.iter().enumerate() {
            for (sum, column) in sums.iter_mut().zip(&self.values[number * self.width..]) {
                one_turn_at_a_time();
                let mut strands = *sum;
                for row in 0..BLOCK {
                    strands[row % STRANDS] += amounts[row] * f64::from(column[row]);
                }
                *sum = strands;
            }
        }
        sums.iter().map(|strands| strands.iter().sum()).collect()
    }
}
