//! The law of the hitting time in steps: its pmf, CDF, quantiles and mode.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::bounds::{Bounds, Estimate, LawPoint};
use super::mode::mode;
use super::question::{Level, checked_level};
use super::route::Law;
use super::steps::LawSteps;
use crate::markov::error::MarkovError;
use crate::markov::evolve::Time;
use crate::markov::model::{Game, Label, Labels, Problem};

/// The chance that a goal is hit within `steps` steps. For several questions, or every step in
/// turn, use a [`HittingLaw`].
///
/// ```
/// use boardmath::prelude::*;
///
/// // Toss a coin until it shows heads.
/// let coin = TransitionMatrix::from_triplets(2, [(0, 0, 0.5), (0, 1, 0.5)])?;
/// assert_eq!(hitting_cdf(&coin.walk(0, [1])?, 3)?, 0.875);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`HittingLaw::new`] and [`HittingLaw::at`].
pub fn hitting_cdf<L: Label>(game: &impl Game<L>, steps: u64) -> Result<f64, MarkovError> {
    HittingLaw::new(game)?.cdf(steps)
}

/// The law of the step `T` at which a game first hits a goal: a discrete phase-type distribution.
///
/// If the goals can be missed, `T` may be infinite: the pmf then sums to less than 1, and the
/// survival does not fall to 0. Every probability is within a relative 1e-9 of the truth, or an
/// absolute 1e-300 if it is smaller than that.
///
/// ```
/// use boardmath::prelude::*;
///
/// // Roll a die until it shows a six.
/// let die = TransitionMatrix::from_weights(2, [(0, 0, 5.0), (0, 1, 1.0)])?;
/// let law = HittingLaw::new(&die.walk(0, [1])?)?;
/// assert!((law.pmf(2)? - 5.0 / 36.0).abs() < 1e-12);
/// assert_eq!(law.quantile(0.5)?, Some(4));
/// assert_eq!(law.central_interval(0.9)?, Some(1..=17));
/// assert_eq!(law.mode()?, Some(1));
/// assert!(law.survival(3_000)? > 0.0); // about 3e-238
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Cost
/// A step takes time in proportion to the transitions. A far horizon costs some thousands of steps and
/// a few factorisations, whatever its length, or in a small game a few dense products. The law keeps
/// what it has worked out, for later questions. [Accuracy](crate::guide::accuracy#laws) says which
/// route a question takes.
#[derive(Debug, Clone)]
#[doc(alias("phase-type", "first passage", "distribution"))]
pub struct HittingLaw {
    pub(crate) law: Arc<Law>,
    shortest: Option<u64>,
}

impl HittingLaw {
    /// Reads the game, in time and memory proportional to its transitions.
    ///
    /// # Errors
    /// If the game is malformed, or is a chain of rates.
    pub fn new<L: Label>(game: &impl Game<L>) -> Result<Self, MarkovError> {
        Labels::ask(game.label_table(), Problem::of_game(game), |_, problem| Self::of(problem))
    }

    pub(crate) fn of(problem: Problem) -> Result<Self, MarkovError> {
        problem.require_steps()?;
        Ok(Self { shortest: problem.shortest(), law: Arc::new(Law::new(problem)?) })
    }

    /// The pmf, CDF and survival at one step, for the price of one of them.
    ///
    /// # Errors
    /// [`MarkovError::HorizonTooFar`] if no route bounds the answer well enough.
    pub fn at(&self, step: u64) -> Result<LawPoint, MarkovError> {
        Ok(self.law.at(Time::Step(step), |bounds| bounds.are_accurate(1))?.point(step))
    }

    /// `P(T = step)`.
    ///
    /// # Errors
    /// As [`at`](Self::at).
    pub fn pmf(&self, step: u64) -> Result<f64, MarkovError> {
        Ok(if self.is_too_soon(step) { 0.0 } else { self.part(step, |bounds| bounds.just_won)? })
    }

    /// `P(T ≤ step)`.
    ///
    /// # Errors
    /// As [`at`](Self::at).
    pub fn cdf(&self, step: u64) -> Result<f64, MarkovError> {
        Ok(if self.is_too_soon(step) { 0.0 } else { self.part(step, Bounds::cdf)? })
    }

    /// `P(T > step)`, with all its digits even where the CDF rounds to 1.
    ///
    /// # Errors
    /// As [`at`](Self::at).
    pub fn survival(&self, step: u64) -> Result<f64, MarkovError> {
        Ok(if self.is_too_soon(step) { 1.0 } else { self.part(step, Bounds::survival)? })
    }

    /// The law at steps 0, 1, 2 and so on without end, each for the price of one step.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let coin = TransitionMatrix::from_triplets(2, [(0, 0, 0.5), (0, 1, 0.5)])?;
    /// let law = HittingLaw::new(&coin.walk(0, [1])?)?;
    /// let mut pmf = Vec::new();
    /// for point in law.steps().take(4) {
    ///     pmf.push(point?.pmf);
    /// }
    /// assert_eq!(pmf, [0.0, 0.5, 0.25, 0.125]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// It ends with the first error that [`at`](Self::at) would give.
    pub fn steps(&self) -> LawSteps<'_> {
        LawSteps::new(&self.law, 1)
    }

    /// The first step whose CDF reaches `level`, less a relative 1e-12, or `None` if the chance of
    /// ever hitting a goal is below that. Where the CDF of a step is within a relative 1e-9 of the
    /// level, the answer may lie on either side of that step.
    ///
    /// # Errors
    /// If `level` is not between 0 and 1, if the step is past `u64::MAX`, and as [`at`](Self::at).
    pub fn quantile(&self, level: f64) -> Result<Option<u64>, MarkovError> {
        Ok(self.law.quantile(Level::new(level)?)?.map(Time::steps))
    }

    /// The steps between the quantiles at `(1 - coverage) / 2` and `(1 + coverage) / 2`, or `None`
    /// if the upper one is never reached.
    ///
    /// # Errors
    /// As [`quantile`](Self::quantile).
    pub fn central_interval(
        &self,
        coverage: f64,
    ) -> Result<Option<RangeInclusive<u64>>, MarkovError> {
        let outside = (1.0 - checked_level(coverage)?) / 2.0;
        let Some(last) = self.quantile(1.0 - outside)? else { return Ok(None) };
        let first = self.quantile(outside)?.max(self.shortest);
        Ok(first.map(|first| first..=last))
    }

    /// The likeliest step, or `None` if no goal can be hit. It is proved that no step, however
    /// late, is likelier by more than the accuracy of the pmf. A stiff chain's pmf can be that flat
    /// for many steps, and the answer is then one of those.
    ///
    /// # Errors
    /// [`MarkovError::ModeUnproved`] if a later peak is still possible when the work allowed is
    /// spent, or the whole pmf is below 1e-300.
    pub fn mode(&self) -> Result<Option<u64>, MarkovError> {
        self.shortest.map(|_| mode(&self.law.course)).transpose()
    }

    /// The fewest steps in which a goal can be hit, however unlikely that is, or `None` if it
    /// cannot.
    pub fn shortest(&self) -> Option<u64> {
        self.shortest
    }

    fn is_too_soon(&self, step: u64) -> bool {
        self.shortest.is_none_or(|shortest| step < shortest)
    }

    fn part(&self, step: u64, part: impl Fn(&Bounds) -> Estimate) -> Result<f64, MarkovError> {
        Ok(part(&self.law.at(Time::Step(step), |bounds| part(bounds).keeps(1.0))?).probability())
    }
}
