//! Iteration for chains that are too stiff for it, and too tangled for elimination.
//!
//! A stiff chain circles for ages among some busy states. Pin one of them, an anchor, and the rest
//! is tame: every walk soon ends there. The anchor is then eliminated last, with the chance of
//! escaping from it as its pivot, which is a sum of small positive terms however small it is.

use super::sweeps::Sweeps;
use crate::linear::block::{Block, Side};
use crate::linear::certificate::{Certified, Equation};
use crate::numeric::{SUM_ERROR, compensated_sum};

/// Each well that the chain can stick in needs an anchor, and each anchor costs digits.
const MAX_ANCHORS: usize = 6;

/// The accuracy of the vectors that an anchor keeps, before other anchors add to it.
const TOLERANCE: f64 = 2e-14;

/// Smaller sums may be made of entries that a certificate does not cover.
const SMALLEST_SUM: f64 = 1e-250;

/// A block with a few states set aside, to be eliminated after an iteration on the rest.
#[derive(Debug)]
pub(crate) struct Anchored {
    /// With every anchor pinned.
    block: Block<'static>,
    sweeps: Sweeps,
    budget: usize,
    anchors: Vec<Anchor>,
}

#[derive(Debug)]
struct Anchor {
    state: usize,
    /// From each state, the chance to get here before a later anchor or a pinned state.
    arrival: Vec<f64>,
    /// The weight that leaves and does not come back before one of those.
    pivot: f64,
    /// The relative error of both.
    error: f64,
}

impl Anchored {
    /// Pins busy states one by one until an iteration of `budget` sweeps succeeds.
    pub(crate) fn new(original: &Block<'static>, budget: usize) -> Option<Self> {
        let mut block = original.clone();
        let mut sweeps = Sweeps::new(&block)?;
        let mut states = Vec::new();
        let steps: Vec<f64> = (0..block.len()).map(|state| block.pivot(state)).collect();
        loop {
            if states.len() == MAX_ANCHORS {
                return None;
            }
            let state = sweeps.busiest_state(&block, budget / 16)?;
            states.push(state);
            block.pinned[state] = true;
            sweeps = Sweeps::new(&block)?;
            if sweeps.solve(Equation::new(&block, Side::Plain, &steps, 1e-3), budget).is_some() {
                break;
            }
        }
        let mut anchored = Self { block, sweeps, budget: 4 * budget, anchors: Vec::new() };
        let mut is_exit = anchored.block.pinned.clone();
        for state in states {
            is_exit[state] = false;
            let anchor = anchored.anchor(state, &is_exit)?;
            anchored.anchors.push(anchor);
        }
        Some(anchored)
    }

    fn anchor(&self, state: usize, is_exit: &[bool]) -> Option<Anchor> {
        let weight_into = |is_target: &dyn Fn(usize) -> bool| -> Vec<f64> {
            let moves = |from| self.block.moves(from).filter(|&(to, _)| is_target(to));
            (0..self.block.len())
                .map(|from| compensated_sum(moves(from).map(|(_, weight)| weight)))
                .collect()
        };
        let exits = weight_into(&|to| is_exit[to]);
        let escape = self.solve(Side::Plain, &exits, TOLERANCE)?;
        let mut arrival = self.solve(Side::Plain, &weight_into(&|to| to == state), TOLERANCE)?;
        arrival.values[state] = 1.0;
        let pivot = self.ahead_of(state, exits[state], &escape.values)?;
        Some(Anchor { state, arrival: arrival.values, pivot, error: escape.error + arrival.error })
    }

    fn ahead_of(&self, state: usize, rhs: f64, x: &[f64]) -> Option<f64> {
        let total =
            rhs + compensated_sum(self.block.moves(state).map(|(to, weight)| weight * x[to]));
        (total >= SMALLEST_SUM * self.block.pivot(state)).then_some(total)
    }

    pub(crate) fn solve(&self, side: Side, rhs: &[f64], tolerance: f64) -> Option<Certified> {
        let iterate = |rhs: &[f64]| {
            self.sweeps.solve(Equation::new(&self.block, side, rhs, tolerance), self.budget)
        };
        let mut x;
        match side {
            Side::Plain => {
                x = iterate(rhs)?;
                for Anchor { state, arrival, pivot, .. } in &self.anchors {
                    let value = self.ahead_of(*state, rhs[*state], &x.values)? / pivot;
                    x.values.iter_mut().zip(arrival).for_each(|(x, chance)| *x += chance * value);
                }
            }
            Side::Transposed => {
                let mut rhs = rhs.to_vec();
                let mut values = Vec::new();
                for Anchor { state, arrival, pivot, .. } in self.anchors.iter().rev() {
                    let inflow = compensated_sum(arrival.iter().zip(&rhs).map(|(a, b)| a * b));
                    let value = (inflow >= SMALLEST_SUM).then_some(inflow / pivot)?;
                    self.block.moves(*state).for_each(|(to, weight)| rhs[to] += weight * value);
                    values.push((*state, value));
                }
                x = iterate(&rhs)?;
                values.into_iter().for_each(|(state, value)| x.values[state] = value);
            }
        }
        // Sums of positive terms keep their relative errors, and products add them.
        x.error += self.anchors.iter().map(|anchor| anchor.error + SUM_ERROR).sum::<f64>();
        Some(x)
    }
}
