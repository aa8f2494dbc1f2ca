//! The numbers that elimination runs on.

use std::marker::PhantomData;
use std::ops::{Add, Mul};

use super::doubled::Doubled;
use super::wide::Wide;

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

/// A floating-point type.
pub(crate) trait Number: Copy + From<f64> + Add<Output = Self> + Mul<Output = Self> {
    /// The reciprocal, if it has all its digits.
    fn inverse(self) -> Option<Self>;
}

impl Number for f64 {
    #[inline]
    fn inverse(self) -> Option<Self> {
        (f64::MIN_POSITIVE..1.0 / f64::MIN_POSITIVE).contains(&self).then(|| 1.0 / self)
    }
}

impl Number for Wide {
    fn inverse(self) -> Option<Self> {
        (!self.is_zero()).then(|| Self::ONE / self)
    }
}

impl Number for Doubled {
    fn inverse(self) -> Option<Self> {
        self.high.inverse().map(|_| self.recip())
    }
}

/// The arithmetic of a floating-point type.
#[derive(Debug, Default)]
pub(crate) struct Floating<T = f64>(PhantomData<T>);

impl<T: Number> Arithmetic for Floating<T> {
    type Value = T;

    #[inline]
    fn zero(&self) -> T {
        0.0.into()
    }
    #[inline]
    fn one(&self) -> T {
        1.0.into()
    }
    #[inline]
    fn add(&self, a: T, b: T) -> T {
        a + b
    }
    #[inline]
    fn mul(&self, a: T, b: T) -> T {
        a * b
    }
    #[inline]
    fn inverse(&self, a: T) -> Option<T> {
        a.inverse()
    }
}

/// No numbers at all, for a dry run that only measures fill.
#[derive(Debug, Default)]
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
