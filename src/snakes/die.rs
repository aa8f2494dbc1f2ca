//! What a player rolls.

use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::str::FromStr;

use super::SnakesError;
use super::error::check_limit;
use crate::numeric::Doubled;

/// The highest number that a die may show.
pub const MAX_FACE: usize = 100_000;

/// The most pairs of faces that adding dice may combine: enough for ten dice of 400 sides.
pub const MAX_FACE_PAIRS: usize = 10_000_000;

/// What a player rolls: a fair or weighted die, a spinner, or the sum of several dice.
///
/// The default is one fair six-sided die. Fair dice also parse from text: `d6`, `2d6`, `d4+d8`.
#[derive(Debug, Clone)]
pub struct Die {
    /// Ascending, and the last is above 0.
    faces: Vec<usize>,
    /// Positive, and as given: whole numbers stay whole for exact arithmetic.
    weights: Vec<f64>,
    /// Whether adding up faces or dice has rounded some weight.
    is_rounded: bool,
}

impl PartialEq for Die {
    fn eq(&self, other: &Self) -> bool {
        (&self.faces, &self.weights) == (&other.faces, &other.weights)
    }
}

impl Die {
    /// A die from `(face, weight)` pairs. A face's chance is its share of the total weight.
    /// Repeated faces add, and a face of 0 leaves the player in place.
    ///
    /// ```
    /// use boardmath::snakes::{Die, SnakesError};
    ///
    /// let loaded = Die::new([(1, 1.0), (2, 1.0), (6, 2.0)])?;
    /// assert_eq!(loaded.probability(6), 0.5);
    /// assert_eq!(Die::new([(0, 1.0)]), Err(SnakesError::DieCannotMove));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a weight is negative, infinite or NaN, a face is past [`MAX_FACE`], or no face above 0
    /// has a positive weight.
    pub fn new(faces: impl IntoIterator<Item = (usize, f64)>) -> Result<Self, SnakesError> {
        let (mut merged, mut is_rounded) = (BTreeMap::new(), false);
        for (index, (face, weight)) in faces.into_iter().enumerate() {
            check_limit("faces above 0", index, MAX_FACE)?;
            check_limit("pips on a face", face, MAX_FACE)?;
            if !(0.0..f64::INFINITY).contains(&weight) {
                return Err(SnakesError::BadFaceWeight { face, weight });
            }
            if weight > 0.0 {
                is_rounded |= !add_exactly(merged.entry(face).or_insert(0.0), weight);
            }
        }
        let (faces, weights) = merged.into_iter().unzip();
        let die = Self { faces, weights, is_rounded };
        if die.highest() == 0 {
            return Err(SnakesError::DieCannotMove);
        }
        let total = die.total_weight();
        if !die.weights.iter().all(|weight| weight.is_normal() && (weight / total).is_normal()) {
            return Err(SnakesError::WeightsOutOfRange);
        }
        Ok(die)
    }

    /// A fair die with the faces `1..=sides`.
    ///
    /// # Errors
    /// If `sides` is 0 or past [`MAX_FACE`].
    pub fn fair(sides: usize) -> Result<Self, SnakesError> {
        check_limit("sides on a die", sides, MAX_FACE)?;
        Self::new((1..=sides).map(|face| (face, 1.0)))
    }

    /// Several dice rolled together and added.
    ///
    /// ```
    /// use boardmath::snakes::Die;
    ///
    /// let two_dice = Die::sum([Die::fair(6)?, Die::fair(6)?])?;
    /// assert_eq!(two_dice.probability(7), 1.0 / 6.0);
    /// assert_eq!(two_dice, "2d6".parse()?);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no dice, or their sum is past [`MAX_FACE`], [`MAX_FACE_PAIRS`] or the range of
    /// `f64`.
    pub fn sum(dice: impl IntoIterator<Item = Self>) -> Result<Self, SnakesError> {
        let mut sum = Self { faces: vec![0], weights: vec![1.0], is_rounded: false };
        let mut pairs = 0_usize;
        for die in dice {
            pairs = pairs.saturating_add(sum.faces.len().saturating_mul(die.faces.len()));
            check_limit("pairs of faces to add", pairs, MAX_FACE_PAIRS)?;
            sum = sum.plus(&die)?;
        }
        if sum.highest() == 0 { Err(SnakesError::DieCannotMove) } else { Ok(sum) }
    }

    fn plus(&self, other: &Self) -> Result<Self, SnakesError> {
        let (mut sums, mut is_rounded) = (BTreeMap::new(), self.is_rounded || other.is_rounded);
        for (face, weight) in self.faces() {
            for (other_face, other_weight) in other.faces() {
                let product = Doubled::product(weight, other_weight);
                is_rounded |= weight != 1.0
                    && other_weight != 1.0
                    && !is_exact([weight, other_weight], product);
                is_rounded |=
                    !add_exactly(sums.entry(face + other_face).or_insert(0.0), product.high);
            }
        }
        if !sums.values().all(|weight: &f64| weight.is_normal()) {
            return Err(SnakesError::WeightsOutOfRange);
        }
        Ok(Self { is_rounded, ..Self::new(sums)? })
    }

    /// The faces that can come up, in ascending order, each with its weight.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone {
        self.faces.iter().copied().zip(self.weights.iter().copied())
    }

    /// The chance of rolling `face`.
    pub fn probability(&self, face: usize) -> f64 {
        self.faces.binary_search(&face).map_or(0.0, |at| self.weights[at] / self.total_weight())
    }

    pub(super) fn is_rounded(&self) -> bool {
        self.is_rounded
    }

    pub(super) fn shows(&self, face: usize) -> bool {
        self.faces.binary_search(&face).is_ok()
    }

    pub(super) fn total_weight(&self) -> f64 {
        self.weights.iter().sum()
    }

    #[inline]
    pub(super) fn weights(&self) -> &[f64] {
        &self.weights
    }

    pub(super) fn highest(&self) -> usize {
        self.faces.last().copied().unwrap_or(0)
    }

    /// How many fair dice add up to this one, and their sides.
    pub(super) fn as_fair_dice(&self) -> Option<(usize, usize)> {
        let count = self.start_of_run()?;
        let sides = self.highest() / count;
        let dice = Self::sum(repeat_n(Self::fair(sides).ok()?, count)).ok()?;
        (dice == *self && (sides > 1 || count == 1)).then_some((count, sides))
    }

    /// The lowest face, if it is above 0 and the others follow it without a gap.
    pub(super) fn start_of_run(&self) -> Option<usize> {
        let lowest = self.faces[0];
        (lowest > 0 && lowest + self.faces.len() == self.highest() + 1).then_some(lowest)
    }
}

/// Adds `weight` to `sum`, and says whether that is exact.
fn add_exactly(sum: &mut f64, weight: f64) -> bool {
    let (before, after) = (*sum, Doubled::sum(*sum, weight));
    *sum = after.high;
    before == 0.0 || is_exact([before, weight], after)
}

/// Whether nothing was lost, and no number stands for a decimal or a fraction that it only rounds:
/// each is a whole number that `f64` holds, or has few binary digits, as 0.25 has.
fn is_exact([a, b]: [f64; 2], result: Doubled) -> bool {
    let is_binary =
        |x: f64| x.fract() == 0.0 && x <= 2f64.powi(53) || x.to_bits().trailing_zeros() >= 32;
    result.low == 0.0 && [a, b, result.high].into_iter().all(is_binary)
}

impl FromStr for Die {
    type Err = SnakesError;

    fn from_str(text: &str) -> Result<Self, SnakesError> {
        if let Ok(sides) = text.trim().parse() {
            return Self::fair(sides);
        }
        let groups: Option<Vec<_>> = text.split('+').map(count_and_sides).collect();
        let groups = groups.ok_or_else(|| SnakesError::BadDiceNotation { found: text.into() })?;
        let highest = groups.iter().map(|&(count, sides)| count.saturating_mul(sides));
        check_limit("pips on a face", highest.fold(0, usize::saturating_add), MAX_FACE)?;
        let each = groups.into_iter().flat_map(|(count, sides)| repeat_n(sides, count));
        Self::sum(each.map(Self::fair).collect::<Result<Vec<_>, _>>()?)
    }
}

/// Reads "2d6" or "d6".
fn count_and_sides(text: &str) -> Option<(usize, usize)> {
    let (count, sides) = text.trim().split_once(['d', 'D'])?;
    Some((if count.is_empty() { 1 } else { count.parse().ok()? }, sides.parse().ok()?))
}

impl Default for Die {
    fn default() -> Self {
        Self { faces: (1..=6).collect(), weights: vec![1.0; 6], is_rounded: false }
    }
}
