//! The part of a game that a distribution moves through, as a chain in steps.

use std::sync::Arc;

use ndarray::Array2;

use super::instants::Instants;
use super::powers::{Powers, scaled_dense};
use super::scaled::{CERTAIN, flushed};
use super::stepper::{MAX_STEPPING_WORK, Stepper};
use super::time::Poisson;
use crate::linear::{Side, SparseRows};
use crate::markov::error::MarkovError;
use crate::markov::model::{Duration, Durations, Fate, Problem, TransitionMatrix};
use crate::memory;
use crate::numeric::{Doubled, add_multiple};
use crate::threads::Shared;

/// The common rate exceeds every state's own by this factor, so that no state's move to itself is the
/// difference of nearly equal numbers.
const RATE_MARGIN: f64 = 1.01;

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
    /// The common rate, if the chain is one of rates, which has been uniformised.
    pub(crate) rate: Option<f64>,
    instants: Instants,
    stepper: Shared<Arc<Stepper>>,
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
        let leaving = |state: usize| {
            let others = problem
                .rows()
                .moves(state)
                .filter(|&(to, _)| to != state && !problem.ends_in(state));
            others.fold(Doubled::default(), |sum, (_, rate)| sum + rate.into())
        };
        let fastest = || kept.iter().map(|&state| leaving(state).high).fold(0.0, f64::max);
        let rate = problem
            .is_continuous()?
            .then(|| Some(RATE_MARGIN * fastest()).filter(|&rate| rate > 0.0).unwrap_or(1.0));
        if rate == Some(f64::INFINITY) {
            return Err(MarkovError::Overflow);
        }
        let rows = SparseRows::from_fn(timed + instant.len(), |index| {
            let state = source(index).filter(|&&state| !problem.ends_in(state));
            let (targets, weights) =
                state.map(|&state| problem.rows().row(state)).unwrap_or_default();
            let stay = rate
                .zip(kept.get(index))
                .map(|(rate, &state)| (index, (Doubled::from(rate) - leaving(state)).high));
            let extra =
                extras.get(index.wrapping_sub(kept.len())).map(|&to| (kept.len() + to, 1.0));
            let moves =
                targets.iter().zip(weights).map(|(&to, &weight)| (place[to as usize], weight));
            moves.filter(move |&(to, _)| stay.is_none() || to != index).chain(stay).chain(extra)
        })?;
        let duration = |index| if index < timed { Duration::Step } else { Duration::Instant };
        let durations = Durations::from_fn(rows.len(), duration);
        let matrix = TransitionMatrix::new(rows, durations);
        let starts = problem.starts.iter().map(|&(state, p)| (place[state], p.to_f64())).collect();
        let (instants, stepper, powers) =
            (Instants::new(&matrix, timed)?, Shared::new(), Shared::new());
        Ok(Self { matrix, starts, kept, rate, instants, stepper, powers })
    }

    /// How many entries a distribution has.
    pub(crate) fn len(&self) -> usize {
        self.instants.timed
    }

    /// Roughly the multiplications of one step.
    pub(crate) fn step_work(&self) -> u64 {
        (self.matrix.rows.entry_count() + self.matrix.rows.len()) as u64
    }

    /// How many steps precede Krylov stages: about as many as one of those costs, if that is affordable.
    pub(crate) fn smoothing_steps(&self) -> u64 {
        (MAX_STEPPING_WORK / 8 / self.step_work()).clamp(256, 4_096)
    }

    /// Roughly what reaching a far horizon by Krylov stages costs.
    pub(crate) fn krylov_work(&self) -> u64 {
        3 * self.smoothing_steps() * self.step_work() + 50_000_000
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

    pub(crate) fn stepper(&self) -> &Arc<Stepper> {
        self.stepper
            .get_or_init(|| Stepper::new(&self.matrix, &self.instants, Side::Transposed).into())
    }

    /// Steps values back, in place of a distribution forward.
    pub(crate) fn backward_stepper(&self) -> Arc<Stepper> {
        Stepper::new(&self.matrix, &self.instants, Side::Plain).into()
    }

    /// About how many instant states a step passes, at most.
    pub(super) fn instant_moves(&self) -> f64 {
        self.instants.roundings as f64 / 8.0
    }

    /// A distribution after a continuous `time`, with its relative error and a scaled absolute one.
    /// Steps are mixed in until `is_enough` holds of the sum so far and the scaled chance of more.
    pub(crate) fn mix(
        &self,
        vector: Vec<f64>,
        time: f64,
        is_enough: impl Fn(&[f64], f64) -> bool,
    ) -> (Vec<f64>, (f64, f64)) {
        let (poisson, mut mixed) = (Poisson::new(time), vec![0.0; vector.len()]);
        let (mut trajectory, mut left) = (self.stepper().start(vector), 0.0);
        for (step, &chance) in (poisson.first..).zip(&poisson.chances) {
            while trajectory.steps() < step {
                trajectory.advance();
            }
            // Split, since the chance alone may be too small for `f64`.
            let root = (chance.sqrt()) / CERTAIN.sqrt();
            match chance / CERTAIN {
                whole if whole > 1e-290 => add_multiple(whole, trajectory.vector(), &mut mixed),
                _ => mixed
                    .iter_mut()
                    .zip(trajectory.vector())
                    .for_each(|(sum, entry)| *sum += entry * root * root),
            }
            // Past the mean, each chance is less than the last by a growing factor.
            let ratio = time / (step + 1) as f64;
            left = chance * ratio / (1.0 - ratio);
            if ratio < 1.0 && step.is_multiple_of(8) && is_enough(&mixed, left) {
                break;
            }
        }
        mixed.iter_mut().for_each(|entry| *entry = flushed(*entry));
        (mixed, (trajectory.error() + 2.0 * poisson.error, left))
    }

    /// The powers of one step or, with rates, of one unit of time.
    pub(crate) fn powers(&self) -> &Powers {
        self.powers.get_or_init(|| Powers::new(self.dense()))
    }

    fn dense(&self) -> Array2<f64> {
        if self.rate.is_none() && self.len() == self.matrix.rows.len() {
            return scaled_dense(&self.matrix.rows);
        }
        let mut dense = Array2::zeros((self.len(), self.len()));
        for (state, mut row) in dense.outer_iter_mut().enumerate() {
            let mut vector = vec![0.0; self.len()];
            vector[state] = CERTAIN;
            let next = if self.rate.is_some() {
                self.mix(vector, 1.0, |_, _| false).0
            } else {
                self.stepper().step(vector)
            };
            row.assign(&ndarray::aview1(&next));
        }
        dense
    }
}
