//! Trees laid out flat, so that many rows pass all their tests with no branch.
//!
//! A value becomes a byte: the number of its feature's thresholds that it is above. A tree's leaves
//! are numbered from the left, and a row's place is the first leaf that it can still reach.

use crate::simd::{Kernel, Vector, one_turn_at_a_time};

pub(super) const MOST_LEAVES: usize = 32;
const ROWS: usize = 128;
const MOST_STEPS: usize = i8::MAX as usize;
/// Trees whose leaves are added to a sum while it stays in a register.
const TOGETHER: usize = 4;

/// Rows at the leaf `first` move on to `middle` if they are above the threshold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    pub feature: u32,
    pub threshold: f64,
    pub first: usize,
    pub middle: usize,
}

/// Its splits have parents before children.
pub(super) type Tree = (Vec<Split>, [f64; MOST_LEAVES]);

#[derive(Clone, Copy, Debug)]
struct Test {
    ladder: u32,
    step: i8,
    first: u8,
    jump: u8,
}

#[derive(Clone, Debug)]
pub(super) struct FlatTrees {
    /// A feature, and some of its thresholds in order.
    ladders: Vec<(usize, Vec<u32>)>,
    trees: Vec<(Vec<Test>, [f64; MOST_LEAVES])>,
}

/// A whole number with a sign that is in the same order as the values.
#[inline(always)]
fn ordered(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    if value.is_nan() { 1 << 31 } else { bits ^ ((bits as i32 >> 31) as u32 >> 1) }
}

fn rung(split: &Split) -> (u32, i32) {
    let nearest = split.threshold as f32;
    let below = if f64::from(nearest) > split.threshold { nearest.next_down() } else { nearest };
    (split.feature, ordered(below.min(f32::INFINITY)) as i32)
}

impl FlatTrees {
    pub fn new(trees: Vec<Tree>) -> Self {
        let mut rungs: Vec<_> = trees.iter().flat_map(|it| &it.0).map(rung).collect();
        rungs.sort_unstable();
        rungs.dedup();
        let ladders: Vec<_> =
            rungs.chunk_by(|a, b| a.0 == b.0).flat_map(|it| it.chunks(MOST_STEPS)).collect();
        let test = |split: &Split| {
            let ladder = ladders.partition_point(|it| it[0] <= rung(split)) - 1;
            let step = ladders[ladder].partition_point(|it| *it < rung(split)) as i8;
            let (first, jump) = (split.first as u8, (split.middle - split.first) as u8);
            Test { ladder: ladder as u32, step, first, jump }
        };
        let thresholds = |own: &[(u32, i32)]| own.iter().map(|it| it.1 as u32).collect();
        Self {
            trees: trees.iter().map(|it| (it.0.iter().map(test).collect(), it.1)).collect(),
            ladders: ladders.iter().map(|it| (it[0].0 as usize, thresholds(it))).collect(),
        }
    }
}

pub(super) struct Sums<'a> {
    pub flat: &'a FlatTrees,
    pub values: &'a [f32],
    pub width: usize,
}

#[derive(Clone)]
#[repr(align(64))]
struct Steps([i8; ROWS]);

/// For each of the first values, the number of thresholds that it is above.
#[inline(always)]
fn climb<V: Vector>(thresholds: &[u32], values: &mut [u32; ROWS], rows: usize, to: &mut Steps) {
    // As many as stay in registers.
    const VECTORS: usize = 4;
    for some in values.chunks_exact_mut(VECTORS * V::LANES).take(rows.div_ceil(VECTORS * V::LANES))
    {
        let (mut own, mut counts) = ([V::splat(0); VECTORS], [V::splat(0); VECTORS]);
        for (at, own) in own.iter_mut().enumerate() {
            *own = V::load(&some[at * V::LANES..]);
        }
        for &threshold in thresholds {
            for (count, own) in counts.iter_mut().zip(own) {
                *count = count.wrapping_add(own.greater(V::splat(threshold)));
            }
        }
        for (at, count) in counts.iter().enumerate() {
            count.store(&mut some[at * V::LANES..]);
        }
    }
    // Each comparison that held has added minus one.
    to.0.iter_mut().zip(values).for_each(|(step, count)| *step = count.wrapping_neg() as i8);
}

#[inline(always)]
fn leaves_of(tests: &[Test], steps: &[Steps]) -> [u8; ROWS] {
    let mut places = [0u8; ROWS];
    for test in tests {
        let own = &steps[test.ladder as usize].0;
        for (place, &step) in places.iter_mut().zip(own) {
            let moves = u8::from((*place == test.first) & (step > test.step)).wrapping_neg();
            *place = place.wrapping_add(moves & test.jump);
        }
    }
    places
}

impl Kernel for Sums<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<f64> {
        let FlatTrees { ladders, trees } = self.flat;
        let mut sums = vec![0.0; self.values.len() / self.width];
        let (mut steps, mut column) = (vec![Steps([0; ROWS]); ladders.len()], [0; ROWS]);
        let ((groups, rest), mut places) = (trees.as_chunks::<TOGETHER>(), [[0; ROWS]; TOGETHER]);
        for (sums, rows) in sums.chunks_mut(ROWS).zip(self.values.chunks(ROWS * self.width)) {
            for ((feature, thresholds), steps) in ladders.iter().zip(&mut steps) {
                for (value, row) in column.iter_mut().zip(rows.chunks_exact(self.width)) {
                    *value = row[*feature].to_bits();
                }
                column.iter_mut().for_each(|it| *it = ordered(f32::from_bits(*it)));
                climb::<V>(thresholds, &mut column, sums.len(), steps);
            }
            for group in groups {
                for (tree, places) in group.iter().zip(&mut places) {
                    *places = leaves_of(&tree.0, &steps);
                }
                for (at, sum) in (0..ROWS).zip(&mut *sums) {
                    one_turn_at_a_time();
                    let leaf = |k: usize| group[k].1[usize::from(places[k][at]) % MOST_LEAVES];
                    *sum = (0..TOGETHER).fold(*sum, |sum, k| sum + leaf(k));
                }
            }
            for (tests, leaves) in rest {
                let each = sums.iter_mut().zip(leaves_of(tests, &steps));
                each.for_each(|(sum, place)| *sum += leaves[usize::from(place)]);
            }
        }
        sums
    }
}
