//! AVX2 and AVX-512 lanes.
//!
//! The vector types are private, and reach a kernel only through `run_avx2` and `run_avx512`.
//! So wherever one of their methods runs, the processor has its instructions.

use std::arch::asm;
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable, cast};

use super::four::Sums;
use super::permute::{Permute, QUARTER};
use super::vector::{Kernel, Vector};

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512cd")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx2(__m256i);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx512(__m512i);

/// Defines methods whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) $(-> $output)? {
            // SAFETY: the instructions are present, as the module's comment explains. Loads and
            // stores are unaligned ones, through slices that were just cut to the vector's size.
            unsafe { $body }
        }
    )*};
}

/// The methods that take four numbers, whatever the width of the lanes.
macro_rules! four_numbers {
    () => {
        intrinsics! {
            fn scaled(sums: Sums, scales: [f64; 4]) -> [f32; 4] {
                let products = _mm256_mul_pd(_mm256_cvtepi32_pd(cast(sums.values())), cast(scales));
                cast(_mm256_cvtpd_ps(products))
            }
            fn add_scaled(totals: [f64; 4], sums: Sums, scales: [f64; 4]) -> [f64; 4] {
                let products = _mm256_mul_pd(_mm256_cvtepi32_pd(cast(sums.values())), cast(scales));
                cast(_mm256_add_pd(cast(totals), products))
            }
        }
    };
}

macro_rules! operators {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {
        $(impl $operator for $vector {
            type Output = Self;
            intrinsics! { fn $method(self, other: Self) -> Self { Self($intrinsic(self.0, other.0)) } }
        })*

        // SAFETY: it is only a vector of integers, so any bits are a valid value.
        unsafe impl Zeroable for $vector {}
        // SAFETY: as above, and it has no padding.
        unsafe impl Pod for $vector {}

        impl Not for $vector {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(u32::MAX)
            }
        }
    };
}
operators!(Avx2: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);
operators!(Avx512: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

impl Permute for Avx2 {}

impl Vector for Avx2 {
    const LANES: usize = 8;
    type Single = Self;

    four_numbers!();

    intrinsics! {
        fn splat(value: u32) -> Self { Self(_mm256_set1_epi32(value as i32)) }
        fn load(from: &[u32]) -> Self { Self(_mm256_loadu_si256(from[..8].as_ptr().cast())) }
        fn store(self, to: &mut [u32]) { _mm256_storeu_si256(to[..8].as_mut_ptr().cast(), self.0) }
        fn wrapping_add(self, other: Self) -> Self { Self(_mm256_add_epi32(self.0, other.0)) }
        fn shift_left(self, bits: u32) -> Self { Self(_mm256_sllv_epi32(self.0, Self::splat(bits).0)) }
        fn shift_right(self, bits: u32) -> Self { Self(_mm256_srlv_epi32(self.0, Self::splat(bits).0)) }
        fn greater(self, other: Self) -> Self { Self(_mm256_cmpgt_epi32(self.0, other.0)) }
        fn top_bits(self) -> usize { _mm256_movemask_ps(_mm256_castsi256_ps(self.0)) as usize }
        fn is_zero(self) -> Self { Self(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256())) }
        fn highest_bit(self) -> (Self, Self) {
            // AVX2 cannot count leading zeros, but a float's exponent tells them. Clearing the bit
            // after the highest keeps the conversion from rounding up to the next power of two.
            let sparse = _mm256_andnot_si256(_mm256_srli_epi32::<1>(self.0), self.0);
            let exponent = _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(sparse)));
            // Bit 31 is the float's sign. It lands above the exponent, and the count stops at 0.
            let zeros = _mm256_subs_epu16(Self::splat(127 + 31).0, exponent);
            let top = _mm256_srlv_epi32(Self::splat(1 << 31).0, zeros);
            (Self(top), Self(_mm256_srlv_epi32(Self::splat(u32::MAX).0, zeros)))
        }
    }

    #[inline(always)]
    fn bytes_among<const N: usize>(bytes: &[u8; 64], set: [u8; N]) -> u64 {
        // SAFETY: the instructions are present, as the module's comment explains. The loads are
        // unaligned ones, of just these bytes.
        unsafe {
            let low = _mm256_loadu_si256(bytes.as_ptr().cast());
            let high = _mm256_loadu_si256(bytes[32..].as_ptr().cast());
            let table = _mm256_broadcastsi128_si256(by_low_half(set));
            let low = _mm256_cmpeq_epi8(_mm256_shuffle_epi8(table, low), low);
            let high = _mm256_cmpeq_epi8(_mm256_shuffle_epi8(table, high), high);
            u64::from(_mm256_movemask_epi8(low) as u32) | (_mm256_movemask_epi8(high) as u64) << 32
        }
    }
}

impl Permute for Avx512 {
    const PERMUTES: bool = true;

    intrinsics! {
        fn of_quarters(quarters: [&[u32; QUARTER]; 4]) -> Self {
            let [first, second, third, fourth] = quarters;
            let half = _mm512_inserti32x4::<1>(_mm512_castsi128_si512(cast(*first)), cast(*second));
            Self(_mm512_inserti32x4::<3>(_mm512_inserti32x4::<2>(half, cast(*third)), cast(*fourth)))
        }
        fn permuted(self, places: Self) -> Self { Self(_mm512_permutexvar_epi32(places.0, self.0)) }
        fn permuted_with(self, high: Self, places: Self) -> Self {
            Self(_mm512_permutex2var_epi32(self.0, places.0, high.0))
        }
        fn halves_having(self, bits: u16) -> u32 { _mm512_test_epi16_mask(self.0, _mm512_set1_epi16(bits as i16)) }
        fn rotate_left(self, bits: Self) -> Self { Self(_mm512_rolv_epi32(self.0, bits.0)) }
        fn transposed_quarters(rows: [Self; QUARTER]) -> [Self; QUARTER] {
            let [Self(a), Self(b), Self(c), Self(d)] = rows;
            let low = (_mm512_unpacklo_epi32(a, b), _mm512_unpacklo_epi32(c, d));
            let high = (_mm512_unpackhi_epi32(a, b), _mm512_unpackhi_epi32(c, d));
            [
                Self(_mm512_unpacklo_epi64(low.0, low.1)),
                Self(_mm512_unpackhi_epi64(low.0, low.1)),
                Self(_mm512_unpacklo_epi64(high.0, high.1)),
                Self(_mm512_unpackhi_epi64(high.0, high.1)),
            ]
        }
    }
}

impl Vector for Avx512 {
    const LANES: usize = 16;
    type Single = Self;

    four_numbers!();

    intrinsics! {
        fn splat(value: u32) -> Self { Self(_mm512_set1_epi32(value as i32)) }
        fn load(from: &[u32]) -> Self { Self(_mm512_loadu_si512(from[..16].as_ptr().cast())) }
        fn store(self, to: &mut [u32]) { _mm512_storeu_si512(to[..16].as_mut_ptr().cast(), self.0) }
        fn wrapping_add(self, other: Self) -> Self { Self(_mm512_add_epi32(self.0, other.0)) }
        fn shift_left(self, bits: u32) -> Self { Self(_mm512_sllv_epi32(self.0, Self::splat(bits).0)) }
        fn shift_right(self, bits: u32) -> Self { Self(_mm512_srlv_epi32(self.0, Self::splat(bits).0)) }
        fn greater(self, other: Self) -> Self {
            Self(_mm512_movm_epi32(_mm512_cmpgt_epi32_mask(self.0, other.0)))
        }
        fn top_bits(self) -> usize { _mm512_movepi32_mask(self.0).into() }
        fn is_zero(self) -> Self { Self(_mm512_movm_epi32(_mm512_testn_epi32_mask(self.0, self.0))) }
        fn highest_bit(self) -> (Self, Self) {
            let zeros = leading_zeros(self.0);
            let top = _mm512_srlv_epi32(Self::splat(1 << 31).0, zeros);
            (Self(top), Self(_mm512_srlv_epi32(Self::splat(u32::MAX).0, zeros)))
        }
    }

    #[inline(always)]
    fn bytes_among<const N: usize>(bytes: &[u8; 64], set: [u8; N]) -> u64 {
        // SAFETY: the instructions are present, as the module's comment explains. The load is
        // an unaligned one, of just these bytes.
        unsafe {
            let bytes = _mm512_loadu_si512(bytes.as_ptr().cast());
            let table = _mm512_broadcast_i32x4(by_low_half(set));
            _mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(table, bytes), bytes)
        }
    }
}

/// With the intrinsic, the compiler would guard each later shift against a count of 32. The shifts
/// need no guard, and the aligner's walk would wait for it in every column.
#[inline]
#[target_feature(enable = "avx512f,avx512cd")]
fn leading_zeros(mut lanes: __m512i) -> __m512i {
    // SAFETY: the instruction is among this function's features, and touches only its register.
    unsafe {
        asm!("vplzcntd {0}, {0}", inout(zmm_reg) lanes, options(pure, nomem, nostack, preserves_flags))
    };
    lanes
}

/// A table for a shuffle, which looks each byte up by its low four bits. Only a member of the `set`
/// finds itself there. A byte that is not ASCII finds 0.
#[inline(always)]
fn by_low_half<const N: usize>(set: [u8; N]) -> __m128i {
    let mut table = [u8::MAX; 16];
    for member in set {
        table[usize::from(member % 16)] = member;
    }
    cast(table)
}
