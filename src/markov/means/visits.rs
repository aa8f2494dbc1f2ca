//! Where play spends its time, and where it ends.

use std::sync::Arc;

use ndarray::Array2;

use super::equations::{Equations, FLOORED, Unknowns, cached, finite};
use crate::linear::{Report, Side, Solution, Solver, Tolerance, shortcut};
use crate::markov::error::MarkovError;
use crate::markov::model::{Fate, Scope, check_dense};
use crate::numeric::{Wide, sum};
use crate::threads;

impl Equations {
    pub(crate) fn visits(&self) -> Result<Vec<f64>, MarkovError> {
        let (inflows, fates) = (self.inflows()?, self.problem.fates());
        self.by_state(|state| match fates.of(state) {
            Fate::Trapped if fates.is_within(Scope::Reached, state) => Ok(self.time_in_trap(state)),
            _ => finite(inflows.values[state] * self.time_weight(state)),
        })
    }

    /// Each goal among the game's own states, with the chance that it is the first one hit.
    pub(crate) fn first_goal(&self) -> Result<Vec<(usize, f64)>, MarkovError> {
        let arrivals = self.arrivals(self.inflows()?);
        let goals =
            self.problem.setup.places().enumerate().filter(|&(_, at)| self.fate(at) == Fate::Goal);
        Ok(goals.map(|(goal, at)| (goal, arrivals[at].to_f64().min(1.0))).collect())
    }

    /// The chances that a game is won and that it is not, with the report of their solve.
    pub(crate) fn end_chances(
        &self,
        tolerance: Tolerance,
    ) -> Result<([Wide; 2], Report), MarkovError> {
        if !self.problem.can_miss() {
            return Ok(([Wide::ONE, Wide::ZERO], Report::default()));
        }
        let (undecided, rhs) = (
            Unknowns(Scope::Reached, |fate| fate == Fate::Maybe),
            self.spread(&self.problem.starts),
        );
        let tolerance = (Side::Transposed, self.inflow_tolerance(tolerance));
        let inflows = self.solve_unnoted(undecided, tolerance, None, |state| rhs[state])?;
        let arrivals = self.arrivals(&inflows);
        let total = |is_end: fn(Fate) -> bool| {
            self.problem.fates().reached(is_end).map(|state| arrivals[state]).sum()
        };
        Ok(([total(|fate| !fate.can_miss()), total(|fate| !fate.can_hit())], inflows.report))
    }

    /// How often play starts in each state or comes to it from a transient one.
    pub(crate) fn arrivals(&self, inflows: &Solution) -> Vec<Wide> {
        let mut arrivals = self.spread(&self.problem.starts);
        for (state, &inflow) in inflows.values.iter().enumerate().filter(|entry| !entry.1.is_zero())
        {
            self.problem
                .rows()
                .moves(state)
                .for_each(|(to, weight)| arrivals[to] += inflow * weight);
        }
        arrivals
    }

    pub(crate) fn fundamental_matrix(&self) -> Result<Array2<f64>, MarkovError> {
        let (problem, places) = (&self.problem, self.problem.setup.places());
        let states = check_dense(places.len())?;
        let mut matrix = Array2::zeros((states, states));
        let transient: Vec<u32> =
            problem.fates().components(Fate::is_transient).flatten().copied().collect();
        let dense = (self.solver == Solver::Auto && !problem.setup.has_detail()).then(|| {
            shortcut::dense_visits(problem.rows(), &transient, |state| {
                problem.matrix.time_weight(state)
            })
        });
        if let Some((visits, report)) = dense.flatten() {
            self.note(&report, report.error_bound)?;
            for (&from, visits) in transient.iter().zip(visits.chunks(transient.len())) {
                let mut row = matrix.row_mut(from as usize);
                transient.iter().zip(visits).for_each(|(&to, &visits)| row[to as usize] = visits);
            }
        } else {
            // For so many right-hand sides, factors always pay.
            let solver =
                if self.solver == Solver::Auto { Solver::Elimination } else { self.solver };
            let (factored, tolerance) =
                (Self::new(Arc::clone(problem), solver), self.inflow_tolerance(FLOORED));
            threads::try_map(matrix.outer_iter_mut().zip(places.clone()), |(mut row, from)| {
                let inflows =
                    factored.solve_inflows(Scope::All, &[(from, Wide::ONE)], tolerance)?;
                for (visits, to) in row.iter_mut().zip(places.clone()) {
                    *visits = finite(inflows.values[to] * self.time_weight(to))?;
                }
                self.note(&inflows.report, inflows.report.error_bound)
            })?;
        }
        self.mark_traps(&mut matrix);
        Ok(matrix)
    }

    /// Gives endless visits to the closed classes ahead of each row, 128 classes in one pass.
    fn mark_traps(&self, visits: &mut Array2<f64>) {
        let (fates, setup) = (self.problem.fates(), &self.problem.setup);
        let classes: Vec<&[u32]> = fates.components(|fate| fate == Fate::Trapped).collect();
        for batch in classes.chunks(u128::BITS as usize) {
            let mut bits = vec![0_u128; self.problem.len()];
            for (bit, members) in batch.iter().enumerate() {
                members.iter().for_each(|&state| bits[state as usize] = 1 << bit);
            }
            let ahead = fates.join_ahead(self.problem.rows(), |state| bits[state], |a, b| a | b);
            for (mut row, from) in visits.outer_iter_mut().zip(setup.places()) {
                let traps = row
                    .iter_mut()
                    .zip(setup.places())
                    .filter(|(_, to)| bits[*to] & ahead[from] != 0);
                traps.for_each(|(visits, to)| *visits = self.time_in_trap(to));
            }
        }
    }

    fn time_in_trap(&self, state: usize) -> f64 {
        if self.problem.matrix.is_instant(state) { 0.0 } else { f64::INFINITY }
    }

    /// Each transient state's visits, divided by its total weight.
    pub(crate) fn inflows(&self) -> Result<&Solution, MarkovError> {
        let tolerance = || self.inflow_tolerance(FLOORED);
        cached(&self.inflows, || {
            self.solve_inflows(Scope::Reached, &self.problem.starts, tolerance())
        })
    }

    /// Errors in inflows are later multiplied by weights, and added up over the states.
    pub(crate) fn inflow_tolerance(&self, tolerance: Tolerance) -> Tolerance {
        Tolerance {
            floor: tolerance.floor / sum(self.problem.rows().totals()).max(1.0),
            ..tolerance
        }
    }

    pub(crate) fn solve_inflows(
        &self,
        scope: Scope,
        starts: &[(usize, Wide)],
        tolerance: Tolerance,
    ) -> Result<Solution, MarkovError> {
        let (transient, rhs) = (Unknowns(scope, Fate::is_transient), self.spread(starts));
        self.solve(transient, (Side::Transposed, tolerance), None, |state| rhs[state])
    }

    fn spread(&self, starts: &[(usize, Wide)]) -> Vec<Wide> {
        let mut chances = vec![Wide::ZERO; self.problem.len()];
        starts.iter().for_each(|&(state, chance)| chances[state] += chance);
        chances
    }
}
