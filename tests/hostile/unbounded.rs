//! A plain dense inverse, in positive numbers whose exponent cannot run out.

use std::iter::Sum;
use std::ops::{Add, Div, Mul};

/// `mantissa * 2^exponent`, with the mantissa 0 or in `1..2`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Big {
    mantissa: f64,
    exponent: i64,
}

impl Big {
    pub const ZERO: Self = Self { mantissa: 0.0, exponent: i64::MIN / 4 };

    pub fn of(value: f64) -> Self {
        if value < 1.0 { Self::new(value * power(100), -100) } else { Self::new(value, 0) }
    }

    fn new(mantissa: f64, exponent: i64) -> Self {
        if mantissa == 0.0 {
            return Self::ZERO;
        }
        let shift = (mantissa.to_bits() >> 52) as i64 - 1023;
        Self { mantissa: mantissa / power(shift), exponent: exponent + shift }
    }

    pub fn to_f64(self) -> f64 {
        let exponent = self.exponent.clamp(-2000, 2000);
        self.mantissa * power(exponent / 2) * power(exponent - exponent / 2)
    }
}

fn power(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

impl Add for Big {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (low, high) =
            if self.exponent < other.exponent { (self, other) } else { (other, self) };
        let aligned = low.mantissa * power((low.exponent - high.exponent).max(-100));
        Self::new(high.mantissa + aligned, high.exponent)
    }
}

impl Mul for Big {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Div for Big {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }
}

impl Sum for Big {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

/// The inverse of `diag(row sums) - weights` over the states that have rows, by Gauss-Jordan
/// elimination without subtraction. Columns past the last row are ways out.
pub fn inverse(weights: &[Vec<Big>]) -> Vec<Vec<Big>> {
    let width = weights[0].len();
    let mut rows = weights.to_vec();
    for (state, row) in rows.iter_mut().enumerate() {
        row.extend((0..weights.len()).map(|other| Big::of(f64::from(other == state))));
    }
    for state in 0..rows.len() {
        let pivot: Big = rows[state][state + 1..width].iter().copied().sum();
        let shares: Vec<Big> = rows[state].iter().map(|&entry| entry / pivot).collect();
        for row in rows.iter_mut().filter(|row| row[state] != Big::ZERO) {
            let weight = row[state];
            for column in state + 1..=width + state {
                row[column] = row[column] + weight * shares[column];
            }
        }
        rows[state] = shares;
    }
    rows.into_iter().map(|row| row[width..].to_vec()).collect()
}
