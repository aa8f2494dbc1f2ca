//! Iteration: Gauss-Seidel sweeps from the last state to the first, accelerated by BiCGSTAB.
//!
//! A sweep is exact but for the states whose values it needs before it has them. Only those are
//! searched for, which on a race board is one state in twenty. Threads sweep a segment each, in
//! their own copies of the values. A dense block is swept from old values alone (Jacobi): its rows
//! average so many of them that this converges twice as fast.

use std::borrow::Cow;
use std::ops::Range;

use super::bicgstab::{bicgstab, deflated_bicgstab};
use super::segment::Segment;
use crate::linear::block::Block;
use crate::linear::certificate::{Allowed, Certified, Equation, SMALLEST_CERTIFIED, certify};
use crate::numeric::{largest, vectorised};
use crate::threads;

/// More segments would each need a copy of the values, and slow convergence down.
const MOST_SEGMENTS: usize = 4;

/// Units within this factor of each other count as even.
const EVEN: f64 = 100.0;

/// Uneven values are swept multiplied by this, 2²⁵⁶. The least then stay clear of subnormal numbers, which
/// many processors multiply a hundred times more slowly.
const HEADROOM: f64 = f64::from_bits((1023 + 256) << 52);

/// Values that would be scaled past this are left as they are.
const LARGEST_SCALED: f64 = 1e150;

/// An estimate is good enough once a sweep adds less than this share to every value.
const SETTLED: f64 = 0.25;

/// What sweeping a block needs to know of it.
#[derive(Debug)]
pub(crate) struct Sweeps {
    segments: Vec<Segment>,
    /// In order, at least those free states whose values some row needs before a sweep has them.
    feedback: Vec<u32>,
    /// The longest move back, in states.
    pub(crate) reach: usize,
}

impl Sweeps {
    /// `None` if some free state cannot move.
    pub(crate) fn new(block: &Block) -> Option<Self> {
        let length = block.len().div_ceil(block.pieces().min(MOST_SEGMENTS)).max(1);
        let ranges = threads::cut(0..block.len(), length);
        let surveyed = threads::map(ranges, |states| Segment::new(block, states));
        let (segments, dependences): (Vec<_>, Vec<_>) =
            surveyed.into_iter().collect::<Option<_>>()?;
        let mut is_fed_back = vec![block.is_dense(); block.len()];
        for dependence in &dependences {
            is_fed_back.iter_mut().zip(&dependence.early).for_each(|(any, early)| *any |= early);
        }
        // Where most states are fed back, all may as well be: whole vectors are faster to handle.
        let is_whole = 2 * is_fed_back.iter().filter(|&&early| early).count() > block.len();
        let feedback = (0..block.len())
            .filter(|&state| is_whole || is_fed_back[state] && !block.pinned[state]);
        let reach = dependences.iter().map(|dependence| dependence.reach).max().unwrap_or(0);
        Some(Self { segments, feedback: feedback.map(|state| state as u32).collect(), reach })
    }

    /// A segment's own part of the feedback states.
    fn feedback_of(&self, segment: &Segment) -> Range<usize> {
        let before = |state| self.feedback.partition_point(|&other| (other as usize) < state);
        before(segment.states.start)..before(segment.states.end)
    }

    /// Solves a plain equation within `budget` sweeps and proves the result, or gives up.
    pub(crate) fn solve(&self, equation: Equation, mut budget: usize) -> Option<Certified> {
        let block = equation.block;
        threads::within_pool(self.segments.len() > 1, || {
            certify(equation, |rhs, allowed| self.approximate(block, rhs, allowed, &mut budget))
        })
    }

    /// Plain sweeps from 0, until one changes no value by much. That gets the size of even the smallest
    /// entries about right, if the right-hand side has no negative one.
    pub(super) fn estimate(&self, block: &Block, rhs: &[f64], most: usize) -> Vec<f64> {
        let sizes = block.free_states().map(|state| rhs[state] / block.rows.totals()[state]);
        let scale = scale_for(largest(sizes));
        let rhs = &*scaled(rhs.into(), scale);
        let mut copies = vec![vec![0.0; block.len()]; self.segments.len()];
        let [mut guesses, mut mismatches] = [(); 2].map(|()| vec![0.0; self.feedback.len()]);
        for _ in 0..most {
            self.pull(block, Some(rhs), (&guesses, None), &mut copies, &mut mismatches);
            let mut is_settled = true;
            for (guess, mismatch) in guesses.iter_mut().zip(&mismatches) {
                is_settled &= -mismatch <= SETTLED * *guess + scale * SMALLEST_CERTIFIED;
                *guess -= mismatch;
            }
            if is_settled {
                break;
            }
        }
        self.joined(copies, scale)
    }

    /// Looks for a solution whose residual is within `allowed`.
    pub(crate) fn approximate(
        &self,
        block: &Block,
        rhs: &[f64],
        allowed: Allowed,
        budget: &mut usize,
    ) -> Option<Vec<f64>> {
        // In these units, a mismatch of 1 in a feedback value is a residual of about `allowed`.
        let mut units = Vec::with_capacity(self.feedback.len());
        for segment in &self.segments {
            units.extend(self.feedback[self.feedback_of(segment)].iter().map(|&state| {
                let per_rhs = segment.inverse_pivots[state as usize - segment.states.start];
                if per_rhs == 0.0 { 1.0 } else { allowed.at(state as usize) * per_rhs }
            }));
        }
        // Where the units are about even, the least serves for all, and sweeps need not convert.
        let free = || self.feedback.iter().map(|&state| !block.pinned[state as usize]);
        let free_units = || units.iter().zip(free()).filter(|unit| unit.1).map(|unit| *unit.0);
        let least = free_units().fold(f64::INFINITY, f64::min);
        let most = largest(free_units());
        let is_even = (least..EVEN * least).contains(&most);
        let scale = if is_even { 1.0 } else { scale_for(most) };
        let rhs = &*scaled(rhs.into(), scale);
        let units = scaled(units.into(), scale);
        let (common, uneven) = if is_even { (least, None) } else { (1.0, Some(&units[..])) };

        let mut copies = vec![vec![0.0; block.len()]; self.segments.len()];
        let mut sweep = |rhs: Option<&[f64]>, guesses: &[f64], mismatches: &mut [f64]| {
            self.pull(block, rhs, (guesses, uneven), &mut copies, mismatches)
        };
        let (mut spare, mut first) = (vec![0.0; units.len()], vec![0.0; units.len()]);
        sweep(Some(rhs), &spare, &mut first);
        first.iter_mut().for_each(|mismatch| *mismatch /= -common);
        let operator = |guesses: &[f64], mismatches: &mut [f64]| sweep(None, guesses, mismatches);
        let mut guesses = if is_even {
            // Where exits are rare, the slowest mode is the same value in every free state.
            deflated_bicgstab(operator, first, &free().map(f64::from).collect::<Vec<_>>(), budget)?
        } else {
            bicgstab(operator, first, *budget / 3, budget)?
        };
        guesses.iter_mut().for_each(|guess| *guess *= common);
        sweep(Some(rhs), &guesses, &mut spare);
        Some(self.joined(copies, scale))
    }

    /// Each segment's values, from its own copy, without their `scale`.
    fn joined(&self, copies: Vec<Vec<f64>>, scale: f64) -> Vec<f64> {
        let mut copies = copies.into_iter().zip(&self.segments);
        let mut x = copies.next().map(|first| first.0).unwrap_or_default();
        for (other, Segment { states, .. }) in copies {
            x[states.clone()].copy_from_slice(&other[states.clone()]);
        }
        scaled(x.into(), scale.recip()).into_owned()
    }

    /// One sweep. It finds by how much the guesses, in their units, exceed their new values.
    fn pull(
        &self,
        block: &Block,
        rhs: Option<&[f64]>,
        (guesses, units): (&[f64], Option<&[f64]>),
        copies: &mut [Vec<f64>],
        mut mismatches: &mut [f64],
    ) {
        let jobs = self.segments.iter().zip(copies).map(|(segment, x)| {
            (
                segment,
                x,
                mismatches.split_off_mut(..self.feedback_of(segment).len()).unwrap_or_default(),
            )
        });
        threads::map(jobs, |(segment, x, mismatches)| {
            match units {
                Some(units) => {
                    self.visit_feedback(0..guesses.len(), x, |k, x| *x = guesses[k] * units[k])
                }
                None => self.visit_feedback(0..guesses.len(), x, |k, x| *x = guesses[k]),
            }
            match rhs {
                _ if block.is_dense() => segment.pull_from_old(block, rhs, x),
                Some(rhs) => segment.pull(block, rhs, x),
                None => segment.pull(block, (), x),
            }
            let own = self.feedback_of(segment);
            let guesses = &guesses[own.clone()];
            match units.map(|units| &units[own.clone()]) {
                Some(units) => {
                    self.visit_feedback(own, x, |k, x| mismatches[k] = guesses[k] - *x / units[k])
                }
                None => self.visit_feedback(own, x, |k, x| mismatches[k] = guesses[k] - *x),
            }
        });
    }

    /// Calls `visit` with the value of each of a part of the feedback states, counted from 0.
    #[inline(always)]
    fn visit_feedback(
        &self,
        part: Range<usize>,
        x: &mut [f64],
        mut visit: impl FnMut(usize, &mut f64),
    ) {
        if self.feedback.len() == x.len() {
            vectorised(
                #[inline(always)]
                || x[part].iter_mut().enumerate().for_each(|(k, x)| visit(k, x)),
            );
        } else {
            self.feedback[part]
                .iter()
                .enumerate()
                .for_each(|(k, &state)| visit(k, &mut x[state as usize]));
        }
    }
}

/// The factor for values of up to this `size`.
fn scale_for(size: f64) -> f64 {
    if size * HEADROOM <= LARGEST_SCALED { HEADROOM } else { 1.0 }
}

fn scaled(mut vector: Cow<[f64]>, scale: f64) -> Cow<[f64]> {
    if scale != 1.0 {
        vector.to_mut().iter_mut().for_each(|entry| *entry *= scale);
    }
    vector
}
