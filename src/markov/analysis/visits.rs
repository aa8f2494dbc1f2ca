//! Where play spends its time, and where it ends.

use ndarray::{Array1, Array2, ArrayViewMut1};

use super::{Analysis, FLOORED, cached, finite};
use crate::markov::components::Components;
use crate::markov::matrix::check_limit;
use crate::markov::solve::{Need, Side, Solution, System, Wide, shortcut};
use crate::markov::structure::Fate;
use crate::markov::{Chain, MAX_DENSE_STATES, MarkovError, Solver};
use crate::threads;

impl Analysis<'_> {
    /// How many steps play is expected to begin in each state; for rates, the time spent there.
    ///
    /// The start counts and the goals do not, so the entries add up to the hitting time. A state
    /// that play can reach and then returns to for ever has infinitely many.
    ///
    /// ```
    /// use boardmath::{ndarray::array, prelude::*};
    ///
    /// let chain = TransitionMatrix::from_weights(3, [(0, 1, 1.0), (1, 0, 3.0), (1, 2, 1.0)])?;
    /// assert_eq!(Analysis::new(&chain.walk(1, [2])?)?.visits()?, array![3.0, 4.0, 0.0]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn visits(&self) -> Result<Array1<f64>, MarkovError> {
        let mut visits = self.finite_visits(self.inflows()?)?;
        self.mark_traps(&self.starts, visits.view_mut());
        Ok(visits)
    }

    /// Each goal, in order, with the chance that it is the first one hit.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let chain = TransitionMatrix::from_weights(3, [(0, 0, 4.0), (0, 1, 1.0), (0, 2, 3.0)])?;
    /// let game = chain.walk(0, [1, 2])?;
    /// assert_eq!(Analysis::new(&game)?.first_goal()?, [(1, 0.25), (2, 0.75)]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn first_goal(&self) -> Result<Vec<(usize, f64)>, MarkovError> {
        let mut arrivals = self.spread(&self.starts);
        for (state, inflow) in self.inflows()?.values.iter().enumerate().filter(|z| !z.1.is_zero())
        {
            for (to, weight) in self.matrix.transitions(state) {
                arrivals[to] += *inflow * weight;
            }
        }
        let goals = (0..arrivals.len()).filter(|&state| self.structure.fate(state) == Fate::Goal);
        Ok(goals.map(|goal| (goal, arrivals[goal].to_f64().min(1.0))).collect())
    }

    /// The matrix `(I - Q)⁻¹`, whose row `i` holds the [`visits`](Self::visits) from state `i`.
    ///
    /// It is indexed by state, so the rows and columns of the goals are there, and are 0.
    ///
    /// ```
    /// use boardmath::{ndarray::array, prelude::*};
    ///
    /// let chain = TransitionMatrix::from_weights(3, [(0, 1, 1.0), (1, 0, 3.0), (1, 2, 1.0)])?;
    /// let visits = Analysis::new(&chain.walk(0, [2])?)?.fundamental_matrix()?;
    /// assert_eq!(visits, array![[4.0, 4.0, 0.0], [3.0, 4.0, 0.0], [0.0, 0.0, 0.0]]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the chain has more than [`MAX_DENSE_STATES`] states.
    pub fn fundamental_matrix(&self) -> Result<Array2<f64>, MarkovError> {
        let states =
            check_limit("states for a dense matrix", self.matrix.state_count(), MAX_DENSE_STATES)?;
        let mut matrix = Array2::zeros((states, states));
        let transient: Vec<u32> =
            self.structure.components(Fate::is_transient).flatten().copied().collect();
        let dense =
            (self.solver == Solver::Auto).then(|| shortcut::dense_visits(&self.matrix, &transient));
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
            let system = self.system(Fate::is_transient, solver);
            let rows = matrix.outer_iter_mut().enumerate();
            threads::try_map(rows, |(state, mut row)| {
                row.assign(
                    &self.finite_visits(&self.solve_inflows(&system, &[(state, Wide::ONE)])?)?,
                );
                Ok::<(), MarkovError>(())
            })?;
        }
        self.mark_traps_in_every_row(&mut matrix);
        Ok(matrix)
    }

    /// Like [`mark_traps`](Self::mark_traps), with one pass over the moves for 128 closed classes.
    fn mark_traps_in_every_row(&self, visits: &mut Array2<f64>) {
        let classes: Vec<&[u32]> =
            self.structure.components(|fate| fate == Fate::Trapped).collect();
        for batch in classes.chunks(u128::BITS as usize) {
            let mut own = vec![0_u128; visits.nrows()];
            for (bit, members) in batch.iter().enumerate() {
                own[members[0] as usize] = 1 << bit;
            }
            let reached = self.structure.join_ahead(&self.matrix, |state| own[state], |a, b| a | b);
            for (mut row, reached) in visits.outer_iter_mut().zip(reached) {
                let ahead = batch.iter().enumerate().filter(|(bit, _)| reached >> bit & 1 == 1);
                let traps = ahead.flat_map(|(_, members)| *members);
                traps.for_each(|&state| row[state as usize] = f64::INFINITY);
            }
        }
    }

    /// Each transient state's visits, divided by its time weight.
    fn inflows(&self) -> Result<&Solution, MarkovError> {
        cached(&self.inflows, || self.solve_inflows(self.transient(), &self.starts))
    }

    fn solve_inflows(
        &self,
        system: &System,
        starts: &[(usize, Wide)],
    ) -> Result<Solution, MarkovError> {
        let load = self.spread(starts);
        // Errors here are later multiplied by weights, and added up over the states.
        let need = Need { floor: FLOORED.floor / system.total_weight().max(1.0), ..FLOORED };
        self.solve(system, Side::Inflow, need, |state| load[state])
    }

    fn spread(&self, starts: &[(usize, Wide)]) -> Vec<Wide> {
        let mut chances = vec![Wide::ZERO; self.matrix.state_count()];
        starts.iter().for_each(|&(state, chance)| chances[state] += chance);
        chances
    }

    fn finite_visits(&self, inflows: &Solution) -> Result<Array1<f64>, MarkovError> {
        self.by_state(|state| finite(inflows.values[state] * self.time_weight(state)))
    }

    /// Gives infinitely many visits to the closed classes that play can reach.
    fn mark_traps(&self, starts: &[(usize, Wide)], mut visits: ArrayViewMut1<f64>) {
        let fate = |state| self.structure.fate(state);
        if starts.iter().any(|start| fate(start.0).can_miss()) {
            let roots = starts.iter().map(|start| start.0);
            let reached = Components::new(&self.matrix, roots, |state| !fate(state).can_miss());
            let traps =
                reached.iter().flatten().filter(|&&state| fate(state as usize) == Fate::Trapped);
            traps.for_each(|&state| visits[state as usize] = f64::INFINITY);
        }
    }
}
