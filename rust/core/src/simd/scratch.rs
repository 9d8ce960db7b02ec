//! Working memory that a kernel can view as vectors of any width, or as their lanes.

use bytemuck::{Pod, Zeroable};

use super::vector::MOST_LANES;

/// One cache line, so that no vector lies across two.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([u32; MOST_LANES]);

// SAFETY: it is only an array of integers, so any bits are a valid value.
unsafe impl Zeroable for Line {}
// SAFETY: as above. Its size equals its alignment, so it has no padding.
unsafe impl Pod for Line {}

/// It only grows, and is never cleared: what a kernel has not written is left over from before.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Line>);

impl Scratch {
    /// The first `count` values. Earlier contents are kept if it has to grow.
    #[inline(always)]
    pub fn take<T: Pod>(&mut self, count: usize) -> &mut [T] {
        let bytes = count * size_of::<T>();
        if self.bytes() < bytes {
            self.0.resize(bytes.div_ceil(size_of::<Line>()), Line::zeroed());
        }
        bytemuck::cast_slice_mut(&mut bytemuck::cast_slice_mut::<_, u8>(&mut self.0)[..bytes])
    }

    #[inline(always)]
    pub fn lanes(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
