//! Arrays of four numbers as small vectors.
//!
//! Where there are many such arrays, the compiler would move their numbers one at a time, or join
//! arrays that lie apart. So on x86-64 the instructions are named.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m128, _MM_TRANSPOSE4_PS, _mm_add_epi32};

#[cfg(target_arch = "x86_64")]
use bytemuck::cast;

#[inline(always)]
pub fn transposed(rows: [[f32; 4]; 4]) -> [[f32; 4]; 4] {
    #[cfg(target_arch = "x86_64")]
    {
        let [mut a, mut b, mut c, mut d]: [__m128; 4] = cast(rows);
        // SAFETY: every x86-64 processor has SSE.
        unsafe { _MM_TRANSPOSE4_PS(&mut a, &mut b, &mut c, &mut d) };
        cast([a, b, c, d])
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::array::from_fn(|column| rows.map(|row| row[column]))
}

/// Four sums, which wrap around.
#[derive(Clone, Copy)]
pub struct Sums(
    #[cfg(target_arch = "x86_64")] std::arch::x86_64::__m128i,
    #[cfg(not(target_arch = "x86_64"))] [u32; 4],
);

impl Sums {
    #[inline(always)]
    pub fn of(values: [u32; 4]) -> Self {
        Self(bytemuck::cast(values))
    }

    #[inline(always)]
    pub fn values(self) -> [u32; 4] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    pub fn plus(self, values: [u32; 4]) -> Self {
        // SAFETY: every x86-64 processor has SSE2.
        #[cfg(target_arch = "x86_64")]
        return Self(unsafe { _mm_add_epi32(self.0, cast(values)) });
        #[cfg(not(target_arch = "x86_64"))]
        Self(std::array::from_fn(|at| self.0[at].wrapping_add(values[at])))
    }
}
