//! The law of the hitting time in a chain of rates.

use std::sync::Arc;

use super::bounds::{Bounds, Estimate};
use super::question::Level;
use super::route::Law;
use crate::markov::error::MarkovError;
use crate::markov::evolve::{CERTAIN, Time};
use crate::markov::model::{Game, Label, Labels, Problem};

/// The law of the time `T` at which a chain of rates first hits a goal: a phase-type distribution.
///
/// Times are in the rates' own unit. If the goals can be missed, `T` may be infinite. Every answer is
/// within a relative 1e-9 of the truth, or an absolute 1e-300 if it is smaller than that.
///
/// ```
/// use boardmath::{markov::ContinuousLaw, prelude::*};
///
/// // A part wears at rate 1, and then fails at rate 1.
/// let part = TransitionMatrix::from_rates(3, [(0, 1, 1.0), (1, 2, 1.0)])?;
/// let life = ContinuousLaw::new(&part.walk(0, [2])?)?;
/// assert!((life.survival(2.0)? - 3.0 * (-2.0_f64).exp()).abs() < 1e-9);
/// assert!((life.density(1.0)? - (-1.0_f64).exp()).abs() < 1e-9);
/// assert_eq!(life.quantile(0.5)?.map(|median| format!("{median:.3}")).as_deref(), Some("1.678"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Cost
/// As for a [`HittingLaw`](crate::markov::HittingLaw) whose steps are those of the fastest state. So
/// a far horizon costs a few factorisations, however stiff the rates.
///
/// # Errors
/// Any question can end in [`MarkovError::BadTime`], if a time is negative, infinite or NaN, and in
/// [`MarkovError::HorizonTooFar`], if no route bounds the answer well enough.
#[derive(Debug, Clone)]
#[doc(alias("phase-type", "first passage", "reliability", "CTMC"))]
pub struct ContinuousLaw {
    pub(crate) law: Arc<Law>,
    rate: f64,
}

impl ContinuousLaw {
    /// Reads the game, in time and memory proportional to its transitions.
    ///
    /// # Errors
    /// If the game is malformed, or is a chain of steps.
    pub fn new<L: Label>(game: &impl Game<L>) -> Result<Self, MarkovError> {
        Labels::ask(game.label_table(), Problem::of_game(game), |_, problem| {
            problem.require_rates()?;
            let law = Law::new(problem)?;
            Ok(Self { rate: law.rate().unwrap_or(1.0), law: Arc::new(law) })
        })
    }

    /// The density of `T` at `time`.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    #[doc(alias = "pdf")]
    pub fn density(&self, time: f64) -> Result<f64, MarkovError> {
        Ok((self.part(time, |bounds| bounds.just_won * self.rate)?.value / CERTAIN).max(0.0))
    }

    /// `P(T ≤ time)`.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn cdf(&self, time: f64) -> Result<f64, MarkovError> {
        Ok(self.part(time, Bounds::cdf)?.probability())
    }

    /// `P(T > time)`, with all its digits even where the CDF rounds to 1.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn survival(&self, time: f64) -> Result<f64, MarkovError> {
        Ok(self.part(time, Bounds::survival)?.probability())
    }

    /// The first time at which the CDF reaches `level`, less a relative 1e-12, or `None` if the chance
    /// of ever hitting a goal is below that. The smaller of the CDF and the survival there is right to
    /// a relative 1e-9.
    ///
    /// # Errors
    /// If `level` is not between 0 and 1, and as [any question](Self#errors).
    pub fn quantile(&self, level: f64) -> Result<Option<f64>, MarkovError> {
        Ok(self.law.quantile(Level::new(level)?)?.map(|time| time.to_f64() / self.rate))
    }

    fn part(&self, time: f64, part: impl Fn(&Bounds) -> Estimate) -> Result<Estimate, MarkovError> {
        Ok(part(&self.law.at(Time::real(time, self.rate)?, |bounds| part(bounds).keeps(1.0))?))
    }
}
