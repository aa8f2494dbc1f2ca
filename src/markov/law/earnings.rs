//! A reward over a horizon, as the law of a hitting time.
//!
//! Give every state a faint move to a new goal, in proportion to what it pays. That goal is hit so
//! seldom that play is as before, to far more digits than `f64` has. Its CDF is then the total paid so
//! far, and its pmf or density what is being paid now, so every route of a law serves a reward too.

use super::bounds::{Bounds, Estimate};
use super::route::Law;
use crate::markov::error::MarkovError;
use crate::markov::evolve::{CERTAIN, Time};
use crate::markov::model::{Duration, Fate, Problem};
use crate::numeric::{PROMISED_FLOOR, Wide};

/// The greatest chance of a faint move in one step.
const FAINT: f64 = 1e-45;

/// The most steps over which the faint moves stay negligible.
const MOST_STEPS: f64 = 1e30;

/// What a game pays, of one sign.
#[derive(Debug)]
pub(crate) struct Earnings {
    law: Law,
    /// The reward that a scaled probability of 1 stands for.
    unit: Wide,
}

impl Earnings {
    /// `paid` is in the units of each state's weights, and is not 0 throughout.
    pub(crate) fn new(problem: &Problem, paid: &[Wide]) -> Result<Self, MarkovError> {
        let has_rates = |state: usize| problem.duration(state) == Duration::Exponential;
        let fastest = (0..problem.len())
            .filter(|&state| has_rates(state))
            .map(|state| problem.total(state))
            .fold(0.0, f64::max);
        let per_step = |state: usize| {
            paid[state] / if has_rates(state) { fastest } else { problem.total(state) }
        };
        let scale = (0..problem.len()).map(per_step).fold(Wide::ZERO, Wide::max) / FAINT;
        let exit = |state: usize| (paid[state] / scale).to_f64();
        if (0..problem.len()).any(|state| !paid[state].is_zero() && !exit(state).is_normal()) {
            return Err(MarkovError::Overflow);
        }
        // In a closed class only the faint moves end play, so how long it lasts says nothing.
        let goes_on = problem
            .fates()
            .reached(|fate| fate == Fate::Trapped)
            .any(|state| !paid[state].is_zero());
        let faint = problem.with_exit(exit)?;
        let law = if goes_on { Law::without_moments(faint) } else { Law::new(faint) }?;
        Ok(Self { law, unit: scale / CERTAIN })
    }

    /// What is paid in the step that begins at `time` or, with rates, per unit of time then.
    pub(crate) fn at(&self, time: f64) -> Result<Wide, MarkovError> {
        let (time, rate) = match self.time(time)? {
            Time::Step(step) => (Time::Step(step + 1), 1.0),
            real => (real, self.law.rate().unwrap_or(1.0)),
        };
        self.part(time, self.unit * rate, |bounds| bounds.just_won)
    }

    pub(crate) fn until(&self, time: f64) -> Result<Wide, MarkovError> {
        self.part(self.time(time)?, self.unit, |bounds| bounds.won)
    }

    fn time(&self, time: f64) -> Result<Time, MarkovError> {
        match self.law.rate() {
            Some(rate) if time * rate <= MOST_STEPS => Time::real(time, rate),
            None if time < u64::MAX as f64 => Ok(Time::Step(time as u64)),
            _ => Err(MarkovError::StepOverflow),
        }
    }

    fn part(
        &self,
        time: Time,
        unit: Wide,
        part: impl Fn(&Bounds) -> Estimate,
    ) -> Result<Wide, MarkovError> {
        let is_accurate =
            |part: Estimate| part.is_within(1.0) || unit * part.high() <= PROMISED_FLOOR.into();
        Ok(unit * part(&self.law.at(time, |bounds| is_accurate(part(bounds)))?).value.max(0.0))
    }
}
