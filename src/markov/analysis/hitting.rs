//! Mean times and chances of hitting a goal.

use ndarray::Array1;

use super::{Analysis, DIRECT, FLOORED, STRICT, cached, finite};
use crate::markov::solve::{Need, Side, Solution, Wide, sum_of};
use crate::markov::structure::Fate;
use crate::markov::{Chain, MarkovError};

impl Analysis<'_> {
    /// The mean time until a goal is hit: infinite exactly when the goals can be missed.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn hitting_time(&self) -> Result<f64, MarkovError> {
        if self.can_miss() {
            return Ok(f64::INFINITY);
        }
        let times = &self.times()?.values;
        finite(self.at_start(|state| times[state]))
    }

    /// The mean time until a goal is hit, from every state.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn hitting_times(&self) -> Result<Array1<f64>, MarkovError> {
        self.by_state(|state| match self.structure.fate(state) {
            Fate::Goal => Ok(0.0),
            Fate::Surely => finite(self.times()?.values[state]),
            _ => Ok(f64::INFINITY),
        })
    }

    /// The chance that a goal is ever hit.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn hitting_probability(&self) -> Result<f64, MarkovError> {
        if !self.can_miss() {
            return Ok(1.0);
        }
        let chances = self.starts.iter().map(|&(state, p)| Ok(p.to_f64() * self.chance(state)?));
        Ok(sum_of(chances.collect::<Result<Vec<_>, _>>()?.into_iter()).min(1.0))
    }

    /// The chance that a goal is ever hit, from every state.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn hitting_probabilities(&self) -> Result<Array1<f64>, MarkovError> {
        self.by_state(|state| self.chance(state))
    }

    /// The mean time until a goal is hit, among the plays that hit one.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Each step wins, loses or goes on, with equal chances.
    /// let chain = TransitionMatrix::from_weights(3, [(0, 0, 1.0), (0, 1, 1.0), (0, 2, 1.0)])?;
    /// let game = chain.walk(0, [1])?;
    /// let analysis = Analysis::new(&game)?;
    /// assert_eq!(analysis.hitting_probability()?, 0.5);
    /// assert_eq!(analysis.hitting_time()?, f64::INFINITY);
    /// assert_eq!(analysis.mean_given_hit()?, 1.5);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`MarkovError::NeverHit`] if no play does.
    pub fn mean_given_hit(&self) -> Result<f64, MarkovError> {
        if !self.can_miss() {
            return self.hitting_time();
        }
        if !self.starts.iter().any(|&(state, _)| self.structure.fate(state).can_hit()) {
            return Err(MarkovError::NeverHit);
        }
        let mut chances = self.chances()?;
        let stricter;
        if chances.is_floored || chances.report.error_bound > STRICT.allowance + STRICT.tolerance {
            stricter = self.solve_chances(STRICT)?;
            chances = &stricter;
        }
        let chance = |state| match self.structure.fate(state) {
            Fate::Goal => Wide::ONE,
            _ => chances.values[state],
        };
        // Time counts only as far as play goes on to win.
        let won =
            self.solve(self.live(), Side::Ahead, STRICT, |s| self.time_weight(s) * chance(s))?;
        self.note(&won.report, won.report.error_bound + 2.0 * chances.report.error_bound)?;
        finite(self.at_start(|state| won.values[state]) / self.at_start(chance))
    }

    /// The time until play is won or can no longer be.
    pub(super) fn times(&self) -> Result<&Solution, MarkovError> {
        cached(&self.times, || {
            self.solve(self.live(), Side::Ahead, DIRECT, |s| self.time_weight(s))
        })
    }

    fn chance(&self, state: usize) -> Result<f64, MarkovError> {
        Ok(match self.structure.fate(state) {
            Fate::Goal | Fate::Surely => 1.0,
            Fate::Maybe => self.chances()?.values[state].to_f64().min(1.0),
            Fate::Doomed | Fate::Trapped => 0.0,
        })
    }

    fn chances(&self) -> Result<&Solution, MarkovError> {
        cached(&self.chances, || self.solve_chances(FLOORED))
    }

    fn solve_chances(&self, need: Need) -> Result<Solution, MarkovError> {
        self.solve(self.live(), Side::Ahead, need, |state| {
            let moves = self.matrix.transitions(state).into_iter();
            let winning = moves.filter(|&(to, _)| self.structure.fate(to) == Fate::Goal);
            Wide::from(sum_of(winning.map(|(_, weight)| weight)))
        })
    }
}
