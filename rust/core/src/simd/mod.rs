//! Runs one generic kernel on the widest vector instructions that this processor has.

mod isa;
mod portable;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use isa::Isa;
pub(crate) use portable::Portable;
pub(crate) use vector::{Kernel, MOST_LANES, Vector, one_turn_at_a_time, window};
