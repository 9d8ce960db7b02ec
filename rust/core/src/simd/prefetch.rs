//! Asks for memory before it is needed, so that the wait for it passes during other work.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
use std::ops::Range;

/// The bytes of a cache line.
pub(crate) const LINE: usize = 64;
/// Data is fetched this many bytes before it is read. The processor does not look across pages.
pub(crate) const AHEAD: usize = 1024;

/// Asks for the cache line that holds this item, which need not exist.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch<T>(items: &[T], at: usize) {
    // SAFETY: every x86-64 processor has SSE. A prefetch reads nothing, so any address will do.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(at).cast());
    }
}

/// Padded rows have gaps between them, which hide the next from the processor. So code that reads
/// one asks for the row that comes this many later.
pub(crate) const ROWS_AHEAD: usize = 6;

/// Asks for as much of a `row` as most sentences fill. The processor could not predict a loop
/// that went by its length.
#[inline(always)]
pub(crate) fn prefetch_row<T>(row: &[T]) {
    const USUAL_TOKENS: usize = 40;
    (0..USUAL_TOKENS).step_by(LINE / size_of::<T>()).for_each(|at| prefetch(row, at));
}

/// Memory that a later stage will write. Work that needs no memory asks for it a little at a time.
#[derive(Default)]
pub(crate) struct Upcoming {
    /// Addresses that are never read, so the memory need not be borrowed.
    rest: Range<usize>,
}

impl Upcoming {
    pub fn of<T>(items: &[T]) -> Self {
        let Range { start, end } = items.as_ptr_range();
        Self { rest: start.expose_provenance()..end.addr() }
    }

    /// Asks for a few more lines, as far as the second cache.
    #[inline(always)]
    pub fn fetch_some(&mut self) {
        /// The processor can wait for only about ten at once, and would stop for any more.
        const LINES: usize = 8;
        if self.rest.is_empty() {
            return;
        }
        #[cfg(target_arch = "x86_64")]
        for line in 0..LINES {
            let address = std::ptr::with_exposed_provenance(self.rest.start + line * LINE);
            // SAFETY: as in `prefetch`.
            unsafe { _mm_prefetch::<_MM_HINT_T1>(address) };
        }
        self.rest.start += LINES * LINE;
    }
}
