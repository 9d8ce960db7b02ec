//! Picks the instruction set.

use super::portable;
use super::vector::Kernel;
#[cfg(target_arch = "x86_64")]
use super::x86;
use crate::error::{Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    /// As many lanes as AVX-512 has, so that a machine without it still tests kernels at that width.
    #[cfg(test)]
    Wide,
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
            #[cfg(test)]
            (Level::Wide, true),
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
            #[cfg(test)]
            Level::Wide => "wide",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
        }
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Level::Portable => portable::run::<4, K>(kernel),
            #[cfg(test)]
            Level::Wide => portable::run::<16, K>(kernel),
            // SAFETY: only `available` makes an `Isa` of this level, after detecting it.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::run_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::run_avx512(kernel) },
        }
    }
}
