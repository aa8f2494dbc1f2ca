//! The part of a game that a distribution moves through, with the two ways to move it.

use ndarray::Array2;

use super::instants::Instants;
use super::powers::{Powers, scaled_dense};
use super::scaled::CERTAIN;
use super::stepper::Stepper;
use crate::linear::{Side, SparseRows};
use crate::markov::error::MarkovError;
use crate::markov::model::{Duration, Durations, Fate, Problem, TransitionMatrix};
use crate::memory;
use crate::threads::Shared;

/// About the memory that stepping takes for each state and each move.
const BYTES_PER_ITEM: usize = 48;

/// A chain whose states that take time come first. A distribution has an entry for each of those.
#[derive(Debug)]
pub(crate) struct Evolution {
    pub(crate) matrix: TransitionMatrix,
    pub(crate) starts: Vec<(usize, f64)>,
    /// The problem's state for each of the first states. They keep its order, and so any regular
    /// pattern.
    pub(crate) kept: Vec<usize>,
    instants: Instants,
    stepper: Shared<Stepper>,
    powers: Shared<Powers>,
}

impl Evolution {
    /// Keeps the states that play can reach and whose fate `is_kept`. After those that take time come
    /// some extra states, each of which moves to the extra state that `extras` gives. Every state
    /// that is not kept becomes the extra state that `lump` gives.
    pub(crate) fn new(
        problem: &Problem,
        is_kept: impl Fn(Fate) -> bool + Copy,
        extras: &[usize],
        lump: impl Fn(Fate) -> usize,
    ) -> Result<Self, MarkovError> {
        let fates = problem.fates();
        memory::check(problem.len() + problem.rows().entry_count(), BYTES_PER_ITEM)?;
        let (instant, kept): (Vec<usize>, Vec<usize>) = (fates.reached(is_kept))
            .partition(|&state| problem.matrix.is_instant(state) && !problem.ends_in(state));
        let timed = kept.len() + extras.len();
        let mut place: Vec<usize> =
            (0..problem.len()).map(|s| kept.len() + lump(fates.of(s))).collect();
        for (&state, index) in kept.iter().zip(0..).chain(instant.iter().zip(timed..)) {
            place[state] = index;
        }
        let source =
            |index: usize| kept.get(index).or_else(|| instant.get(index.checked_sub(timed)?));
        let rows = SparseRows::from_fn(timed + instant.len(), |index| {
            let state = source(index).filter(|&&state| !problem.ends_in(state));
            let (targets, weights) =
                state.map(|&state| problem.rows().row(state)).unwrap_or_default();
            let extra =
                extras.get(index.wrapping_sub(kept.len())).map(|&to| (kept.len() + to, 1.0));
            targets
                .iter()
                .zip(weights)
                .map(|(&to, &weight)| (place[to as usize], weight))
                .chain(extra)
        })?;
        let duration = |index| if index < timed { Duration::Step } else { Duration::Instant };
        let durations = Durations::from_fn(rows.len(), duration);
        let matrix = TransitionMatrix::new(rows, durations);
        let starts = problem.starts.iter().map(|&(state, p)| (place[state], p.to_f64())).collect();
        let (instants, stepper, powers) =
            (Instants::new(&matrix, timed)?, Shared::new(), Shared::new());
        Ok(Self { matrix, starts, kept, instants, stepper, powers })
    }

    /// How many entries a distribution has.
    pub(crate) fn len(&self) -> usize {
        self.instants.timed
    }

    /// Roughly the multiplications of one step.
    pub(crate) fn step_work(&self) -> u64 {
        (self.matrix.rows.entry_count() + self.matrix.rows.len()) as u64
    }

    /// The distribution at time 0, once any instant starts are left.
    pub(crate) fn start_vector(&self) -> Vec<f64> {
        let mut vector = vec![0.0; self.len()];
        if self.starts.iter().any(|&(state, _)| state >= self.len()) {
            vector.resize(self.instants.slots(), 0.0);
            for &(state, chance) in self.starts.iter().filter(|start| start.0 >= self.len()) {
                vector[self.instants.slot_of(state)] += chance * CERTAIN;
            }
            vector = self.stepper().step(vector);
        }
        for &(state, chance) in self.starts.iter().filter(|start| start.0 < self.len()) {
            vector[state] += chance * CERTAIN;
        }
        vector
    }

    pub(crate) fn stepper(&self) -> &Stepper {
        self.stepper.get_or_init(|| Stepper::new(&self.matrix, &self.instants, Side::Transposed))
    }

    /// Steps values back, in place of a distribution forward.
    pub(crate) fn backward_stepper(&self) -> Stepper {
        Stepper::new(&self.matrix, &self.instants, Side::Plain)
    }

    pub(crate) fn powers(&self) -> &Powers {
        self.powers.get_or_init(|| Powers::new(self.dense()))
    }

    fn dense(&self) -> Array2<f64> {
        if self.len() == self.matrix.rows.len() {
            return scaled_dense(&self.matrix.rows);
        }
        let mut dense = Array2::zeros((self.len(), self.len()));
        for (state, mut row) in dense.outer_iter_mut().enumerate() {
            let mut vector = vec![0.0; self.len()];
            vector[state] = CERTAIN;
            row.assign(&ndarray::aview1(&self.stepper().step(vector)));
        }
        dense
    }
}
