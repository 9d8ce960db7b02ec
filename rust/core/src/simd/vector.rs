//! What a kernel may do with lanes, whichever instructions run it.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::four::Sums;
use super::permute::Permute;

/// The most lanes that any [`Vector`] has.
pub(crate) const MOST_LANES: usize = 16;

/// Lanes of `u32`. A comparison gives all ones in the lanes where it holds.
pub(crate) trait Vector:
    Permute + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const LANES: usize;
    /// Itself, unless it is several vectors side by side. Then it is one of those.
    type Single: Vector;

    fn splat(value: u32) -> Self;
    fn load(from: &[u32]) -> Self;
    fn store(self, to: &mut [u32]);
    fn wrapping_add(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Compares lanes that are below 2^31.
    fn greater(self, other: Self) -> Self;
    fn is_zero(self) -> Self;
    /// The highest bit of each lane, with the first lane's lowest.
    fn top_bits(self) -> usize;
    /// A bit for each byte that is in the `set`, whose members are ASCII and differ in their low halves.
    fn bytes_among<const N: usize>(bytes: &[u8; 64], set: [u8; N]) -> u64;

    /// Each of the `sums`, which are below 2^31, times its `scale`, and then rounded.
    #[inline(always)]
    fn scaled(sums: Sums, scales: [f64; 4]) -> [f32; 4] {
        let sums = sums.values();
        std::array::from_fn(|at| (f64::from(sums[at] as i32) * scales[at]) as f32)
    }

    /// Each of the `totals`, plus one of the `sums`, which are below 2^31, times its `scale`.
    #[inline(always)]
    fn add_scaled(totals: [f64; 4], sums: Sums, scales: [f64; 4]) -> [f64; 4] {
        let sums = sums.values();
        std::array::from_fn(|at| totals[at] + f64::from(sums[at] as i32) * scales[at])
    }

    /// Each lane's highest bit that is set, and then that bit with all those below it.
    /// Both are 0 in a lane that is 0.
    #[inline(always)]
    fn highest_bit(self) -> (Self, Self) {
        let mut smeared = self;
        for bits in [1, 2, 4, 8, 16] {
            smeared = smeared | smeared.shift_right(bits);
        }
        (smeared ^ smeared.shift_right(1), smeared)
    }
}

/// Keeps the compiler from spreading a loop's turns over lanes. Given AVX-512, it would do so
/// with gathers and scatters, which are several times slower than the loop as written.
#[inline(always)]
pub(crate) fn one_turn_at_a_time() {
    std::hint::black_box(());
}

/// Work that is compiled once for each instruction set.
///
/// `run` and all that it calls must be `#[inline(always)]`, or they lose those instructions.
pub(crate) trait Kernel {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

/// `N` bytes that begin `before` bytes ahead of `start`. Those outside `bytes` are spaces.
#[inline(always)]
pub(crate) fn window<'a, const N: usize>(
    bytes: &'a [u8],
    start: usize,
    before: usize,
    spare: &'a mut Option<[u8; N]>,
) -> &'a [u8; N] {
    #[cold]
    fn padded<const N: usize>(bytes: &[u8], start: usize, before: usize) -> [u8; N] {
        let mut padded = [b' '; N];
        let present = &bytes[start.saturating_sub(before)..bytes.len().min(start + N - before)];
        padded[before.saturating_sub(start)..][..present.len()].copy_from_slice(present);
        padded
    }
    match bytes.get(start.wrapping_sub(before)..).and_then(<[u8]>::first_chunk) {
        Some(whole) => whole,
        None => spare.insert(padded(bytes, start, before)),
    }
}
