//! Floats with an exponent that cannot run out.

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use super::doubled::compensated_sum;

/// 2²⁵⁶.
const BASE: f64 = f64::from_bits((1023 + 256) << 52);

/// `mantissa * BASE^exponent`, with the precision of an `f64`.
///
/// The mantissa is 0 or within a factor `BASE` of 1, so that ordinary numbers keep exponent 0 and
/// cost little more than plain floats.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Wide {
    mantissa: f64,
    exponent: i64,
}

impl Wide {
    pub(crate) const ZERO: Self = Self { mantissa: 0.0, exponent: 0 };
    pub(crate) const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    #[inline]
    fn new(mantissa: f64, exponent: i64) -> Self {
        if (1.0 / BASE..BASE).contains(&mantissa.abs()) {
            Self { mantissa, exponent }
        } else if mantissa == 0.0 {
            Self::ZERO
        } else {
            Self::rescaled(mantissa, exponent)
        }
    }

    #[cold]
    fn rescaled(mantissa: f64, exponent: i64) -> Self {
        if !mantissa.is_finite() {
            Self { mantissa, exponent }
        } else if mantissa.abs() < 1.0 {
            Self::new(mantissa * BASE, exponent - 1)
        } else {
            Self::new(mantissa / BASE, exponent + 1)
        }
    }

    #[inline]
    pub(crate) fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    #[inline]
    pub(crate) fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    #[inline]
    pub(crate) fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    #[inline]
    pub(crate) fn abs(self) -> Self {
        Self { mantissa: self.mantissa.abs(), ..self }
    }

    pub(crate) fn powi(self, power: u32) -> Self {
        let bits = (0..u32::BITS - power.leading_zeros()).rev().map(|bit| power >> bit & 1 == 1);
        bits.fold(
            Self::ONE,
            |result, is_set| if is_set { result * result * self } else { result * result },
        )
    }

    pub(crate) fn ln(self) -> f64 {
        self.mantissa.ln() + self.exponent as f64 * BASE.ln()
    }

    /// A power of two near this number, which divides others exactly; 1 for ordinary numbers.
    pub(crate) fn magnitude(self) -> Self {
        Self { mantissa: 1.0, ..self }
    }

    /// The nearest `f64`, which may be 0 or infinite.
    #[inline]
    pub(crate) fn to_f64(self) -> f64 {
        let factor = if self.exponent < 0 { 1.0 / BASE } else { BASE };
        (0..self.exponent.abs().min(6)).fold(self.mantissa, |value, _| value * factor)
    }
}

impl From<f64> for Wide {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.exponent == other.exponent {
            return Self::new(self.mantissa + other.mantissa, self.exponent);
        }
        let (low, high) =
            if self.exponent < other.exponent { (self, other) } else { (other, self) };
        if high.is_zero() {
            return low;
        }
        let aligned = Self { exponent: low.exponent - high.exponent, ..low }.to_f64();
        Self::new(high.mantissa + aligned, high.exponent)
    }
}

impl AddAssign for Wide {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Wide {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { mantissa: -self.mantissa, ..self }
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<T: Into<Self>> Mul<T> for Wide {
    type Output = Self;

    #[inline]
    fn mul(self, other: T) -> Self {
        let other = other.into();
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl<T: Into<Self>> Div<T> for Wide {
    type Output = Self;

    #[inline]
    fn div(self, other: T) -> Self {
        let other = other.into();
        Self::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }
}

impl Sum for Wide {
    /// Compensated, as totals run over millions of states.
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        compensated_sum(terms)
    }
}

impl PartialEq for Wide {
    fn eq(&self, other: &Self) -> bool {
        (*self - *other).is_zero()
    }
}

impl PartialOrd for Wide {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (*self - *other).mantissa.partial_cmp(&0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn survives_where_floats_underflow() {
        let tiny = Wide::from(1e-300) * 1e-300 * 1e-300;
        assert_eq!(tiny.to_f64(), 0.0);
        assert_eq!(((tiny + tiny * 3.0 + Wide::ZERO) / tiny).to_f64(), 4.0);
        assert_eq!((Wide::ONE / tiny).to_f64(), f64::INFINITY);
        assert!(Wide::ZERO < tiny && tiny < Wide::from(5e-324));
    }

    #[test]
    fn agrees_with_floats_in_their_range() {
        let values = [0.0, 3e-150, -7e-78, 9e-77, 0.3, -5.0, 1e77, 2e77, -6e150];
        for a in values {
            for b in values {
                assert_eq!((Wide::from(a) + Wide::from(b)).to_f64(), a + b);
                assert_eq!((Wide::from(a) * b).to_f64(), a * b);
                assert_eq!(Wide::from(a) < Wide::from(b), a < b);
            }
        }
    }
}
