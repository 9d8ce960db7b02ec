//! Two vectors side by side, as one with twice the lanes.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use super::permute::Permute;
use super::vector::Vector;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Twice<V>(V, V);

// SAFETY: it is only two values for which any bits are valid.
unsafe impl<V: Pod> Zeroable for Twice<V> {}
// SAFETY: as above. They are of one type, so there is no padding between them.
unsafe impl<V: Pod> Pod for Twice<V> {}

/// Defines methods that do the same to each half. Each has `other`, a vector, or `bits`, or neither.
macro_rules! on_each_half {
    ($($method:ident($(with $other:ident)? $(by $bits:ident)?)),*) => {$(
        #[inline(always)]
        fn $method(self $(, $other: Self)? $(, $bits: u32)?) -> Self {
            Self(self.0.$method($($other.0)? $($bits)?), self.1.$method($($other.1)? $($bits)?))
        }
    )*};
}

impl<V: Vector> BitAnd for Twice<V> {
    type Output = Self;
    on_each_half!(bitand(with other));
}

impl<V: Vector> BitOr for Twice<V> {
    type Output = Self;
    on_each_half!(bitor(with other));
}

impl<V: Vector> BitXor for Twice<V> {
    type Output = Self;
    on_each_half!(bitxor(with other));
}

impl<V: Vector> Not for Twice<V> {
    type Output = Self;
    on_each_half!(not());
}

impl<V: Vector> Permute for Twice<V> {}

impl<V: Vector> Vector for Twice<V> {
    const LANES: usize = 2 * V::LANES;
    type Single = V::Single;

    on_each_half!(
        wrapping_add(with other), greater(with other), shift_left(by bits), shift_right(by bits), is_zero()
    );

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(V::splat(value), V::splat(value))
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Self {
        Self(V::load(from), V::load(&from[V::LANES..]))
    }

    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        let (low, high) = to[..Self::LANES].split_at_mut(V::LANES);
        self.0.store(low);
        self.1.store(high);
    }

    #[inline(always)]
    fn top_bits(self) -> usize {
        self.0.top_bits() | self.1.top_bits() << V::LANES
    }

    #[inline(always)]
    fn bytes_among<const N: usize>(bytes: &[u8; 64], set: [u8; N]) -> u64 {
        V::bytes_among(bytes, set)
    }

    #[inline(always)]
    fn highest_bit(self) -> (Self, Self) {
        let (low, high) = (self.0.highest_bit(), self.1.highest_bit());
        (Self(low.0, high.0), Self(low.1, high.1))
    }
}
