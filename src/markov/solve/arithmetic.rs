//! The numbers that elimination runs on.

use super::Wide;

/// Half the gap between 1 and the next `f64`: the most that one operation is off, relatively.
pub(crate) const ROUNDOFF: f64 = f64::EPSILON / 2.0;

/// The smallest positive `f64`: the most that one operation loses to underflow.
pub(crate) const UNDERFLOW: f64 = 5e-324;

/// The most that a pairwise or compensated sum is off, relatively, on terms of one sign.
pub(crate) const SUM_ERROR: f64 = 100.0 * ROUNDOFF;

/// All that elimination needs of its numbers. There is no subtraction, so nothing can cancel.
pub(crate) trait Arithmetic {
    type Value: Copy;

    fn zero(&self) -> Self::Value;
    fn one(&self) -> Self::Value;
    fn add(&self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn mul(&self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn inverse(&self, a: Self::Value) -> Option<Self::Value>;

    /// Adds `a * b` to `sum`.
    #[inline]
    fn accumulate(&self, sum: &mut Self::Value, a: Self::Value, b: Self::Value) {
        *sum = self.add(*sum, self.mul(a, b));
    }
}

/// Arithmetic in `f64`.
#[derive(Debug)]
pub(crate) struct Floats;

impl Arithmetic for Floats {
    type Value = f64;

    #[inline]
    fn zero(&self) -> f64 {
        0.0
    }
    #[inline]
    fn one(&self) -> f64 {
        1.0
    }
    #[inline]
    fn add(&self, a: f64, b: f64) -> f64 {
        a + b
    }
    #[inline]
    fn mul(&self, a: f64, b: f64) -> f64 {
        a * b
    }
    #[inline]
    fn inverse(&self, a: f64) -> Option<f64> {
        (f64::MIN_POSITIVE..1.0 / f64::MIN_POSITIVE).contains(&a).then(|| 1.0 / a)
    }
}

/// Arithmetic that neither overflows nor underflows.
#[derive(Debug)]
pub(crate) struct WideFloats;

impl Arithmetic for WideFloats {
    type Value = Wide;

    fn zero(&self) -> Wide {
        Wide::ZERO
    }
    fn one(&self) -> Wide {
        Wide::ONE
    }
    fn add(&self, a: Wide, b: Wide) -> Wide {
        a + b
    }
    fn mul(&self, a: Wide, b: Wide) -> Wide {
        a * b
    }
    fn inverse(&self, a: Wide) -> Option<Wide> {
        (!a.is_zero()).then(|| Wide::ONE / a)
    }
}

/// Arithmetic on unevaluated sums of two floats, which have twice the digits.
#[derive(Debug)]
pub(crate) struct DoubledFloats;

impl Arithmetic for DoubledFloats {
    type Value = (f64, f64);

    fn zero(&self) -> (f64, f64) {
        (0.0, 0.0)
    }
    fn one(&self) -> (f64, f64) {
        (1.0, 0.0)
    }
    fn add(&self, a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
        let (high, lost) = two_sum(a.0, b.0);
        two_sum(high, lost + a.1 + b.1)
    }
    fn mul(&self, a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
        let high = a.0 * b.0;
        two_sum(high, a.0.mul_add(b.0, -high) + a.0 * b.1 + a.1 * b.0)
    }
    fn inverse(&self, a: (f64, f64)) -> Option<(f64, f64)> {
        let high = Floats.inverse(a.0)?;
        Some(two_sum(high, -high * (a.0.mul_add(high, -1.0) + a.1 * high)))
    }
}

/// No numbers at all, for a dry run that only measures fill.
#[derive(Debug)]
pub(crate) struct Pattern;

impl Arithmetic for Pattern {
    type Value = ();

    fn zero(&self) {}
    fn one(&self) {}
    fn add(&self, (): (), (): ()) {}
    fn mul(&self, (): (), (): ()) {}
    fn inverse(&self, (): ()) -> Option<()> {
        Some(())
    }
}

/// A compensated sum, whose rounding does not grow with the number of terms.
#[inline]
pub(crate) fn sum_of(terms: impl Iterator<Item = f64>) -> f64 {
    let (high, low) = terms.fold((0.0, 0.0), |(high, low), term| {
        let (sum, lost) = two_sum(high, term);
        (sum, low + lost)
    });
    high + low
}

/// The rounded sum, and exactly what the rounding lost.
#[inline]
pub(crate) fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let taken = sum - a;
    (sum, (a - (sum - taken)) + (b - taken))
}
