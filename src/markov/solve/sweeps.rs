//! Iteration: Gauss-Seidel sweeps from the last state to the first, accelerated by BiCGSTAB.
//!
//! A sweep is exact but for the states that some later state moves back to. Only their values are
//! searched for, which on a race board is one state in twenty.

use ndarray::{Array1, azip};

use super::arithmetic::{Arithmetic, Floats, sum};
use super::block::{Block, Side};
use super::certificate::{Allowed, Certified, certify};
use super::krylov::bicgstab;

/// What sweeping a block needs to know of it.
#[derive(Debug)]
pub(crate) struct Sweeps {
    /// 0 for a pinned state.
    inverse_pivots: Vec<f64>,
    /// The free states that a later state moves back to.
    feedback: Vec<u32>,
    /// The longest move back, in states.
    pub(crate) reach: usize,
}

impl Sweeps {
    /// `None` if some free state cannot move.
    pub(crate) fn new(block: &Block) -> Option<Self> {
        let mut inverse_pivots = vec![0.0; block.len()];
        let mut is_feedback = vec![false; block.len()];
        let mut reach = 0;
        for state in block.free_states() {
            let (targets, weights) = block.matrix.row(state);
            let mut stays = false;
            for &to in targets.iter().filter(|&&to| to as usize <= state) {
                stays |= to as usize == state;
                is_feedback[to as usize] |= (to as usize) < state;
                reach = reach.max(state - to as usize);
            }
            let pivot = if stays { block.pivot(state) } else { sum(weights) };
            inverse_pivots[state] = Floats.inverse(pivot)?;
        }
        let feedback = block.free_states().filter(|&state| is_feedback[state]);
        Some(Self { inverse_pivots, feedback: feedback.map(|state| state as u32).collect(), reach })
    }

    /// Solves within `budget` sweeps and proves the result, or gives up.
    pub(crate) fn solve(
        &self,
        block: &Block,
        side: Side,
        load: &[f64],
        tolerance: f64,
        mut budget: usize,
    ) -> Option<Certified> {
        certify(block, side, load, tolerance, |load, allowed| {
            self.approximate(block, side, load, allowed, &mut budget)
        })
    }

    /// The state that the chain visits most, going by where an even spread has drifted.
    pub(crate) fn busiest_state(&self, block: &Block, sweeps: usize) -> Option<usize> {
        let mut x = vec![0.0; block.len()];
        let mut flows = Array1::ones(self.feedback.len());
        for _ in 0..sweeps {
            let previous = flows.clone();
            self.sweep(block, Side::Inflow, None, &mut x, previous.iter().copied(), &mut flows);
            // Averaged, so that a periodic chain settles too.
            flows += &previous;
            flows /= flows.sum();
        }
        let flows = self.feedback.iter().zip(flows);
        flows.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(&state, _)| state as usize)
    }

    fn approximate(
        &self,
        block: &Block,
        side: Side,
        load: &[f64],
        allowed: Allowed,
        budget: &mut usize,
    ) -> Option<Vec<f64>> {
        // In these units, a mismatch of 1 in a feedback value is a residual of about `allowed`.
        let units = Array1::from_iter(self.feedback.iter().map(|&state| {
            let per_load = self.inverse_pivots[state as usize];
            allowed.at(state as usize) * if side == Side::Ahead { per_load } else { 1.0 }
        }));
        let mut x = vec![0.0; block.len()];
        let mut fed_back = Array1::zeros(units.len());
        self.sweep(block, side, Some(load), &mut x, std::iter::repeat(0.0), &mut fed_back);
        let mismatch = |guess: &Array1<f64>, result: &mut Array1<f64>| {
            let values = guess.iter().zip(&units).map(|(guess, unit)| guess * unit);
            self.sweep(block, side, None, &mut x, values, result);
            azip!((result in result, guess in guess, unit in &units) *result = guess - *result / unit);
        };
        let values = bicgstab(mismatch, &fed_back / &units, budget)? * &units;
        self.sweep(block, side, Some(load), &mut x, values.iter().copied(), &mut fed_back);
        Some(x)
    }

    /// Fills `x` from guesses at what is fed back, and puts what then is fed back in `fed_back`.
    fn sweep(
        &self,
        block: &Block,
        side: Side,
        load: Option<&[f64]>,
        x: &mut [f64],
        guesses: impl Iterator<Item = f64>,
        fed_back: &mut Array1<f64>,
    ) {
        let feedback = || self.feedback.iter().map(|&state| state as usize);
        match side {
            Side::Ahead => {
                feedback().zip(guesses).for_each(|(state, guess)| x[state] = guess);
                match load {
                    Some(load) => self.pull(block, |state| load[state], x),
                    None => self.pull(block, |_| 0.0, x),
                }
                feedback().zip(fed_back).for_each(|(state, value)| *value = x[state]);
            }
            Side::Inflow => {
                let mut inflow = load.map_or_else(|| vec![0.0; x.len()], <[f64]>::to_vec);
                feedback().zip(guesses).for_each(|(state, guess)| inflow[state] += guess);
                self.push(block, &mut inflow, x);
                feedback().zip(fed_back).for_each(|(state, value)| *value = inflow[state]);
            }
        }
    }

    fn pull(&self, block: &Block, load: impl Fn(usize) -> f64, x: &mut [f64]) {
        let matrix = &*block.matrix;
        for (state, &inverse_pivot) in self.inverse_pivots.iter().enumerate().rev() {
            let (targets, weights) = matrix.row(state);
            // So a move to the state itself adds nothing.
            x[state] = 0.0;
            x[state] = gather(load(state), targets, weights, x) * inverse_pivot;
        }
    }

    /// Leaves in `inflow` only what moved back.
    fn push(&self, block: &Block, inflow: &mut [f64], x: &mut [f64]) {
        for (state, &inverse_pivot) in self.inverse_pivots.iter().enumerate() {
            let (targets, weights) = block.matrix.row(state);
            let value = inflow[state] * inverse_pivot;
            for (&to, weight) in targets.iter().zip(weights) {
                inflow[to as usize] += weight * value;
            }
            (x[state], inflow[state]) = (value, 0.0);
        }
    }
}

/// `first + Σ weight·x[target]`.
#[inline(always)]
fn gather(first: f64, targets: &[u32], weights: &[f64], x: &[f64]) -> f64 {
    // Backwards: a row's first target tends to be the state just swept, whose value is ready last.
    let terms = |targets: &[u32], weights: &[f64], first| {
        targets.iter().zip(weights).rfold(first, |sum, (&to, weight)| sum + weight * x[to as usize])
    };
    if targets.len() < 16 {
        return terms(targets, weights, first);
    }
    let ((targets, last_targets), (weights, last_weights)) =
        (targets.as_chunks::<4>(), weights.as_chunks::<4>());
    let lanes = targets.iter().zip(weights).fold([0.0; 4], |lanes, (to, weight)| {
        std::array::from_fn(|k| lanes[k] + weight[k] * x[to[k] as usize])
    });
    terms(last_targets, last_weights, first) + lanes.iter().sum::<f64>()
}
