use proptest::collection::vec;
use proptest::prelude::*;

use super::matches::{CENTRING, Matches};
use crate::align::naive::seeded;
use crate::lists::vectors::Encoded;
use crate::simd::Isa;

const WIDTH: usize = 37;

fn encoded(rows: &[Vec<f32>]) -> Encoded {
    let pieces: Vec<_> = (0..rows.len()).map(|at| [at, at + 1]).collect();
    Encoded::new(&"é".repeat(rows.len()), &pieces, &rows.concat(), WIDTH).unwrap()
}

fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn unit(row: &[f32]) -> Vec<f32> {
    row.iter().map(|it| it / dot(row, row).sqrt()).collect()
}

fn centred(rows: &[Vec<f32>], share: f32) -> Vec<Vec<f32>> {
    let rows: Vec<_> = rows.iter().map(|it| unit(it)).collect();
    let mean = |at: usize| rows.iter().map(|it| it[at]).sum::<f32>() / rows.len() as f32;
    let less = |row: &Vec<f32>| (0..WIDTH).map(|at| row[at] - share * mean(at)).collect::<Vec<_>>();
    rows.iter().map(|it| unit(&less(it))).collect()
}

fn naive_best(own: &[Vec<f32>], other: &[Vec<f32>], share: f32) -> Vec<f32> {
    let other = centred(other, share);
    let best = |row: &Vec<f32>| other.iter().map(|it| dot(row, it)).fold(-1.0, f32::max);
    centred(own, share).iter().map(best).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn matches_equal_plain_cosines(texts in vec(vec(vec(-1f32..2.0, WIDTH), 1..9), 2)) {
        let (own, other) = (encoded(&texts[0]), encoded(&texts[1]));
        let portable = Matches::between(Isa::PORTABLE, &own, &other);
        for (found, side) in [(portable.own(), 0), (portable.other(), 1)] {
            let [plain, contrast] = [0.0, CENTRING].map(|it| naive_best(&texts[side], &texts[1 - side], it));
            for (at, best) in found.iter().enumerate() {
                prop_assert!((best.cosine - plain[at]).abs() < 1e-3);
                prop_assert!((best.contrast - contrast[at]).abs() < 1e-2);
            }
        }
        for isa in Isa::available() {
            let wide = Matches::between(isa, &own, &other);
            prop_assert_eq!(wide.own(), portable.own());
        }
    }
}
