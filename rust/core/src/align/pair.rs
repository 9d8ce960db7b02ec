//! The unit of the aligner's work.

use std::ops::Range;

use crate::simd::MOST_LANES;

/// The most pairs that are aligned at once: those of two of the widest vectors.
pub(super) const MOST_PAIRS: usize = 2 * MOST_LANES;

/// One hypothesis that is to be aligned with a translation.
#[derive(Clone, Debug)]
pub(super) struct Pair {
    pub tokens: Range<usize>,
    /// Where its links go, if they are wanted.
    pub links: Option<usize>,
}
