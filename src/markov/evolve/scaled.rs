//! Probabilities held multiplied by [`CERTAIN`].
//!
//! So those near 1e-300 keep all their digits, and are dropped long before they turn subnormal,
//! which is slow on many processors.

/// The probability 1. The product of two scaled probabilities still fits in `f64`.
pub(crate) const CERTAIN: f64 = power_of_two(500);

/// The probability 2⁻¹²⁰⁰. Dropping that much from every state at each of 2⁶⁴ steps loses less
/// than 1e-330 in all.
pub(crate) const NEGLIGIBLE: f64 = power_of_two(-700);

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

#[inline]
pub(super) fn flushed(scaled: f64) -> f64 {
    if scaled < NEGLIGIBLE { 0.0 } else { scaled }
}

/// A scaled probability as a plain one.
pub(crate) fn unscaled(scaled: f64) -> f64 {
    (scaled / CERTAIN).min(1.0)
}
