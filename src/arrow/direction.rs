//! Where an arrow points.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use super::ArrowError;
use sealed::Sealed;

pub(super) mod sealed {
    pub trait Sealed {}
}

/// Where an arrow points in `D` dimensions: a step of −1, 0 or 1 along each axis, not all 0.
///
/// In two dimensions the axes are the row and the column, and the eight directions are the
/// compass points. They print as arrows, or as names with `{:#}`. A cube's first axis is the
/// layer: `U` (up, to layer 0) or `D` goes before the compass point, as in `DSE`. In any
/// other dimension a direction is one sign for each axis, as in `+0-+`.
///
/// ```
/// use boardmath::prelude::*;
///
/// assert_eq!(Direction::NE.steps(), [-1, 1]);
/// assert_eq!("ne".parse(), Ok(Direction::NE));
/// assert_eq!(format!("{0} {0:#}", Direction::NE.opposite()), "↙ SW");
/// assert_eq!(Direction::new([1, 1, 1])?.to_string(), "DSE");
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Direction<const D: usize = 2>([i8; D]);

impl Direction {
    /// North, ↑, towards row 0.
    pub const N: Self = Self([-1, 0]);
    /// North-east, ↗.
    pub const NE: Self = Self([-1, 1]);
    /// East, →.
    pub const E: Self = Self([0, 1]);
    /// South-east, ↘.
    pub const SE: Self = Self([1, 1]);
    /// South, ↓.
    pub const S: Self = Self([1, 0]);
    /// South-west, ↙.
    pub const SW: Self = Self([1, -1]);
    /// West, ←, towards column 0.
    pub const W: Self = Self([0, -1]);
    /// North-west, ↖.
    pub const NW: Self = Self([-1, -1]);

    /// The eight compass points, clockwise from north.
    pub const COMPASS: [Self; 8] =
        [Self::N, Self::NE, Self::E, Self::SE, Self::S, Self::SW, Self::W, Self::NW];
}

impl<const D: usize> Direction<D> {
    /// The direction with these steps along the axes.
    ///
    /// # Errors
    /// If a step is not −1, 0 or 1, or all are 0.
    pub fn new(steps: [i8; D]) -> Result<Self, ArrowError> {
        if steps.iter().all(|step| (-1..=1).contains(step)) && steps != [0; D] {
            Ok(Self(steps))
        } else {
            Err(ArrowError::BadSteps { steps: steps.to_vec() })
        }
    }

    /// The step along each axis.
    pub const fn steps(self) -> [i8; D] {
        self.0
    }

    /// The directions of lowest index: all of them, up to three dimensions.
    const FIRST: [Self; 32] = {
        let mut table = [Self([0; D]); 32];
        let mut index = 0;
        while index < table.len() {
            table[index] = Self::decode(index % Self::COUNT);
            index += 1;
        }
        table
    };

    /// Reads the steps as base-3 digits, passing over the zero vector in the middle.
    const fn decode(index: usize) -> Self {
        let mut digits = index + (index >= Self::COUNT / 2) as usize;
        let mut steps = [0; D];
        let mut axis = D;
        while axis > 0 {
            axis -= 1;
            steps[axis] = (digits % 3) as i8 - 1;
            digits /= 3;
        }
        Self(steps)
    }
}

/// What a [`Direction`] offers in every dimension, for code that is generic over boards.
pub trait Heading:
    Sealed + Copy + Ord + Hash + Debug + Display + FromStr<Err = ArrowError> + Send + Sync + 'static
{
    /// How many directions there are: 3^D − 1.
    const COUNT: usize;

    /// The direction at `index`, taken modulo [`COUNT`](Self::COUNT), of [`all`](Self::all).
    fn from_index(index: usize) -> Self;

    /// The place of this direction in [`all`](Self::all).
    fn index(self) -> usize;

    /// The step along `axis`: −1, 0 or 1, and 0 along an axis that does not exist.
    fn step(self, axis: usize) -> isize;

    /// The direction that points the other way.
    fn opposite(self) -> Self;

    /// Every direction, in order of its steps: NW, N, NE, W, E, SW, S, SE in two dimensions.
    fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..Self::COUNT).map(Self::from_index)
    }
}

impl<const D: usize> Sealed for Direction<D> {}

impl<const D: usize> Heading for Direction<D> {
    const COUNT: usize = 3usize.pow(D as u32) - 1;

    #[inline]
    fn from_index(index: usize) -> Self {
        let index = index % Self::COUNT;
        if Self::COUNT <= Self::FIRST.len() { Self::FIRST[index] } else { Self::decode(index) }
    }

    #[inline]
    fn index(self) -> usize {
        let digits = self.0.iter().fold(0, |digits, &step| 3 * digits + (step + 1) as usize);
        digits - usize::from(digits > Self::COUNT / 2)
    }

    #[inline]
    fn step(self, axis: usize) -> isize {
        self.0.get(axis).map_or(0, |&step| step.into())
    }

    #[inline]
    fn opposite(self) -> Self {
        Self(self.0.map(|step| -step))
    }
}
