//! A reward that a game pays, and the questions to ask of it.

use std::sync::Arc;

use super::error::MarkovError;
use super::evolve::checked_time;
use super::law::Earnings;
use super::means::{Equations, Ledger, finite};
use super::model::{Label, Labels, Unlabelled};
use crate::numeric::Wide;
use crate::threads::Shared;

/// A reward or cost that play earns along the way, from
/// [`Analysis::state_reward`](super::Analysis::state_reward) or
/// [`Analysis::move_reward`](super::Analysis::move_reward).
///
/// Nothing is paid once play has ended. Rewards may be negative: the relative 1e-9 is then of the
/// same answer for their absolute values.
///
/// ```
/// use boardmath::prelude::*;
///
/// let road = LabelledChain::from_triplets([("home", "bridge", 1.0), ("bridge", "town", 1.0)])?;
/// let analysis = Analysis::new(&road.walk_between("home", ["town"])?)?;
/// let tolls = analysis.state_reward(|&place| if place == "bridge" { 5.0 } else { 1.0 })?;
/// assert_eq!(tolls.total()?, 6.0);
/// assert_eq!(tolls.totals()?["bridge"], 5.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "cost")]
pub struct Reward<L = Unlabelled> {
    equations: Arc<Equations>,
    labels: Labels<L>,
    ledger: Ledger,
    /// The gains and the losses over time, each with its sign.
    earnings: Shared<Result<Vec<(f64, Earnings)>, MarkovError>>,
}

impl<L: Label> Reward<L> {
    pub(super) fn new(equations: Arc<Equations>, labels: Labels<L>, ledger: Ledger) -> Self {
        Self { equations, labels, ledger, earnings: Shared::new() }
    }

    /// The expected total until play ends. Where play can be trapped among states that pay, it is
    /// infinite.
    ///
    /// # Errors
    /// If play can both gain and lose without end, and as [any question](super::Analysis#errors).
    pub fn total(&self) -> Result<f64, MarkovError> {
        self.equations.total_reward(&self.ledger).map_err(|error| L::error(&self.labels, error))
    }

    /// The [`total`](Self::total) from every state.
    ///
    /// # Errors
    /// As [`total`](Self::total).
    pub fn totals(&self) -> Result<L::Vector, MarkovError> {
        let totals = self.equations.total_rewards(&self.ledger);
        Ok(L::vector(&self.labels, totals.map_err(|error| L::error(&self.labels, error))?))
    }

    /// The mean reward for each step, or unit of time, in the long run.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // A part fails once a year, and a repair takes a ninth of a year and costs 50.
    /// let part = LabelledChain::from_rates([("up", "down", 1.0), ("down", "up", 9.0)])?;
    /// let analysis = Analysis::new(&part.starting_in("up")?)?;
    /// let repairs = analysis.move_reward(|&from, _| if from == "down" { 50.0 } else { 0.0 })?;
    /// assert!((repairs.long_run()? - 45.0).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any question](super::Analysis#errors).
    #[doc(alias("steady state", "gain", "average", "throughput"))]
    pub fn long_run(&self) -> Result<f64, MarkovError> {
        self.equations.long_run_reward(&self.ledger)
    }

    /// The [`long_run`](Self::long_run) mean from every state.
    ///
    /// # Errors
    /// As [any question](super::Analysis#errors).
    pub fn long_runs(&self) -> Result<L::Vector, MarkovError> {
        Ok(L::vector(&self.labels, self.equations.long_run_rewards(&self.ledger)?))
    }

    /// The expected reward of the step that begins at `time` or, with rates, per unit of time then.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // The availability of a part that is repaired.
    /// let part = LabelledChain::from_rates([("up", "down", 1.0), ("down", "up", 3.0)])?;
    /// let up = Analysis::new(&part.starting_in("up")?)?.state_reward(|&state| f64::from(state == "up"))?;
    /// assert!((up.at(0.5)? - (0.75 + 0.25 * (-2.0_f64).exp())).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `time` is negative, infinite or NaN, or in a chain of steps is not whole.
    /// [`MarkovError::HorizonTooFar`] if no route bounds the answer well enough.
    #[doc(alias("instantaneous", "availability"))]
    pub fn at(&self, time: f64) -> Result<f64, MarkovError> {
        self.over_time(time, Earnings::at)
    }

    /// The expected total up to `time`: in a chain of steps, of the first `time` steps.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Years lived in the next three, if half survive each year.
    /// let life = LabelledChain::from_triplets([("alive", "alive", 0.5), ("alive", "dead", 0.5)])?;
    /// let years = Analysis::new(&life.walk_between("alive", ["dead"])?)?.state_reward(|_| 1.0)?;
    /// assert!((years.until(3.0)? - 1.75).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`at`](Self::at).
    #[doc(alias("cumulative", "horizon", "cohort"))]
    pub fn until(&self, time: f64) -> Result<f64, MarkovError> {
        self.over_time(time, Earnings::until)
    }

    /// The same reward, where what is paid at time `t` counts `factor` to the power `t`. For 3% a step,
    /// or a unit of time, give `1.0 / 1.03`.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let for_ever = TransitionMatrix::from_weights(1, [(0, 0, 1.0)])?;
    /// let rent = Analysis::new(&for_ever.starting_at(0)?)?.state_reward(|_| 100.0)?.discounted(0.75)?;
    /// assert!((rent.total()? - 400.0).abs() < 1e-7);
    /// assert!((rent.until(2.0)? - 175.0).abs() < 1e-7);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `factor` is not above 0 and at most 1.
    #[doc(alias = "present value")]
    pub fn discounted(&self, factor: f64) -> Result<Self, MarkovError> {
        let (problem, ledger) = self.ledger.discounted(&self.equations.problem, factor)?;
        Ok(Self::new(
            Arc::new(Equations::new(problem, self.equations.solver)),
            self.labels.clone(),
            ledger,
        ))
    }

    fn over_time(
        &self,
        time: f64,
        question: fn(&Earnings, f64) -> Result<Wide, MarkovError>,
    ) -> Result<f64, MarkovError> {
        let problem = &self.equations.problem;
        if checked_time(time)?.fract() != 0.0 && !problem.is_continuous()? {
            return Err(MarkovError::FractionalSteps { time });
        }
        let of_part = |(sign, paid)| Ok((sign, Earnings::new(problem, paid)?));
        let earnings = self.earnings.get_or_init(|| self.ledger.parts().map(of_part).collect());
        let parts = earnings.as_ref().map_err(Clone::clone)?.iter();
        finite(
            parts
                .map(|(sign, part)| Ok(question(part, time)? * *sign))
                .sum::<Result<Wide, MarkovError>>()?,
        )
    }
}
