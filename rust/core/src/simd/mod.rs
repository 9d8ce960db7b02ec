//! Runs one generic kernel on the widest vector instructions that this processor has.

mod exponential;
mod four;
mod isa;
mod permute;
mod portable;
mod prefetch;
mod scratch;
#[cfg(test)]
mod tests;
mod twice;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use exponential::{EXPONENTS, exponentials};
pub(crate) use four::{Sums, transposed};
pub use isa::Isa;
pub(crate) use permute::{Permute, QUARTER};
pub(crate) use portable::Portable;
pub(crate) use prefetch::{AHEAD, LINE, ROWS_AHEAD, Upcoming, prefetch, prefetch_row};
pub(crate) use scratch::Scratch;
pub(crate) use twice::Twice;
pub(crate) use vector::{Kernel, MOST_LANES, Vector, one_turn_at_a_time, window};
