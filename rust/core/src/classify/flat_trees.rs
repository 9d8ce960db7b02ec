//! Trees laid out flat, so that many rows pass all their tests with no branch.
//!
//! This is QuickScorer (Lucchese and others, 2015). A tree's leaves are bits, from the left. A test
//! that sends a row right rules out the leaves on its left, and the lowest that remains is the row's.

use crate::simd::{Kernel, Vector, one_turn_at_a_time};

pub(super) const MOST_LEAVES: usize = 32;
const ROWS: usize = 64;
/// Trees whose leaves are added to a sum while it stays in a register.
const TOGETHER: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    feature: u32,
    threshold: u32,
    left: u32,
}

/// A whole number with a sign that is in the same order as the values.
#[inline(always)]
fn ordered(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    if value.is_nan() { 1 << 31 } else { bits ^ ((bits as i32 >> 31) as u32 >> 1) }
}

impl Test {
    pub fn new(feature: u32, threshold: f64, left: u32) -> Self {
        let nearest = threshold as f32;
        let below = if f64::from(nearest) > threshold { nearest.next_down() } else { nearest };
        Self { feature, threshold: ordered(below.min(f32::INFINITY)), left }
    }
}

#[derive(Clone, Debug)]
pub(super) struct FlatTree {
    pub tests: Vec<Test>,
    pub leaves: [f64; MOST_LEAVES],
}

pub(super) struct Sums<'a> {
    pub trees: &'a [FlatTree],
    pub values: &'a [f32],
    pub width: usize,
}

#[derive(Clone)]
#[repr(align(64))]
struct Column([u32; ROWS]);

/// For each row, the leaves that are not ruled out.
#[inline(always)]
fn rule_out<V: Vector>(tree: &FlatTree, columns: &[Column], rows: usize, to: &mut [u32; ROWS]) {
    // As many vectors as stay in registers.
    const VECTORS: usize = 8;
    let count = VECTORS.min(ROWS / V::LANES);
    for first in (0..ROWS).step_by(count * V::LANES).take_while(|it| *it < rows) {
        let mut out = [V::splat(0); VECTORS];
        for test in &tree.tests {
            let (threshold, left) = (V::splat(test.threshold), V::splat(test.left));
            let column = &columns[test.feature as usize].0[first..first + count * V::LANES];
            for (at, out) in out[..count].iter_mut().enumerate() {
                *out = *out | V::load(&column[at * V::LANES..]).greater(threshold) & left;
            }
        }
        for (at, out) in out[..count].iter().enumerate() {
            (!*out).store(&mut to[first + at * V::LANES..]);
        }
    }
}

impl Kernel for Sums<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<f64> {
        let mut sums = vec![0.0; self.values.len() / self.width];
        let (mut columns, mut left) = (vec![Column([0; ROWS]); self.width], [[0; ROWS]; TOGETHER]);
        let leaf = |tree: &FlatTree, left: u32| tree.leaves[left.trailing_zeros() as usize % 32];
        let (groups, rest) = self.trees.as_chunks::<TOGETHER>();
        for (sums, rows) in sums.chunks_mut(ROWS).zip(self.values.chunks(ROWS * self.width)) {
            for (at, row) in (0..ROWS).zip(rows.chunks_exact(self.width)) {
                columns.iter_mut().zip(row).for_each(|(column, &it)| column.0[at] = ordered(it));
            }
            for group in groups {
                for (tree, left) in group.iter().zip(&mut left) {
                    rule_out::<V>(tree, &columns, sums.len(), left);
                }
                for (at, sum) in (0..ROWS).zip(&mut *sums) {
                    one_turn_at_a_time();
                    *sum = (0..TOGETHER).fold(*sum, |sum, k| sum + leaf(&group[k], left[k][at]));
                }
            }
            for tree in rest {
                rule_out::<V>(tree, &columns, sums.len(), &mut left[0]);
                sums.iter_mut().zip(left[0]).for_each(|(sum, left)| *sum += leaf(tree, left));
            }
        }
        sums
    }
}
