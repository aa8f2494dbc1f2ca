//! Mean times and chances of hitting a goal.

use super::equations::{DIRECT, Equations, FLOORED, STRICT, Unknowns, cached_by_scope, finite};
use crate::linear::{Side, Solution, Tolerance};
use crate::markov::error::MarkovError;
use crate::markov::model::{Fate, Scope};
use crate::numeric::{PROMISED_ERROR, Wide, compensated_sum};

impl Equations {
    pub(crate) fn hitting_time(&self) -> Result<f64, MarkovError> {
        if self.problem.can_miss() {
            return Ok(f64::INFINITY);
        }
        let times = &self.times(Scope::Reached)?.values;
        finite(self.problem.at_start(|state| times[state]))
    }

    pub(crate) fn hitting_times(&self) -> Result<Vec<f64>, MarkovError> {
        let times = &self.times(Scope::All)?.values;
        self.by_state(|state| {
            if self.fate(state).can_miss() { Ok(f64::INFINITY) } else { finite(times[state]) }
        })
    }

    pub(crate) fn hitting_probability(&self) -> Result<f64, MarkovError> {
        if !self.problem.can_miss() {
            return Ok(1.0);
        }
        let chances = self.chances(Scope::Reached)?;
        Ok(self.problem.at_start(|state| self.chance(chances, state)).to_f64().min(1.0))
    }

    pub(crate) fn hitting_probabilities(&self) -> Result<Vec<f64>, MarkovError> {
        let chances = self.chances(Scope::All)?;
        self.by_state(|state| Ok(self.chance(chances, state).to_f64().min(1.0)))
    }

    pub(crate) fn mean_given_hit(&self) -> Result<f64, MarkovError> {
        if !self.problem.can_miss() {
            return self.hitting_time();
        }
        if !self.problem.starts.iter().any(|&(state, _)| self.fate(state).can_hit()) {
            return Err(MarkovError::NeverHit);
        }
        // Chances too small for `f64` seldom matter, and are dear to get right.
        let mean = self.mean_given_hit_with(Tolerance { floor: f64::INFINITY, ..STRICT })?;
        let mean = mean.map_or_else(|| self.mean_given_hit_with(STRICT), |mean| Ok(Some(mean)))?;
        finite(mean.ok_or(MarkovError::Overflow)?)
    }

    /// `None` if the absolute errors that `tolerance` allows turn out to matter.
    fn mean_given_hit_with(&self, tolerance: Tolerance) -> Result<Option<Wide>, MarkovError> {
        let (live, plain) = (Unknowns(Scope::Reached, Fate::is_live), (Side::Plain, tolerance));
        let known = self.chances.iter().find_map(|cell| cell.get()?.as_ref().ok());
        let chances = self.solve_chances(Scope::Reached, tolerance, known)?;
        let chance = |state| self.chance(&chances, state);
        // Time counts only as far as play goes on to win.
        let won = self.solve(live, plain, None, |state| self.time_weight(state) * chance(state))?;
        let at_start = |solution: &Solution| self.problem.at_start(|state| solution.values[state]);
        let (time, chance) = (at_start(&won), self.problem.at_start(chance));

        let mut time_slack = won.slack;
        if !chances.slack.is_zero() {
            let stay = self.solve_unnoted(live, plain, None, |state| self.time_weight(state))?;
            time_slack += chances.slack * (at_start(&stay) + stay.slack);
        }
        let harmless = 0.01 * PROMISED_ERROR;
        if time_slack > time * harmless || chances.slack > chance * harmless {
            return Ok(None);
        }
        self.note(&won.report, won.report.error_bound + 2.0 * chances.report.error_bound)?;
        Ok(Some(time / chance))
    }

    /// The times from the states that hit a goal surely.
    pub(super) fn times(&self, scope: Scope) -> Result<&Solution, MarkovError> {
        let sure = Unknowns(scope, |fate| fate == Fate::Surely);
        cached_by_scope(&self.times, scope, |guess| {
            self.solve(sure, (Side::Plain, DIRECT), guess, |state| self.time_weight(state))
        })
    }

    fn chances(&self, scope: Scope) -> Result<&Solution, MarkovError> {
        cached_by_scope(&self.chances, scope, |guess| self.solve_chances(scope, FLOORED, guess))
    }

    /// The chances from the states that may or may not hit a goal.
    fn solve_chances(
        &self,
        scope: Scope,
        tolerance: Tolerance,
        guess: Option<&Solution>,
    ) -> Result<Solution, MarkovError> {
        let fates = self.problem.fates();
        self.solve(
            Unknowns(scope, |fate| fate == Fate::Maybe),
            (Side::Plain, tolerance),
            guess,
            |state| {
                let winning =
                    self.problem.rows().moves(state).filter(|&(to, _)| !fates.of(to).can_miss());
                compensated_sum(winning.map(|(_, weight)| weight)).into()
            },
        )
    }

    fn chance(&self, chances: &Solution, state: usize) -> Wide {
        if self.fate(state).can_miss() { chances.values[state] } else { Wide::ONE }
    }
}
