//! The logarithms of small counts, which columns take for every word.

use std::sync::LazyLock;

static SMALL: LazyLock<[f64; 64]> = LazyLock::new(|| std::array::from_fn(|at| (at as f64).ln()));

/// As `ln`, but quicker for a small whole number.
#[inline]
pub(super) fn log_of(count: f64) -> f64 {
    let known = SMALL.get(count as usize).filter(|_| count == f64::from(count as u32));
    known.copied().unwrap_or_else(|| count.ln())
}

#[test]
fn it_equals_the_librarys() {
    for count in (0..200).map(|halves| f64::from(halves) / 2.0) {
        assert_eq!(log_of(count), count.ln());
    }
}
