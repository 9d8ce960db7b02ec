//! Lanes in plain Rust, which the compiler maps to whatever the target always has.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use super::permute::Permute;
use super::vector::{Kernel, MOST_LANES, Vector};

/// In a debug build a kernel takes much stack, which its caller should not hold for all the others.
#[inline(never)]
pub(super) fn run<const N: usize, K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable<N>>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Portable<const N: usize>([u32; N]);

// SAFETY: it is only an array of integers, so any bits are a valid value.
unsafe impl<const N: usize> Zeroable for Portable<N> {}
// SAFETY: as above, and it has no padding.
unsafe impl<const N: usize> Pod for Portable<N> {}

impl<const N: usize> Portable<N> {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        Self(from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<const N: usize> $operator for Portable<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u32::$method)
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<const N: usize> Not for Portable<N> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u32::MAX)
    }
}

impl<const N: usize> Permute for Portable<N> {
    /// Only tests have this many lanes, to try the kernels for AVX-512 on any machine.
    const PERMUTES: bool = N == MOST_LANES;
}

impl<const N: usize> Vector for Portable<N> {
    const LANES: usize = N;
    type Single = Self;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self([value; N])
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Self {
        Self(*from.first_chunk().expect("a value for each lane"))
    }

    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        to[..N].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self.zip(self, |lane, _| lane << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self.zip(self, |lane, _| lane >> bits)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.zip(other, |left, right| u32::from(left as i32 > right as i32).wrapping_neg())
    }

    #[inline(always)]
    fn top_bits(self) -> usize {
        self.0.iter().rev().fold(0, |bits, lane| 2 * bits + (lane >> 31) as usize)
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.zip(self, |lane, _| u32::from(lane == 0).wrapping_neg())
    }

    #[inline(always)]
    fn bytes_among<const SIZE: usize>(bytes: &[u8; 64], set: [u8; SIZE]) -> u64 {
        let mut flags = [0; 64];
        for member in set {
            flags = from_fn(|at| flags[at] | u8::from(bytes[at] == member));
        }
        bits_of(flags)
    }
}

#[inline(always)]
fn bits_of(flags: [u8; 64]) -> u64 {
    // The product moves the low bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let eights = flags.as_chunks::<8>().0.iter().rev();
    eights.fold(0, |bits, eight| bits << 8 | u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56)
}
