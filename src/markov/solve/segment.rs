//! The rows that one thread sweeps.

use std::ops::Range;

use super::arithmetic::{Arithmetic, Floats};
use super::block::Block;
use super::vector::{LONG_ROW, gather, vectorised};

/// The row lengths for which a sliding run has its own loop: common dice, and two d6.
const WINDOWS: [usize; 6] = [3, 4, 6, 8, 11, 12];

/// Fewer rows than this are not worth a run.
const SHORTEST_RUN: usize = 16;

#[derive(Debug)]
pub(super) struct Segment {
    pub(super) states: Range<usize>,
    /// For each of its states; 0 for a pinned one.
    pub(super) inverse_pivots: Vec<f64>,
    /// Stretches, last first, in which each row's targets are the next row's slid along by one, as
    /// on a race board. There a sweep reads one value for each row, and keeps the rest at hand.
    runs: Vec<Range<usize>>,
}

/// What a segment's rows need of the other states.
pub(super) struct Needs {
    /// For each state of the block, whether its value is read before it is swept.
    pub(super) early: Vec<bool>,
    /// The longest move back, in states.
    pub(super) reach: usize,
}

impl Segment {
    /// `None` if some free state cannot move.
    pub(super) fn new(block: &Block, states: Range<usize>) -> Option<(Self, Needs)> {
        let mut inverse_pivots = vec![0.0; states.len()];
        let mut needs = Needs { early: vec![false; block.len()], reach: 0 };
        let (mut runs, mut run_end) = (Vec::new(), states.end);
        let mut marked: &[u32] = &[];
        for state in states.clone().rev() {
            let (targets, weights) = block.matrix.row(state);
            let is_plain = !block.pinned[state] && !targets.contains(&(state as u32));
            if !(is_plain && block.matrix.slides(state)) {
                runs.extend(long_run(block, state + 1..run_end));
                run_end = state + usize::from(is_plain);
            }
            if block.pinned[state] {
                continue;
            }
            // A later row with the same targets has marked all that this one needs.
            if !std::ptr::eq(targets, marked) {
                let is_early = |&to: &usize| to < state || to >= states.end;
                let fresh = if state + 1 < run_end { &targets[..1] } else { targets };
                for to in fresh.iter().map(|&to| to as usize).filter(is_early) {
                    needs.early[to] = true;
                    needs.reach = needs.reach.max(state.saturating_sub(to));
                }
                marked = targets;
            }
            let total = block.matrix.totals()[state];
            let stays = targets.iter().zip(weights).filter(|(to, _)| **to as usize == state);
            let stay = if is_plain { 0.0 } else { stays.map(|(_, weight)| weight).sum() };
            let pivot = if stay <= total / 2.0 { total - stay } else { block.pivot(state) };
            inverse_pivots[state - states.start] = Floats.inverse(pivot)?;
        }
        runs.extend(long_run(block, states.start..run_end));
        Some((Self { states, inverse_pivots, runs }, needs))
    }

    /// Gives each state, from the last, the value that its row asks for.
    pub(super) fn pull(&self, block: &Block, load: impl Fn(usize) -> f64 + Copy, x: &mut [f64]) {
        let mut end = self.states.end;
        for run in &self.runs {
            self.pull_rows(block, run.end..end, load, x);
            match block.matrix.row(run.start).0.len() {
                3 => self.pull_run::<3>(block, run.clone(), load, x),
                4 => self.pull_run::<4>(block, run.clone(), load, x),
                6 => self.pull_run::<6>(block, run.clone(), load, x),
                8 => self.pull_run::<8>(block, run.clone(), load, x),
                11 => self.pull_run::<11>(block, run.clone(), load, x),
                _ => self.pull_run::<12>(block, run.clone(), load, x),
            }
            end = run.start;
        }
        self.pull_rows(block, self.states.start..end, load, x);
    }

    /// Like [`pull`](Self::pull), but from the old values alone.
    pub(super) fn pull_from_old(&self, block: &Block, load: Option<&[f64]>, x: &mut [f64]) {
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
    fn pull_rows(
        &self,
        block: &Block,
        states: Range<usize>,
        load: impl Fn(usize) -> f64,
        x: &mut [f64],
    ) {
        let row_of = block.matrix.row_reader();
        let inverse_pivots =
            &self.inverse_pivots[states.start - self.states.start..][..states.len()];
        for (index, &inverse_pivot) in inverse_pivots.iter().enumerate().rev() {
            let state = states.start + index;
            let (targets, weights) = row_of(state);
            // So a move to the state itself adds nothing.
            x[state] = 0.0;
            // Backwards, since the first target tends to be the value that is ready last.
            let sum = |length: usize| {
                let terms = targets[..length].iter().zip(&weights[..length]);
                terms.rfold(load(state), |sum, (&to, weight)| sum + weight * x[to as usize])
            };
            // With its length known, a row is straight code.
            let sum = match targets.len() {
                3 => sum(3),
                4 => sum(4),
                5 => sum(5),
                6 => sum(6),
                length @ ..LONG_ROW => sum(length),
                _ => load(state) + long_sum(targets, weights, x),
            };
            x[state] = sum * inverse_pivot;
        }
    }

    #[inline(never)]
    fn pull_run<const N: usize>(
        &self,
        block: &Block,
        run: Range<usize>,
        load: impl Fn(usize) -> f64,
        x: &mut [f64],
    ) {
        let inverse_pivot = self.inverse_pivots[run.start - self.states.start];
        let (targets, weights) = block.matrix.sliding_rows(run.clone());
        let shares: [f64; N] = std::array::from_fn(|k| weights[k] * inverse_pivot);
        let (entering, beyond) = targets.split_at(run.len());
        let mut window: [f64; N] =
            std::array::from_fn(|k| beyond.get(k).map_or(0.0, |&to| x[to as usize]));
        let mut last = x.get(run.end).copied().unwrap_or(0.0);
        for (index, &to) in entering.iter().enumerate().rev() {
            let state = run.start + index;
            // Each value waits for the one before, so that one is not reloaded, and is added last.
            let first = if to as usize == state + 1 { last } else { x[to as usize] };
            window = std::array::from_fn(|k| if k == 0 { first } else { window[k - 1] });
            last = (0..N).rfold(load(state) * inverse_pivot, |sum, k| sum + shares[k] * window[k]);
            x[state] = last;
        }
    }
}

fn long_run(block: &Block, states: Range<usize>) -> Option<Range<usize>> {
    let is_long = states.len() >= SHORTEST_RUN;
    (is_long && WINDOWS.contains(&block.matrix.row(states.start).0.len())).then_some(states)
}

#[inline(never)]
fn long_sum(targets: &[u32], weights: &[f64], x: &[f64]) -> f64 {
    vectorised(
        #[inline(always)]
        || gather(targets, weights, x, 0.0).0,
    )
}
