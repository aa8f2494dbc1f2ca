//! Doubled precision, from sums and products that keep what their rounding loses.

use std::ops::{Add, Mul, Neg, Sub};

use super::rounding::{ROUNDOFF, UNDERFLOW};

/// The rounded sum, and exactly what the rounding lost.
#[inline(always)]
pub(crate) fn two_sum<T: Copy + Add<Output = T> + Sub<Output = T>>(a: T, b: T) -> (T, T) {
    let sum = a + b;
    let taken = sum - a;
    (sum, (a - (sum - taken)) + (b - taken))
}

/// A sum whose rounding does not grow with the number of terms.
#[inline]
pub(crate) fn compensated_sum<T>(terms: impl Iterator<Item = T>) -> T
where
    T: Copy + Default + Add<Output = T> + Sub<Output = T>,
{
    let (high, low) = terms.fold((T::default(), T::default()), |(high, low), term| {
        let (sum, lost) = two_sum(high, term);
        (sum, low + lost)
    });
    high + low
}

/// The unevaluated sum of two floats, which has about 32 digits.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) struct Doubled {
    /// The nearest `f64`.
    pub(crate) high: f64,
    pub(crate) low: f64,
}

impl Doubled {
    /// Exactly `a + b`.
    #[inline(always)]
    pub(crate) fn sum(a: f64, b: f64) -> Self {
        let (high, low) = two_sum(a, b);
        Self { high, low }
    }

    /// Exactly `a * b`, unless it underflows.
    #[inline(always)]
    pub(crate) fn product(a: f64, b: f64) -> Self {
        let high = a * b;
        Self { high, low: a.mul_add(b, -high) }
    }

    pub(crate) fn recip(self) -> Self {
        let high = 1.0 / self.high;
        Self::sum(high, -high * (self.high.mul_add(high, -1.0) + self.low * high))
    }
}

impl From<f64> for Doubled {
    #[inline(always)]
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Add for Doubled {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let sum = Self::sum(self.high, other.high);
        Self::sum(sum.high, sum.low + self.low + other.low)
    }
}

impl Neg for Doubled {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl Sub for Doubled {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Doubled {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let product = Self::product(self.high, other.high);
        Self::sum(product.high, product.low + self.high * other.low + self.low * other.high)
    }
}

/// A sum of products in doubled precision (Ogita, Rump and Oishi), with a running error bound.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PreciseSum {
    high: f64,
    low: f64,
    rounding: f64,
}

impl PreciseSum {
    pub(crate) fn new(first: f64) -> Self {
        Self { high: first, low: 0.0, rounding: 0.0 }
    }

    #[inline(always)]
    pub(crate) fn add_product(&mut self, a: f64, b: f64) {
        let product = Doubled::product(a, b);
        let sum = Doubled::sum(self.high, product.high);
        let correction = sum.low + product.low;
        self.high = sum.high;
        self.low += correction;
        self.rounding += ROUNDOFF * (correction.abs() + self.low.abs()) + 2.0 * UNDERFLOW;
    }

    /// The sum, and how far it may be from the true one.
    #[inline(always)]
    pub(crate) fn finish(self) -> (f64, f64) {
        let sum = self.high + self.low;
        (sum, 2.0 * self.rounding + ROUNDOFF * sum.abs())
    }
}
