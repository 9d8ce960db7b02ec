//! Rows of features, as a linear model sees them.

/// A matrix of features, and optionally the product of each pair of its columns, squares too.
///
/// The products are made a row at a time and never stored.
#[derive(Clone, Copy, Debug)]
pub struct Design<'a, T> {
    /// Row by row.
    pub values: &'a [T],
    pub columns: usize,
    pub interactions: bool,
}

impl<T: Copy + Into<f64>> Design<'_, T> {
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn width(&self) -> usize {
        self.columns + if self.interactions { self.columns * (self.columns + 1) / 2 } else { 0 }
    }

    #[inline(always)]
    pub(super) fn expand(&self, row: usize, into: &mut [f64]) {
        let (plain, mut products) = into.split_at_mut(self.columns);
        for (to, &from) in plain.iter_mut().zip(&self.values[row * self.columns..][..self.columns])
        {
            *to = from.into();
        }
        if self.interactions {
            for (at, left) in plain.iter().enumerate() {
                let filled;
                (filled, products) = products.split_at_mut(self.columns - at);
                filled
                    .iter_mut()
                    .zip(&plain[at..])
                    .for_each(|(product, right)| *product = left * right);
            }
        }
    }

    /// Each row times the weights. Unlike BLAS, it gives a row the same bits in any batch.
    pub fn times(&self, weights: &[f64]) -> Vec<f64> {
        if !self.interactions {
            return self.values.chunks_exact(self.columns).map(|row| dot(row, weights)).collect();
        }
        let mut expanded = vec![0.0; self.width()];
        let products = (0..self.rows()).map(|row| {
            self.expand(row, &mut expanded);
            dot(&expanded, weights)
        });
        products.collect()
    }
}

/// Sums in four fixed strands, which vectorizes and is the same on every processor.
pub(crate) fn dot<T: Copy + Into<f64>>(left: &[T], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
    let mut strands = [0.0; 4];
    for (left, right) in left.iter().zip(right) {
        strands =
            std::array::from_fn(|strand| strands[strand] + left[strand].into() * right[strand]);
    }
    strands
        .into_iter()
        .chain(left_rest.iter().zip(right_rest).map(|(&left, right)| left.into() * right))
        .sum()
}
