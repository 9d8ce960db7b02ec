//! Runs one generic kernel on the widest vector instructions that this processor has.

mod exponential;
mod four;
mod isa;
mod portable;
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
pub(crate) use portable::Portable;
pub(crate) use scratch::Scratch;
pub(crate) use twice::Twice;
pub(crate) use vector::{AHEAD, Kernel, MOST_LANES, Vector, one_turn_at_a_time, window};
