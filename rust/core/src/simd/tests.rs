use proptest::prelude::*;

use super::{Isa, Kernel, MOST_LANES, Portable, Vector, transposed};
use crate::align::naive;

struct HighestBits<'a>(&'a [u32]);

impl Kernel for HighestBits<'_> {
    type Output = Vec<(u32, u32)>;

    fn run<V: Vector>(self) -> Self::Output {
        let mut found = Vec::new();
        for lanes in self.0.chunks_exact(V::LANES) {
            let (mut tops, mut smears) = ([0; MOST_LANES], [0; MOST_LANES]);
            let (top, smeared) = V::load(lanes).highest_bit();
            top.store(&mut tops);
            smeared.store(&mut smears);
            found.extend(tops.into_iter().zip(smears).take(V::LANES));
        }
        found
    }
}

#[test]
fn the_highest_bit_is_right_where_a_float_would_round() {
    let patterns = [u32::MAX, 0xffff_ff80, 0xaaaa_aaaa, 0xbfff_ffff, 0xc000_0000, 1 << 31, 0];
    let values: Vec<_> = patterns.iter().flat_map(|it| (0..32).map(move |by| it >> by)).collect();
    let expected = values.iter().map(|value| {
        let zeros = value.leading_zeros();
        ((1u32 << 31).unbounded_shr(zeros), u32::MAX.unbounded_shr(zeros))
    });
    let expected: Vec<_> = expected.collect();
    for isa in Isa::available() {
        assert_eq!(isa.run(HighestBits(&values)), expected, "{}", isa.name());
    }
}

struct Among([u8; 64]);

impl Kernel for Among {
    type Output = u64;

    fn run<V: Vector>(self) -> u64 {
        V::bytes_among(&self.0, *b"\n |")
    }
}

#[test]
fn only_the_members_of_a_set_are_found_among_all_bytes() {
    for (first, expected) in [(0, 1 << 10 | 1 << 32), (64, 1 << 60), (128, 0), (192, 0)] {
        for isa in Isa::available() {
            assert_eq!(isa.run(Among(std::array::from_fn(|at| first + at as u8))), expected);
        }
    }
}

#[test]
fn a_square_is_transposed() {
    let square = std::array::from_fn(|row| std::array::from_fn(|column| (4 * row + column) as f32));
    assert_eq!(transposed(square), std::array::from_fn(|column| square.map(|row| row[column])));
}

/// Gives the lanes of each way to move them, if the vectors are used that way.
#[derive(Clone, Copy)]
struct Moves([[u32; MOST_LANES]; 4]);

impl Kernel for Moves {
    type Output = Option<Vec<u32>>;

    fn run<V: Vector>(self) -> Self::Output {
        if !V::PERMUTES {
            return None;
        }
        let rows @ [a, b, c, _] = self.0.map(|lanes| V::load(&lanes));
        let quarters = V::of_quarters(self.0.each_ref().map(|it| it.first_chunk().unwrap()));
        let halves = V::splat(a.halves_having(1 << (self.0[1][0] % 16)));
        let moved = [a.permuted(c), a.permuted_with(b, c), a.rotate_left(c), quarters, halves];
        let all = moved.into_iter().chain(V::transposed_quarters(rows));
        Some(all.flat_map(|it| it.lanes().to_vec()).collect())
    }
}

proptest! {
    #![proptest_config(naive::seeded())]

    #[test]
    fn lanes_move_as_in_plain_rust(rows: [[u32; MOST_LANES]; 4]) {
        let expected = Moves(rows).run::<Portable<MOST_LANES>>().unwrap();
        for found in Isa::available().filter_map(|isa| isa.run(Moves(rows))) {
            prop_assert_eq!(&found, &expected);
        }
    }
}
