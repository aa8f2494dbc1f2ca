//! Questions about the plays that hit a goal, in a game that may miss it.
//!
//! Each weighs what happens in a state by the chance of hitting from there. The chain itself is never
//! reweighted, since rounded weights would void the error bounds.

use std::sync::Arc;

use super::race::RaceMoments;
use super::route::Law;
use crate::linear::{Report, Side, Solution, Solver, Tolerance};
use crate::markov::error::MarkovError;
use crate::markov::means::{Equations, STRICT, Unknowns, finite};
use crate::markov::model::{Fate, Problem, Scope};
use crate::numeric::{PROMISED_ERROR, ROUNDOFF, Wide, compensated_sum};

/// The chance of a move that is too faint to change play within 2⁶⁴ steps.
pub(super) const FAINT: f64 = 1e-31;

/// Leaves room for the errors of several solves, and for some cancellation.
const TIGHT: Tolerance = Tolerance { target: 1e-13, ..STRICT };

const LIVE: Unknowns = Unknowns(Scope::Reached, Fate::is_live);

#[derive(Debug)]
pub(crate) struct GivenHit {
    equations: Equations,
    /// For the states that may or may not hit a goal.
    chances: Solution,
}

impl GivenHit {
    pub(crate) fn new(problem: impl Into<Arc<Problem>>) -> Result<Self, MarkovError> {
        let equations = Equations::new(problem, Solver::Auto);
        let (rows, fates) = (equations.problem.rows(), equations.problem.fates());
        let into_sure = |state| {
            let moves = rows.moves(state).filter(|&(to, _)| !fates.of(to).can_miss());
            compensated_sum(moves.map(|(_, weight)| weight)).into()
        };
        let undecided = Unknowns(Scope::Reached, |fate| fate == Fate::Maybe);
        let chances = equations.solve(undecided, (Side::Plain, TIGHT), None, into_sure)?;
        Ok(Self { equations, chances })
    }

    fn problem(&self) -> &Problem {
        &self.equations.problem
    }

    fn chance_from(&self, state: usize) -> Wide {
        if self.problem().fates().of(state).can_miss() {
            self.chances.values[state]
        } else {
            Wide::ONE
        }
    }

    /// The chance of hitting a goal.
    pub(crate) fn chance(&self) -> Wide {
        self.problem().at_start(|state| self.chance_from(state))
    }

    /// The mean and the variance of the steps, unless the variance is lost in their difference.
    pub(super) fn moments(&self) -> Result<RaceMoments, MarkovError> {
        let (problem, chance) = (self.problem(), self.chance());
        if chance.is_zero() {
            return Err(MarkovError::NeverHit);
        }
        let total = |value: &dyn Fn(usize) -> Wide| {
            let rhs = |state| value(state) * problem.matrix.time_weight(state);
            self.equations.solve(LIVE, (Side::Plain, TIGHT), None, rhs)
        };
        let first = total(&|state| self.chance_from(state))?;
        let second =
            total(&|state| (first.values[state] * 2.0 - self.chance_from(state)).max(Wide::ZERO))?;
        let [mean, square] =
            [&first, &second].map(|moment| problem.at_start(|state| moment.values[state]) / chance);
        let [of_chance, of_first, of_second] =
            [&self.chances, &first, &second].map(|solution| solution.report.error_bound + ROUNDOFF);
        // The right-hand side `2m - h` has up to twice the error of `m`, as has the squared mean.
        let error = square * (of_second + 4.0 * of_first + 8.0 * of_chance);
        let variance = square - mean * mean;
        if error > variance * PROMISED_ERROR {
            return Err(self.equations.lost_to_rounding(&second.report));
        }
        Ok(RaceMoments { mean: finite(mean)?, variance: finite(variance)? })
    }

    /// How often such a play makes a move `(from, to)`, for each unit of its weight.
    pub(crate) fn moves(&self) -> Result<impl Fn(usize, usize) -> Wide, MarkovError> {
        let (starts, chance) = (&self.problem().starts, self.chance());
        if chance.is_zero() {
            return Err(MarkovError::NeverHit);
        }
        let inflows = self.equations.solve_inflows(Scope::Reached, starts, STRICT)?;
        let Report { error_bound, .. } = inflows.report;
        self.equations
            .note(&inflows.report, error_bound + 2.0 * self.chances.report.error_bound)?;
        Ok(move |from: usize, to| inflows.values[from] * self.chance_from(to) / chance)
    }

    /// A law whose pmf at `t + 1` is [`FAINT`] times `P(t < T < ∞)`: every state gets a faint move to
    /// a new goal, in proportion to its chance of hitting the old one.
    pub(super) fn law_of_pending(&self) -> Result<Law, MarkovError> {
        let problem = self.problem();
        let is_paid =
            |state| problem.fates().of(state).is_live() && !problem.matrix.is_instant(state);
        let exit = |state: usize| match is_paid(state) {
            true => self.chance_from(state) * problem.total(state) * FAINT,
            false => Wide::ZERO,
        };
        let is_too_faint = |state| {
            let [weight, chance] =
                [exit(state), exit(state) / problem.total(state)].map(Wide::to_f64);
            is_paid(state) && !(weight.is_normal() && chance.is_normal())
        };
        if problem.fates().reached(Fate::is_live).any(is_too_faint) {
            return Err(MarkovError::TooSeldomHit);
        }
        Law::new(problem.with_exit(|state| exit(state).to_f64())?)
    }
}
