//! What a player rolls.

mod notation;
mod throws;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) use notation::FairDice;
pub use throws::Throw;

use super::SnakesError;
use super::error::check_limit;
use crate::numeric::Doubled;

/// The highest number that a die may show.
pub const MAX_FACE: usize = 100_000;

/// The most pairs of faces that adding dice may combine: enough for ten dice of 400 sides.
pub const MAX_FACE_PAIRS: usize = 10_000_000;

/// What a player rolls: a fair or weighted die, a spinner, or the sum of several dice.
///
/// The default is one fair six-sided die. Fair dice also parse from text: `d6`, `2d6`, `d4+d8`,
/// `d6+1`, `4d2-4`. Dice are equal if their totals have the same weights.
#[derive(Debug, Clone)]
pub struct Die {
    /// Ascending, and the last is above 0.
    faces: Vec<usize>,
    /// Positive, and as given: whole numbers stay whole for exact arithmetic.
    weights: Vec<f64>,
    /// Whether adding up faces or dice has rounded some weight.
    is_rounded: bool,
    /// The single dice whose faces are added up, unless this is one of those.
    dice: Option<Arc<[Die]>>,
    /// What is added to their sum.
    modifier: isize,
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
        let die = Self { faces, weights, is_rounded, dice: None, modifier: 0 };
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
        let mut sum = Self { faces: vec![0], weights: vec![1.0], ..Self::default() };
        let (mut singles, mut modifier, mut pairs) = (Vec::new(), 0, 0_usize);
        for die in dice {
            for single in die.dice() {
                pairs = pairs.saturating_add(sum.faces.len().saturating_mul(single.faces.len()));
                check_limit("pairs of faces to add", pairs, MAX_FACE_PAIRS)?;
                sum = sum.convolved(single)?;
                singles.push(single.clone());
            }
            modifier = die.modifier.saturating_add(modifier);
        }
        Self { dice: Some(singles.into()), ..sum }.plus(modifier)
    }

    /// The same dice, with a number added to every roll.
    ///
    /// ```
    /// use boardmath::snakes::{Die, SnakesError};
    ///
    /// // Four sticks, each of which counts 0 or 1.
    /// let sticks = Die::fair(2)?.plus(-1)?;
    /// assert_eq!(Die::sum(vec![sticks; 4])?, "4d2-4".parse()?);
    /// assert_eq!(Die::default().plus(-3), Err(SnakesError::NegativeRoll { roll: -2 }));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a roll would be negative or past [`MAX_FACE`], or none would be above 0.
    pub fn plus(&self, number: isize) -> Result<Self, SnakesError> {
        let lowest = number.saturating_add_unsigned(self.faces[0]);
        if lowest < 0 {
            return Err(SnakesError::NegativeRoll { roll: lowest });
        }
        let faces = self.faces().map(|(face, weight)| (face.saturating_add_signed(number), weight));
        let shifted = Self::new(faces)?;
        let dice = Some(self.dice.clone().unwrap_or_else(|| Arc::new([self.clone()])));
        Ok(Self { is_rounded: self.is_rounded, dice, modifier: self.modifier + number, ..shifted })
    }

    fn convolved(&self, other: &Self) -> Result<Self, SnakesError> {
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

    /// The single dice that are rolled.
    pub(super) fn dice(&self) -> &[Self] {
        self.dice.as_deref().unwrap_or(std::slice::from_ref(self))
    }

    /// What is added to the sum of their faces.
    pub(super) fn modifier(&self) -> isize {
        self.modifier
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

impl Default for Die {
    fn default() -> Self {
        let (faces, weights) = ((1..=6).collect(), vec![1.0; 6]);
        Self { faces, weights, is_rounded: false, dice: None, modifier: 0 }
    }
}
