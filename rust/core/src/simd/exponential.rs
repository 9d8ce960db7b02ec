//! The exponential function, for many values at once.

use super::vector::one_turn_at_a_time;

/// Exponentials are taken this many at a time, so that they fill vectors.
pub(crate) const EXPONENTS: usize = 8;

/// Replaces each of the `values` with its exponential. None may be above 0, and their number must
/// be a multiple of [`EXPONENTS`].
#[inline(always)]
pub(crate) fn exponentials(values: &mut [f64]) {
    debug_assert!(values.len().is_multiple_of(EXPONENTS));
    for some in values.as_chunks_mut::<EXPONENTS>().0 {
        one_turn_at_a_time();
        for value in some {
            *value = exponential(*value);
        }
    }
}

/// `x.exp()` for `x <= 0`, to within a few units in the last place.
///
/// The library's function cannot be vectorized, and its last bit depends on the processor.
#[inline(always)]
fn exponential(x: f64) -> f64 {
    /// Below this, the result is too small for a normal float.
    const LEAST: f64 = -708.0;
    /// Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    /// ln 2 in two parts. The first has so few bits that its multiples are exact.
    const LN_2: [f64; 2] = [0.693_145_751_953_125, 1.428_606_820_309_417_3e-6];
    /// The coefficients of Taylor's series, which are one over each factorial.
    const SERIES: [f64; 14] = {
        let (mut series, mut power) = ([1.0; 14], 1);
        while power < series.len() {
            series[power] = series[power - 1] / power as f64;
            power += 1;
        }
        series
    };
    // The exponential of x is 2 to the power `twos`, times that of a `rest` that is near 0.
    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let twos = rounded - ROUNDER;
    let rest = x - twos * LN_2[0] - twos * LN_2[1];
    // Terms are taken in pairs, which halves the steps that must wait for each other.
    let square = rest * rest;
    let mut sum = SERIES[12] + SERIES[13] * rest;
    for power in [10, 8, 6, 4, 2, 0] {
        sum = sum * square + (SERIES[power] + SERIES[power + 1] * rest);
    }
    let bits = sum.to_bits().wrapping_add(rounded.to_bits() << 52);
    f64::from_bits(bits & if x >= LEAST { u64::MAX } else { 0 })
}

#[cfg(test)]
mod tests {
    use super::exponential;

    #[test]
    fn the_exponential_equals_the_librarys() {
        for x in (0..70_000).map(|step| -0.0101 * f64::from(step)) {
            assert!((exponential(x) / x.exp() - 1.0).abs() < 1e-15, "{x}");
        }
        assert_eq!([0.0, -800.0, -1e300, f64::NEG_INFINITY].map(exponential), [1.0, 0.0, 0.0, 0.0]);
    }
}
