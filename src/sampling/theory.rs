//! What is known about arrow boards without drawing any.
//!
//! Values are for the plane unless they name another kind of board. Each is proved in the paper
//! "Board games, random boards and long boards", or among the guide's [proofs](crate::guide::proofs).
//!
//! ```
//! use boardmath::sampling::theory;
//!
//! let plane = theory::flat_limit(2)?;
//! assert_eq!(plane.solvable.to_string(), "3/8");
//! assert_eq!(plane.mean_length.to_string(), "209/96");
//! assert!(*theory::solvable_bounds(501)?.start() > 0.3749);
//! assert_eq!(theory::length_two_count(3)?.to_u128(), Some(7_864_320));
//! # Ok::<(), boardmath::Error>(())
//! ```

use std::fmt;
use std::ops::RangeInclusive;

use super::{MAX_SURVEY_CELLS, SamplingError};
use crate::arrow::{MAX_DIMENSION, Plane, Shape};

/// A fraction in its lowest terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ratio {
    /// The number above the line.
    pub numerator: u64,
    /// The number below the line, which is positive.
    pub denominator: u64,
}

impl Ratio {
    fn new(numerator: u64, denominator: u64) -> Self {
        let (mut divisor, mut rest) = (numerator, denominator);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self { numerator: numerator / divisor, denominator: denominator / divisor }
    }

    /// The fraction as a float.
    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => f.pad(&self.numerator.to_string()),
            denominator => f.pad(&format!("{}/{denominator}", self.numerator)),
        }
    }
}

/// What uniformly random boards tend to as they grow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// The share of the boards that are solvable.
    pub solvable: Ratio,
    /// The shares of the solvable boards that have length 1, 2 and 3. They add up to 1.
    pub lengths: [Ratio; 3],
    /// The mean length of the solvable boards.
    pub mean_length: Ratio,
}

impl Limit {
    /// Of `directions` start arrows, `winning` point at the goal and `leading` others stay on the
    /// board. One of those leads to a win in two with chance `in_two`, and otherwise in three.
    fn new(directions: u64, winning: u64, leading: u64, in_two: Ratio) -> Self {
        let Ratio { numerator: hits, denominator: tries } = in_two;
        let counts = [winning * tries, leading * hits, leading * (tries - hits)];
        let total = (winning + leading) * tries;
        Self {
            solvable: Ratio::new(winning + leading, directions),
            lengths: counts.map(|count| Ratio::new(count, total)),
            mean_length: Ratio::new(counts[0] + 2 * counts[1] + 3 * counts[2], total),
        }
    }
}

/// The chance that at least one of `cells` arrows points at the goal, if `aiming` of the
/// `directions` do so.
fn any_aims(cells: u32, aiming: u64, directions: u64) -> Ratio {
    let ways = directions.pow(cells);
    Ratio::new(ways - (directions - aiming).pow(cells), ways)
}

/// The limits for flat boards: 3/8 solvable with a mean of 209/96 in the plane (Proposition 4 and
/// Theorem 7), and 7/26 with a mean of 6269/2366 for the cube.
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert_eq!(theory::flat_limit(3)?.solvable.to_string(), "7/26");
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If `dimension` is 0 or past [`MAX_DIMENSION`].
pub fn flat_limit(dimension: usize) -> Result<Limit, SamplingError> {
    if !(1..=MAX_DIMENSION).contains(&dimension) {
        return Err(SamplingError::BadDimension { dimension, limit: MAX_DIMENSION });
    }
    let directions = 3u64.pow(dimension as u32) - 1;
    Ok(Limit::new(directions, 1, 2u64.pow(dimension as u32) - 2, any_aims(2, 1, directions)))
}

/// The limits for the torus: almost every board is solvable, with a mean length of 139/64.
pub fn torus_limit() -> Limit {
    // The start's line meets the three other lines through the goal. A row or a column meets one of
    // them at the start itself, and so does the second diagonal: two cells are left in each case.
    Limit::new(8, 2, 6, any_aims(2, 2, 8))
}

/// An exact number of boards, `factor · 8^exponent`, which soon outgrows every integer type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BoardCount {
    /// The factor.
    pub factor: u64,
    /// The power of 8.
    pub exponent: u64,
}

impl BoardCount {
    /// The count, if it fits: up to size 5.
    pub fn to_u128(self) -> Option<u128> {
        8u128.checked_pow(self.exponent.try_into().ok()?)?.checked_mul(self.factor.into())
    }
}

impl fmt::Display for BoardCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}·8^{}", self.factor, self.exponent))
    }
}

/// How many boards have length 1: one in 8 (Lemma 5).
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert_eq!(theory::length_one_count(101)?.to_string(), "1·8^10200");
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If `size` is even or below 3, or past [`MAX_SURVEY_CELLS`].
pub fn length_one_count(size: usize) -> Result<BoardCount, SamplingError> {
    Ok(BoardCount { factor: 1, exponent: cell_count(size)? - 1 })
}

/// How many boards have length 2: 30 in 512 (Lemma 5).
///
/// # Errors
/// As [`length_one_count`].
pub fn length_two_count(size: usize) -> Result<BoardCount, SamplingError> {
    Ok(BoardCount { factor: 30, exponent: cell_count(size)? - 3 })
}

/// Bounds on the share of the boards that are solvable.
///
/// The lower one is the paper's Proposition 4. The upper one is 3/8 − (5/8)^(n−1)/4 at size n, and
/// has the [true rate](crate::guide::proofs#theorem-7-the-rate-towards-38) towards 3/8.
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert_eq!(*theory::solvable_bounds(3)?.end(), 71.0 / 256.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`length_one_count`].
pub fn solvable_bounds(size: usize) -> Result<RangeInclusive<f64>, SamplingError> {
    let least = 3.0 / 8.0 - 7.0 / 32.0 * no_easy_game(size)?;
    let kept_in_first_line = (5.0f64 / 8.0).powf((size - 1) as f64) / 4.0;
    Ok(least..=3.0 / 8.0 - kept_in_first_line)
}

/// Bounds on the share of the solvable boards that have this length (Lemmas 5 and 6).
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert!(theory::length_bounds(1001, 4)?.end() < &1e-7);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`length_one_count`].
pub fn length_bounds(size: usize, length: usize) -> Result<RangeInclusive<f64>, SamplingError> {
    let slack = 49.0 / 96.0 * no_easy_game(size)?;
    Ok(match length {
        0 => 0.0..=0.0,
        1 => 1.0 / 3.0..=1.0 / 3.0 + slack,
        2 => 5.0 / 32.0..=5.0 / 32.0 + slack,
        3 => 49.0 / 96.0 - slack..=49.0 / 96.0,
        _ => 0.0..=slack,
    })
}

/// Bounds on the mean length of the solvable boards. They follow from [`length_bounds`]: the share
/// that it leaves open has a length of at least 1, and below the number of cells.
///
/// ```
/// use boardmath::sampling::theory;
///
/// let mean = theory::mean_length_bounds(2001)?;
/// assert!(mean.contains(&(209.0 / 96.0)) && mean.end() - mean.start() < 1e-7);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`length_one_count`].
pub fn mean_length_bounds(size: usize) -> Result<RangeInclusive<f64>, SamplingError> {
    let slack = *length_bounds(size, 4)?.end();
    let longest = (cell_count(size)? - 1) as f64;
    Ok(209.0 / 96.0 - 2.0 * slack..=209.0 / 96.0 + (longest - 3.0) * slack)
}

/// The paper's bounds on the greatest length of a torus board: 2n − 1 and 4n (Proposition 18).
/// [`torus_longest`] has the length itself.
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert_eq!(theory::torus_longest_bounds(5)?, 9..=20);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`length_one_count`].
pub fn torus_longest_bounds(size: usize) -> Result<RangeInclusive<usize>, SamplingError> {
    cell_count(size)?;
    Ok(2 * size - 1..=4 * size)
}

/// The greatest length of a torus board: 6 at size 3, and
/// [4n − 7](crate::guide::proofs#theorem-4-the-torus) at every larger size n.
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert_eq!(theory::torus_longest(1_000_001)?, 3_999_997);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`length_one_count`].
pub fn torus_longest(size: usize) -> Result<usize, SamplingError> {
    cell_count(size)?;
    Ok(if size == 3 { 6 } else { 4 * size - 7 })
}

/// Bounds on ML(n), the greatest length at size n.
///
/// The lower one is the spiral's 2n − 1, or the bound on the
/// [staircases](crate::guide::proofs#theorem-3-staircases), which nears 0.77·n^1.5. The upper one,
/// n² − n + 1, only counts cells. Neither has the true order, which lies strictly between.
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert_eq!(theory::longest_bounds(3)?, 5..=7);
/// assert_eq!(*theory::longest_bounds(1001)?.start(), 16_984);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`length_one_count`].
pub fn longest_bounds(size: usize) -> Result<RangeInclusive<u64>, SamplingError> {
    let (cells, n) = (cell_count(size)?, size as u64);
    let strides = (2..).take_while(|s| 2 * s * s + 11 * s + 4 <= n);
    let staircases = strides.map(|s| (s - 1) * (2 * n - 2 * s * s - 22 * s - 9) + 2);
    Ok(staircases.fold(2 * n - 1, u64::max)..=cells - n + 1)
}

/// The common logarithm of ½·8^((n−2)²)·6^(4(n−2))·4⁴, which is half the number of distinct labelled
/// graphs at size n. The number of isomorphism classes is
/// [asymptotic to it](crate::guide::proofs#theorem-6-the-number-of-classes). At size 3 it is 31%
/// too high.
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert_eq!(10f64.powf(theory::asymptotic_classes_log10(3)?).round(), 1_327_104.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`length_one_count`].
pub fn asymptotic_classes_log10(size: usize) -> Result<f64, SamplingError> {
    cell_count(size)?;
    let inner = (size - 2) as f64;
    Ok(inner * inner * 8f64.log10() + 4.0 * inner * 6f64.log10() + 128f64.log10())
}

/// Bounds on the share of the boards on which
/// [every cell reaches every cell](crate::guide::proofs#theorem-8-every-cell-reaches-every-cell).
/// It tends to 0.
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert!(*theory::connected_bounds(11)?.end() < 1e-9);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`length_one_count`].
pub fn connected_bounds(size: usize) -> Result<RangeInclusive<f64>, SamplingError> {
    cell_count(size)?;
    let no_dead_end = (3.0f64 / 8.0).powi(4) * (5.0f64 / 8.0).powf(4.0 * (size - 2) as f64);
    // Past size 380 or so the bound underflows, and 0 would not be a bound.
    Ok(0.0..=no_dead_end.max(f64::MIN_POSITIVE))
}

/// As [`connected_bounds`], for the torus, where the share tends to 1. The lower bound is 0 up to
/// size 367, though surveys find nearly every board connected from size 21.
///
/// ```
/// use boardmath::sampling::theory;
///
/// assert!(*theory::torus_connected_bounds(501)?.start() > 0.999);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`length_one_count`].
pub fn torus_connected_bounds(size: usize) -> Result<RangeInclusive<f64>, SamplingError> {
    let pairs = (cell_count(size)? as f64).powi(2);
    Ok((1.0 - pairs * (15.0f64 / 16.0).powf((size - 2) as f64)).max(0.0)..=1.0)
}

fn cell_count(size: usize) -> Result<u64, SamplingError> {
    Shape::<Plane>::with_cell_limit(size, MAX_SURVEY_CELLS)?;
    Ok((size as u64).pow(2))
}

/// The chance that none of the paper's n − 2 easy games of three moves is possible.
fn no_easy_game(size: usize) -> Result<f64, SamplingError> {
    cell_count(size)?;
    Ok((63.0f64 / 64.0).powf((size - 2) as f64))
}
