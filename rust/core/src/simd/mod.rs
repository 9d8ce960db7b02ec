//! Runs one generic kernel on the widest vector instructions that this processor has.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::error::{Result, refuse};

/// The most lanes that any [`Vector`] has.
pub(crate) const MOST_LANES: usize = 16;

/// Lanes of `u32`. A comparison gives all ones in the lanes where it holds.
pub(crate) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const LANES: usize;

    fn splat(value: u32) -> Self;
    fn load(from: &[u32]) -> Self;
    fn store(self, to: &mut [u32]);
    fn wrapping_add(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Compares lanes that are below 2^31.
    fn greater(self, other: Self) -> Self;
    fn is_zero(self) -> Self;
    /// A bit for each byte in `low..=high`.
    fn bytes_between(bytes: &[u8; 64], low: u8, high: u8) -> u64;
    /// A bit for each byte that is the same in both.
    fn bytes_equal(left: &[u8; 64], right: &[u8; 64]) -> u64;

    /// Asks for the cache line that holds this byte, which need not exist.
    #[inline(always)]
    fn prefetch(_bytes: &[u8], _at: usize) {}

    /// Sets every bit below the highest one that is set.
    #[inline(always)]
    fn smear(mut self) -> Self {
        for bits in [1, 2, 4, 8, 16] {
            self = self | self.shift_right(bits);
        }
        self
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa(Level);

impl Isa {
    pub const PORTABLE: Self = Self(Level::Portable);

    /// From the narrowest to the widest.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, x86::has_avx512()),
        ];
        levels.into_iter().filter_map(|(level, present)| present.then_some(Self(level)))
    }

    /// The one that `WCE_SIMD` names, or else the widest.
    pub fn from_environment() -> Result<Self> {
        let Ok(wanted) = std::env::var("WCE_SIMD") else {
            return Ok(Self::available().last().unwrap_or(Self::PORTABLE));
        };
        if let Some(isa) = Self::available().find(|isa| isa.name() == wanted) {
            return Ok(isa);
        }
        let names: Vec<_> = Self::available().map(Self::name).collect();
        refuse!("WCE_SIMD is {wanted:?}, but this processor runs only {}", names.join(", "))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
        }
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Level::Portable => kernel.run::<portable::Portable>(),
            // SAFETY: only `available` makes an `Isa` of this level, after detecting it.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::run_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::run_avx512(kernel) },
        }
    }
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
