//! Quick attempts on a whole chain at once, before any look at its components.
//!
//! Most games that people ask about are won from every state. Success here proves that: positive
//! pivots, or a certificate, exist only if every state reaches a pinned one. On any doubt these
//! return `None`, and the general solver starts afresh.

use std::borrow::Cow;

use super::block::{Block, Side};
use super::certificate::Equation;
use super::cost;
use super::direct::{
    Equations, Fill, FrontFactors, Log, eliminate, elimination_error, lost_to_underflow,
};
use super::iterative::Sweeps;
use super::report::{Method, Report};
use super::sparse::SparseRows;
use crate::numeric::{Floating, PROMISED_ERROR, PROMISED_FLOOR, dot, largest};

/// An iteration that needs more sweeps than this may not be the best method.
const SWEEPS: usize = 66;

/// Past this many states, rounding would seldom let a streamed result pass.
const MOST_STREAMED: usize = 3_000_000;

/// Longer times are left to the solver that watches for underflow.
const LONGEST_TIME: f64 = 1e80;

/// Eliminates rows as they are read, storing no matrix. `rhs` is given a state's total weight.
///
/// If the solution `counts_moves`, it bounds how many rows add their rounding along a walk.
pub(crate) fn streamed_times<R: IntoIterator<Item = (usize, f64)>>(
    pinned: &[bool],
    moves: impl Fn(usize) -> R,
    rhs: impl Fn(usize, f64) -> f64,
    counts_moves: bool,
) -> Option<Vec<f64>> {
    let states = pinned.len();
    if states > MOST_STREAMED {
        return None;
    }
    let (equations, mut lengths) = (Streamed { pinned, moves, rhs }, RowLengths::default());
    let times = eliminate(&Floating::default(), &equations, Fill::narrow(states), &mut lengths)?;
    let longest = largest(times.iter().copied());
    let visited = if counts_moves { states.min(longest as usize) } else { states };
    let error =
        elimination_error(visited, lengths.total.min(visited.saturating_mul(lengths.longest)));
    (longest < LONGEST_TIME && error <= PROMISED_ERROR).then_some(times)
}

/// Solves a small dense chain by elimination, or a well-mixed one by a short iteration.
pub(crate) fn tangled_times(
    rows: &SparseRows,
    pinned: Vec<bool>,
    rhs: impl Fn(usize) -> f64,
) -> Option<Vec<f64>> {
    crate::memory::check(rows.len(), 16 * size_of::<f64>()).ok()?;
    let block = Block::new(Cow::Borrowed(rows), pinned);
    let entry = |(state, &is_pinned): (usize, &bool)| {
        if is_pinned { 0.0 } else { if_moderate(rows.totals()[state], rhs(state)) }
    };
    let rhs = || block.pinned.iter().enumerate().map(entry).collect::<Vec<_>>();
    let times = if cost::dense_elimination(&block) <= cost::shortest_iteration(&block) {
        let mut times = rhs();
        FrontFactors::dense(&block)?.solve(Side::Plain, &mut times);
        times
    } else {
        // Short moves mean a long way across, and so many sweeps.
        let sweeps = Sweeps::new(&block).filter(|sweeps| sweeps.reach >= block.len() / 16)?;
        sweeps
            .solve(Equation::new(&block, Side::Plain, &rhs(), 0.9 * PROMISED_ERROR), SWEEPS)?
            .values
    };
    (largest(times.iter().copied()) < LONGEST_TIME).then_some(times)
}

/// The time spent in each of `states` from each of them, row by row, if a dense inverse is both the
/// cheapest way to it and safe from underflow.
pub(crate) fn dense_visits(
    rows: &SparseRows,
    states: &[u32],
    rhs: impl Fn(usize) -> f64,
) -> Option<(Vec<f64>, Report)> {
    let block = Block::of_states(rows, states);
    let row_by_row = states.len() as f64 * 8.0 * cost::sweep(&block);
    if states.is_empty() || 4.0 * cost::dense_elimination(&block) > row_by_row {
        return None;
    }
    crate::memory::check(states.len().pow(2), 3 * size_of::<f64>()).ok()?;
    let totals = &block.rows.totals()[..states.len()];
    let times =
        states.iter().zip(totals).map(|(&state, &total)| if_moderate(total, rhs(state as usize)));
    let times: Vec<f64> = times.collect();
    let mut visits = FrontFactors::dense_inverse(&block)?;
    let longest_stay = largest(visits.chunks(states.len()).map(|row| dot(row, totals)));
    let lost = lost_to_underflow(totals, longest_stay, largest(visits.iter().copied()));
    for row in visits.chunks_mut(states.len()) {
        row.iter_mut().zip(&times).for_each(|(entry, time)| *entry *= time);
    }
    let report =
        Report::of_elimination(Method::DenseElimination, elimination_error(states.len(), 0));
    (lost * largest(times) <= PROMISED_FLOOR).then_some((visits, report))
}

/// NaN for weights so extreme that underflow could matter, even below [`LONGEST_TIME`].
#[inline]
fn if_moderate(total: f64, rhs: f64) -> f64 {
    if (1e-30..1e30).contains(&total) { rhs } else { f64::NAN }
}

#[derive(Default)]
struct RowLengths {
    total: usize,
    longest: usize,
}

impl Log<f64> for RowLengths {
    #[inline]
    fn read(&mut self, moves: usize) {
        self.total += moves;
        self.longest = self.longest.max(moves);
    }
}

struct Streamed<'a, M, B> {
    pinned: &'a [bool],
    moves: M,
    rhs: B,
}

impl<M, R, B> Equations<f64> for Streamed<'_, M, B>
where
    M: Fn(usize) -> R,
    R: IntoIterator<Item = (usize, f64)>,
    B: Fn(usize, f64) -> f64,
{
    fn len(&self) -> usize {
        self.pinned.len()
    }

    #[inline]
    fn is_pinned(&self, state: usize) -> bool {
        self.pinned[state]
    }

    /// A bad weight becomes a move to no state, which stops the elimination.
    #[inline]
    fn moves(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let moves = (self.moves)(state).into_iter();
        moves.map(|(to, weight)| (if weight >= 0.0 { to } else { usize::MAX }, weight))
    }

    #[inline]
    fn rhs(&self, state: usize, total: f64) -> f64 {
        if_moderate(total, (self.rhs)(state, total))
    }
}
