//! The rows that one thread sweeps.

use std::array::from_fn;
use std::ops::Range;

use super::runs::{RegularRows, find_regular_rows};
use crate::linear::block::Block;
use crate::linear::sparse::Stride;
use crate::numeric::{LONG_ROW, Number, gather, vectorised};

#[derive(Debug)]
pub(super) struct Segment {
    pub(super) states: Range<usize>,
    /// For each of its states; 0 for a pinned one.
    pub(super) inverse_pivots: Vec<f64>,
    /// For each of its states, the share that goes to the very next state.
    next_shares: Vec<f64>,
    runs: Vec<RegularRows>,
}

/// How a segment's rows depend on the other states.
pub(super) struct Dependence {
    /// For each state of the block, whether its value is read before it is swept.
    pub(super) early: Vec<bool>,
    /// The longest move back, in states.
    pub(super) reach: usize,
}

/// The right-hand side of a sweep: a slice, or `()` for none, which then costs nothing.
pub(super) trait Rhs: Copy {
    fn at(self, state: usize, factor: f64) -> f64;
}

impl Rhs for &[f64] {
    #[inline(always)]
    fn at(self, state: usize, factor: f64) -> f64 {
        self[state] * factor
    }
}

impl Rhs for () {
    /// The compiler may drop the addition of -0.0, but not of 0.0.
    #[inline(always)]
    fn at(self, _state: usize, _factor: f64) -> f64 {
        -0.0
    }
}

impl Segment {
    /// `None` if some free state cannot move.
    pub(super) fn new(block: &Block, states: Range<usize>) -> Option<(Self, Dependence)> {
        let [mut inverse_pivots, mut next_shares] = [(); 2].map(|()| vec![0.0; states.len()]);
        let mut dependence = Dependence { early: vec![false; block.len()], reach: 0 };
        let mut marked: &[u32] = &[];
        // Sliding rows share their values, so none of them may be pinned or leave out its own.
        let mut may_slide = vec![false; states.len()];
        let is_dense = block.is_dense();
        for state in states.clone().rev().filter(|&state| !block.pinned[state]) {
            let (targets, weights) = block.rows.row(state);
            let (mut stay, mut next) = (0.0, 0.0);
            // A later row with the same targets has marked all that this one needs.
            if is_dense && std::ptr::eq(targets, std::mem::replace::<&[u32]>(&mut marked, targets))
            {
                let stays = targets.iter().zip(weights).filter(|(to, _)| **to as usize == state);
                stay = stays.map(|(_, weight)| weight).sum();
            } else {
                for (to, weight) in targets.iter().map(|&to| to as usize).zip(weights) {
                    next += if to == state + 1 { *weight } else { 0.0 };
                    if to == state {
                        stay += weight;
                    } else if to < state || to >= states.end {
                        dependence.early[to] = true;
                        dependence.reach = dependence.reach.max(state.saturating_sub(to));
                    }
                }
            }
            may_slide[state - states.start] = stay == 0.0;
            let total = block.rows.totals()[state];
            let pivot = if stay <= total / 2.0 { total - stay } else { block.pivot(state) };
            let inverse_pivot = pivot.inverse()?;
            inverse_pivots[state - states.start] = inverse_pivot;
            next_shares[state - states.start] = next * inverse_pivot;
        }
        let runs = find_regular_rows(block, states.clone(), &may_slide);
        Some((Self { states, inverse_pivots, next_shares, runs }, dependence))
    }

    /// Gives each state, from the last, the value that its row asks for.
    pub(super) fn pull(&self, block: &Block, rhs: impl Rhs, x: &mut [f64]) {
        let mut end = self.states.end;
        for run in &self.runs {
            self.pull_irregular(block, run.states.end..end, rhs, x);
            match block.rows.row(run.states.start).0.len() {
                2 => self.pull_run::<2>(block, run, rhs, x),
                3 => self.pull_run::<3>(block, run, rhs, x),
                4 => self.pull_run::<4>(block, run, rhs, x),
                5 => self.pull_run::<5>(block, run, rhs, x),
                6 => self.pull_run::<6>(block, run, rhs, x),
                7 => self.pull_run::<7>(block, run, rhs, x),
                8 => self.pull_run::<8>(block, run, rhs, x),
                // Two dice.
                11 => self.pull_run::<11>(block, run, rhs, x),
                _ => self.pull_irregular(block, run.states.clone(), rhs, x),
            }
            end = run.states.start;
        }
        self.pull_irregular(block, self.states.start..end, rhs, x);
    }

    /// Like [`pull`](Self::pull), but from the old values alone.
    pub(super) fn pull_from_old(&self, block: &Block, rhs: Option<&[f64]>, x: &mut [f64]) {
        let is_blank = x.iter().all(|&value| value == 0.0);
        let values: Vec<f64> = (self.states.clone().zip(&self.inverse_pivots))
            .map(|(state, inverse_pivot)| {
                let (targets, weights) = block.rows.row(state);
                let own = std::mem::take(&mut x[state]);
                let ahead = if is_blank { 0.0 } else { long_sum(targets, weights, x) };
                x[state] = own;
                (rhs.map_or(0.0, |rhs| rhs[state]) + ahead) * inverse_pivot
            })
            .collect();
        x[self.states.clone()].copy_from_slice(&values);
    }

    #[inline(never)]
    fn pull_irregular(&self, block: &Block, states: Range<usize>, rhs: impl Rhs, x: &mut [f64]) {
        let (row_of, first) = (block.rows.row_reader(), states.start);
        self.pull_rows(states, |index| row_of(first + index), rhs, x);
    }

    /// With its length known, a row is straight code.
    #[inline(never)]
    fn pull_run<const N: usize>(
        &self,
        block: &Block,
        run: &RegularRows,
        rhs: impl Rhs,
        x: &mut [f64],
    ) {
        let states = run.states.clone();
        let (targets, weights) = block.rows.stretch(states.clone());
        let weights = weights.as_chunks::<N>().0;
        if run.stride == Stride::Slide {
            return self.pull_sliding(states, (targets, &weights[0]), rhs, x);
        }
        let targets = &targets.as_chunks::<N>().0[..states.len()];
        let step = usize::from(run.stride == Stride::Whole);
        self.pull_rows(states, |index| (&targets[index], &weights[index * step]), rhs, x);
    }

    #[inline(always)]
    fn pull_rows<'r>(
        &self,
        states: Range<usize>,
        row: impl Fn(usize) -> (&'r [u32], &'r [f64]),
        rhs: impl Rhs,
        x: &mut [f64],
    ) {
        let inverse_pivots =
            &self.inverse_pivots[states.start - self.states.start..][..states.len()];
        let next_shares = &self.next_shares[states.start - self.states.start..][..states.len()];
        // Each value waits for the one before. So that it need not wait for memory too, that one is
        // kept in `last`, and stored a row late.
        let mut last = x.get_mut(states.end).map_or(0.0, std::mem::take);
        for index in (0..states.len()).rev() {
            let state = states.start + index;
            let (targets, weights) = row(index);
            // So a move to the state itself adds nothing.
            x[state] = 0.0;
            let sum = if targets.len() < LONG_ROW {
                let terms = targets.iter().zip(weights);
                terms.fold(rhs.at(state, 1.0), |sum, (&to, weight)| sum + weight * x[to as usize])
            } else {
                rhs.at(state, 1.0) + long_sum(targets, weights, x)
            };
            if let Some(next) = x.get_mut(state + 1) {
                *next = last;
            }
            last = sum * inverse_pivots[index] + next_shares[index] * last;
        }
        if let Some(first) = x.get_mut(states.start) {
            *first = last;
        }
    }

    /// Reads one value for each row, and hands it on to the rows that share it.
    #[inline(always)]
    fn pull_sliding<const N: usize>(
        &self,
        states: Range<usize>,
        (targets, weights): (&[u32], &[f64; N]),
        rhs: impl Rhs,
        x: &mut [f64],
    ) {
        let inverse_pivot = self.inverse_pivots[states.start - self.states.start];
        let shares = weights.map(|weight| weight * inverse_pivot);
        let (entering, beyond) = targets.split_at(states.len());
        // What the values read so far add to each of the coming rows.
        let mut coming = [0.0; N];
        let mut take_in = |value: f64| {
            let sum = coming[0] + shares[0] * value;
            coming =
                from_fn(|k| if k + 1 < N { coming[k + 1] + shares[k + 1] * value } else { -0.0 });
            sum
        };
        for &to in beyond.iter().rev() {
            take_in(x[to as usize]);
        }
        let mut last = x.get(states.end).copied().unwrap_or(0.0);
        for (index, &to) in entering.iter().enumerate().rev() {
            let state = states.start + index;
            let value = if to as usize == state + 1 { last } else { x[to as usize] };
            last = take_in(value) + rhs.at(state, inverse_pivot);
            x[state] = last;
        }
    }
}

#[inline(never)]
fn long_sum(targets: &[u32], weights: &[f64], x: &[f64]) -> f64 {
    vectorised(
        #[inline(always)]
        || gather(targets, weights, x, 0.0).0,
    )
}
