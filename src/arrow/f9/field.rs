//! The field of nine elements.

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use crate::arrow::Direction;

/// An element a + bx of the field (ℤ/3)\[x\] / (x² + 1).
///
/// The eight that are not zero are the compass points: east is 1, north is x, and the rest are
/// their negatives and sums. So multiplying by x turns an arrow a quarter to the left.
///
/// ```
/// use boardmath::arrow::F9;
/// use boardmath::prelude::*;
///
/// let north_east = F9::from(Direction::NE);
/// assert_eq!(north_east, F9::ONE + F9::X);
/// assert_eq!((north_east + F9::ONE).coefficients(), [-1, 1]);
/// assert_eq!((north_east * F9::X).direction(), Some(Direction::NW));
/// assert_eq!((north_east + F9::from(Direction::SW)).direction(), None);
/// assert_eq!(north_east.inverse().unwrap().to_string(), "-1+x");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct F9([i8; 2]);

impl F9 {
    /// 0, which points nowhere.
    pub const ZERO: Self = Self::new(0, 0);
    /// 1, east.
    pub const ONE: Self = Self::new(1, 0);
    /// x, north: a square root of −1.
    pub const X: Self = Self::new(0, 1);

    /// a + bx, with `a` and `b` taken modulo 3.
    pub const fn new(a: i32, b: i32) -> Self {
        const RESIDUES: [i8; 3] = [0, 1, -1];
        Self([RESIDUES[a.rem_euclid(3) as usize], RESIDUES[b.rem_euclid(3) as usize]])
    }

    /// `[a, b]` for a + bx, each −1, 0 or 1.
    pub const fn coefficients(self) -> [i32; 2] {
        [self.0[0] as i32, self.0[1] as i32]
    }

    /// The nine elements, from zero on.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..9).map(|number| Self::new(number, number / 3))
    }

    /// The compass point, or `None` for zero.
    #[inline]
    pub fn direction(self) -> Option<Direction> {
        let [east, north] = self.0;
        (self != Self::ZERO).then(|| Direction::new([-north, east]).ok()).flatten()
    }

    /// The element whose product with this one is 1, or `None` for zero.
    pub fn inverse(self) -> Option<Self> {
        Self::all().find(|&other| self * other == Self::ONE)
    }
}

impl From<Direction> for F9 {
    fn from(direction: Direction) -> Self {
        let [south, east] = direction.steps();
        Self([east, -south])
    }
}

impl Add for F9 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.coefficients(), other.coefficients());
        Self::new(a + c, b + d)
    }
}

impl Neg for F9 {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.map(Neg::neg))
    }
}

impl Sub for F9 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for F9 {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.coefficients(), other.coefficients());
        Self::new(a * c - b * d, a * d + b * c)
    }
}

impl fmt::Display for F9 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [[&str; 3]; 3] =
            [["-1-x", "-1", "-1+x"], ["-x", "0", "x"], ["1-x", "1", "1+x"]];
        let [a, b] = self.0.map(|coefficient| (coefficient + 1) as usize);
        f.pad(NAMES[a][b])
    }
}

impl fmt::Debug for F9 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
