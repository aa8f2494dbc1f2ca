//! Iteration: Gauss-Seidel sweeps from the last state to the first, accelerated by BiCGSTAB.
//!
//! A sweep is exact but for the states whose values it needs before it has them. Only those are
//! searched for, which on a race board is one state in twenty. Threads sweep a segment each, in
//! their own copies of the values. A dense block is swept from old values alone (Jacobi): its rows
//! average so many of them that this converges twice as fast.

use std::ops::Range;

use super::arithmetic::{Arithmetic, Floats};
use super::block::{Block, Side};
use super::certificate::{Allowed, Certified, certify};
use super::krylov::bicgstab;
use super::vector::{LONG_ROW, gather, vectorised};
use crate::markov::sum::sum;
use crate::threads;

/// More segments would each need a copy of the values, and slow convergence down.
const MOST_SEGMENTS: usize = 4;

/// What sweeping a block needs to know of it.
#[derive(Debug)]
pub(crate) struct Sweeps {
    segments: Vec<Segment>,
    /// The free states whose values some row needs before a sweep has them, in order.
    feedback: Vec<u32>,
    /// The longest move back, in states.
    pub(crate) reach: usize,
}

#[derive(Debug)]
struct Segment {
    states: Range<usize>,
    /// For each of its states; 0 for a pinned one.
    inverse_pivots: Vec<f64>,
    /// Its own part of the feedback states.
    feedback: Range<usize>,
}

impl Sweeps {
    /// `None` if some free state cannot move.
    pub(crate) fn new(block: &Block) -> Option<Self> {
        let length = block.len().div_ceil(block.pieces().min(MOST_SEGMENTS)).max(1);
        let ranges =
            (0..block.len()).step_by(length).map(|start| start..block.len().min(start + length));
        let surveys: Vec<Survey> = threads::map(ranges, |states| Survey::new(block, states))
            .into_iter()
            .collect::<Option<_>>()?;
        let is_needed =
            |&state: &usize| block.is_dense() || surveys.iter().any(|survey| survey.needs[state]);
        let feedback: Vec<u32> =
            block.free_states().filter(is_needed).map(|state| state as u32).collect();
        let reach = surveys.iter().map(|survey| survey.reach).max().unwrap_or(0);
        let before = |state: usize| feedback.partition_point(|&other| (other as usize) < state);
        let segments = surveys.into_iter().map(|Survey { states, inverse_pivots, .. }| Segment {
            feedback: before(states.start)..before(states.end),
            states,
            inverse_pivots,
        });
        Some(Self { segments: segments.collect(), feedback, reach })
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
        threads::within_pool(self.segments.len() > 1, || {
            certify(block, side, load, tolerance, |load, allowed| {
                self.approximate(block, side, load, allowed, &mut budget)
            })
        })
    }

    /// The state that the chain visits most, going by where an even spread has drifted.
    pub(crate) fn busiest_state(&self, block: &Block, sweeps: usize) -> Option<usize> {
        let mut x = vec![0.0; block.len()];
        let mut flows = vec![1.0; self.feedback.len()];
        for _ in 0..sweeps {
            let fed_back = self.push(block, None, flows.iter().copied(), &mut x);
            // Averaged, so that a periodic chain settles too.
            let total = sum(&flows) + sum(&fed_back);
            flows.iter_mut().zip(fed_back).for_each(|(flow, more)| *flow = (*flow + more) / total);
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
        let mut units = Vec::with_capacity(self.feedback.len());
        for segment in &self.segments {
            units.extend(self.feedback[segment.feedback.clone()].iter().map(|&state| {
                let per_load = segment.inverse_pivots[state as usize - segment.states.start];
                allowed.at(state as usize) * if side == Side::Ahead { per_load } else { 1.0 }
            }));
        }
        let copies = if side == Side::Ahead { self.segments.len() } else { 1 };
        let mut copies: Vec<Vec<f64>> = (0..copies).map(|_| vec![0.0; block.len()]).collect();
        let mut sweep = |load: Option<&[f64]>, guesses: &[f64], mismatches: &mut [f64]| match side {
            Side::Ahead => self.pull(block, load, (guesses, &units), &mut copies, mismatches),
            Side::Inflow => {
                let flows = guesses.iter().zip(&units).map(|(guess, unit)| guess * unit);
                let fed_back = self.push(block, load, flows, &mut copies[0]);
                for (k, mismatch) in mismatches.iter_mut().enumerate() {
                    *mismatch = guesses[k] - fed_back[k] / units[k];
                }
            }
        };
        let mut spare = vec![0.0; units.len()];
        let mut first = spare.clone();
        sweep(Some(load), &spare, &mut first);
        first.iter_mut().for_each(|mismatch| *mismatch = -*mismatch);
        let guesses =
            bicgstab(&mut |guesses, mismatches| sweep(None, guesses, mismatches), first, budget)?;
        sweep(Some(load), &guesses, &mut spare);

        let (x, others) = copies.split_first_mut()?;
        for (other, Segment { states, .. }) in others.iter().zip(&self.segments[1..]) {
            x[states.clone()].copy_from_slice(&other[states.clone()]);
        }
        Some(std::mem::take(x))
    }

    /// One sweep ahead. It finds by how much the guesses, in their units, exceed their new values.
    fn pull(
        &self,
        block: &Block,
        load: Option<&[f64]>,
        (guesses, units): (&[f64], &[f64]),
        copies: &mut [Vec<f64>],
        mut mismatches: &mut [f64],
    ) {
        let jobs = self.segments.iter().zip(copies).map(|(segment, x)| {
            (segment, x, mismatches.split_off_mut(..segment.feedback.len()).unwrap_or_default())
        });
        threads::map(jobs, |(segment, x, mismatches)| {
            let feedback = || self.feedback.iter().zip(guesses).zip(units);
            feedback().for_each(|((&state, guess), unit)| x[state as usize] = guess * unit);
            match load {
                _ if block.is_dense() => segment.pull_from_old(block, load, x),
                Some(load) => segment.pull(block, |state| load[state], x),
                None => segment.pull(block, |_| 0.0, x),
            }
            for (mismatch, ((&state, guess), unit)) in
                mismatches.iter_mut().zip(feedback().skip(segment.feedback.start))
            {
                *mismatch = guess - x[state as usize] / unit;
            }
        });
    }

    /// One transposed sweep, with these `flows` into the feedback states. Returns the new flows.
    fn push(
        &self,
        block: &Block,
        load: Option<&[f64]>,
        flows: impl Iterator<Item = f64>,
        x: &mut [f64],
    ) -> Vec<f64> {
        let mut inflow = load.map_or_else(|| vec![0.0; x.len()], <[f64]>::to_vec);
        self.feedback.iter().zip(flows).for_each(|(&state, flow)| inflow[state as usize] += flow);
        let inverse_pivots = self.segments.iter().flat_map(|segment| &segment.inverse_pivots);
        let row_of = block.matrix.row_reader();
        inverse_pivots.enumerate().for_each(|(state, inverse_pivot)| {
            let (targets, weights) = row_of(state);
            let value = inflow[state] * inverse_pivot;
            for (&to, weight) in targets.iter().zip(weights) {
                inflow[to as usize] += weight * value;
            }
            // What is left at the end is what moved back.
            (x[state], inflow[state]) = (value, 0.0);
        });
        self.feedback.iter().map(|&state| inflow[state as usize]).collect()
    }
}

impl Segment {
    fn pull_from_old(&self, block: &Block, load: Option<&[f64]>, x: &mut [f64]) {
        let is_blank = x.iter().all(|&value| value == 0.0);
        let values: Vec<f64> = (self.states.clone().zip(&self.inverse_pivots))
            .map(|(state, inverse_pivot)| {
                let (targets, weights) = block.matrix.row(state);
                let own = std::mem::take(&mut x[state]);
                let ahead = if is_blank { 0.0 } else { long_sum(targets, weights, x) };
                x[state] = own;
                (load.map_or(0.0, |load| load[state]) + ahead) * inverse_pivot
            })
            .collect();
        x[self.states.clone()].copy_from_slice(&values);
    }

    #[inline(never)]
    fn pull(&self, block: &Block, load: impl Fn(usize) -> f64, x: &mut [f64]) {
        let row_of = block.matrix.row_reader();
        let mut last = x.get(self.states.end).copied().unwrap_or(0.0);
        for (index, &inverse_pivot) in self.inverse_pivots.iter().enumerate().rev() {
            let state = self.states.start + index;
            let (targets, weights) = row_of(state);
            // So a move to the state itself adds nothing.
            x[state] = 0.0;
            let row = Row { state, targets, weights, load: load(state), inverse_pivot };
            // With its length known, a row is straight code.
            last = match targets.len() {
                2 => row.value(2, last, x),
                3 => row.value(3, last, x),
                4 => row.value(4, last, x),
                5 => row.value(5, last, x),
                6 => row.value(6, last, x),
                0 => 0.0,
                length @ ..LONG_ROW => row.value(length, last, x),
                _ => (row.load + long_sum(targets, weights, x)) * inverse_pivot,
            };
            x[state] = last;
        }
    }
}

struct Row<'a> {
    state: usize,
    targets: &'a [u32],
    weights: &'a [f64],
    load: f64,
    inverse_pivot: f64,
}

impl Row<'_> {
    /// Each value waits for the one before, `last`, so that one is added last and not reloaded.
    #[inline(always)]
    fn value(&self, length: usize, last: f64, x: &[f64]) -> f64 {
        let (targets, weights) = (&self.targets[..length], &self.weights[..length]);
        let rest = (1..length).rfold(self.load, |sum, k| sum + weights[k] * x[targets[k] as usize]);
        let first =
            if targets[0] as usize == self.state + 1 { last } else { x[targets[0] as usize] };
        rest * self.inverse_pivot + weights[0] * self.inverse_pivot * first
    }
}

#[inline(never)]
fn long_sum(targets: &[u32], weights: &[f64], x: &[f64]) -> f64 {
    vectorised(
        #[inline(always)]
        || gather(targets, weights, x, 0.0).0,
    )
}

/// What one pass over a segment's rows finds.
struct Survey {
    states: Range<usize>,
    inverse_pivots: Vec<f64>,
    /// For each state of the block, whether a row here needs its value before it is swept.
    needs: Vec<bool>,
    reach: usize,
}

impl Survey {
    fn new(block: &Block, states: Range<usize>) -> Option<Self> {
        let mut inverse_pivots = vec![0.0; states.len()];
        let mut needs = vec![false; block.len()];
        let (mut reach, mut marked): (_, &[u32]) = (0, &[]);
        for state in states.clone().rev().filter(|&state| !block.pinned[state]) {
            let (targets, weights) = block.matrix.row(state);
            // A later row with the same targets has marked all that this one needs.
            let is_marked = std::ptr::eq(targets, marked);
            let is_ready = |to: u32| (to as usize).wrapping_sub(state + 1) < states.end - state - 1;
            let mut stay = 0.0;
            if is_marked {
                let stays = targets.iter().zip(weights).filter(|(to, _)| **to as usize == state);
                stay = stays.map(|(_, weight)| weight).sum();
            } else {
                for (&to, weight) in targets.iter().zip(weights).filter(|(to, _)| !is_ready(**to)) {
                    stay += if to as usize == state { *weight } else { 0.0 };
                    needs[to as usize] |= to as usize != state;
                    reach = reach.max(state.saturating_sub(to as usize));
                }
                marked = targets;
            }
            let total = block.matrix.totals()[state];
            let pivot = if stay <= total / 2.0 { total - stay } else { block.pivot(state) };
            inverse_pivots[state - states.start] = Floats.inverse(pivot)?;
        }
        Some(Self { states, inverse_pivots, needs, reach })
    }
}
