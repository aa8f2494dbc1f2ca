//! Quick attempts on a whole game at once, before any look at its components.
//!
//! Most games that people ask about are won from every state. Success here proves that: positive
//! pivots, or a certificate, exist only if every state reaches a goal. On any doubt these return
//! `None`, and the general solver starts afresh.

use std::borrow::Cow;

use super::arithmetic::Floats;
use super::block::{Block, Side};
use super::multifrontal::FrontFactors;
use super::rows::{Equations, Fill, Log, eliminate};
use super::sweeps::Sweeps;
use super::vector::{dot, largest};
use super::{PROMISED_ERROR, cost, elimination_error, lost_to_underflow};
use crate::markov::{Clock, Game, Method, Report, TransitionMatrix};

/// An iteration that needs more sweeps than this may not be the best method.
const SWEEPS: usize = 66;

/// Past this many states, rounding would seldom let a streamed result pass.
const MOST_STREAMED: usize = 3_000_000;

/// Longer times are left to the solver that watches for underflow.
const LONGEST_TIME: f64 = 1e80;

/// Eliminates the game's rows as they are read, storing no matrix.
pub(crate) fn streamed_times(game: &impl Game) -> Option<Vec<f64>> {
    let states = game.state_count();
    if states > MOST_STREAMED {
        return None;
    }
    let (equations, mut lengths) =
        (Streamed { game, states, clock: game.clock() }, RowLengths::default());
    let times = eliminate(&Floats, &equations, Fill::narrow(states), &mut lengths)?;
    let longest = largest(times.iter().copied());
    // Only the rows that play passes through add their rounding, and it has no time for more.
    let counts_visits = equations.clock == Clock::Steps
        && !game.stored_matrix().is_some_and(TransitionMatrix::has_instants);
    let visited = if counts_visits { states.min(longest as usize) } else { states };
    let error =
        elimination_error(visited, lengths.total.min(visited.saturating_mul(lengths.longest)));
    (longest < LONGEST_TIME && error <= PROMISED_ERROR).then_some(times)
}

/// Solves a small dense game by elimination, or a well-mixed one by a short iteration.
pub(crate) fn tangled_times(matrix: &TransitionMatrix, is_goal: Vec<bool>) -> Option<Vec<f64>> {
    let block = Block { matrix: Cow::Borrowed(matrix), pinned: is_goal };
    let load = |(state, &is_goal)| {
        if is_goal { 0.0 } else { time_load(matrix, state) }
    };
    let loads = || block.pinned.iter().enumerate().map(load).collect::<Vec<_>>();
    let times = if cost::dense_elimination(&block) <= cost::shortest_iteration(&block) {
        let mut times = loads();
        FrontFactors::dense(&block)?.solve(Side::Ahead, &mut times);
        times
    } else {
        // Short moves mean a long way across, and so many sweeps.
        let sweeps = Sweeps::new(&block).filter(|sweeps| sweeps.reach >= block.len() / 16)?;
        sweeps.solve(&block, Side::Ahead, &loads(), 0.9 * PROMISED_ERROR, SWEEPS)?.values
    };
    (largest(times.iter().copied()) < LONGEST_TIME).then_some(times)
}

/// The time spent in each of `states` from each of them, row by row, if a dense inverse is both the
/// cheapest way to it and safe from underflow.
pub(crate) fn dense_visits(
    matrix: &TransitionMatrix,
    states: &[u32],
) -> Option<(Vec<f64>, Report)> {
    let block = Block::of_states(matrix, states);
    let loads: Vec<f64> = states.iter().map(|&s| time_load(matrix, s as usize)).collect();
    let row_by_row = states.len() as f64 * 8.0 * cost::sweep(&block);
    if states.is_empty() || 4.0 * cost::dense_elimination(&block) > row_by_row {
        return None;
    }
    let mut visits = FrontFactors::dense_inverse(&block)?;
    let totals = &block.matrix.totals()[..states.len()];
    let longest_stay = largest(visits.chunks(states.len()).map(|row| dot(row, totals)));
    let lost = lost_to_underflow(totals, longest_stay, largest(visits.iter().copied()));
    for row in visits.chunks_mut(states.len()) {
        row.iter_mut().zip(&loads).for_each(|(entry, load)| *entry *= load);
    }
    let report =
        Report::of_elimination(Method::DenseElimination, elimination_error(states.len(), 0));
    (lost * largest(loads) <= 1e-300).then_some((visits, report))
}

/// NaN for weights so extreme that underflow could matter, even below [`LONGEST_TIME`].
#[inline]
fn if_moderate(total: f64, load: f64) -> f64 {
    if (1e-30..1e30).contains(&total) { load } else { f64::NAN }
}

#[inline]
fn time_load(matrix: &TransitionMatrix, state: usize) -> f64 {
    if_moderate(matrix.totals()[state], matrix.time_weight(state))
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

struct Streamed<'a, G> {
    game: &'a G,
    states: usize,
    clock: Clock,
}

impl<G: Game> Equations<f64> for Streamed<'_, G> {
    fn len(&self) -> usize {
        self.states
    }

    #[inline]
    fn is_pinned(&self, state: usize) -> bool {
        self.game.is_goal(state)
    }

    #[inline]
    fn moves(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let moves = self.game.transitions(state).into_iter();
        moves.map(|(to, weight)| (if weight >= 0.0 { to } else { usize::MAX }, weight))
    }

    #[inline]
    fn load(&self, state: usize, total: f64) -> f64 {
        match self.game.stored_matrix() {
            Some(matrix) => time_load(matrix, state),
            None => if_moderate(total, if self.clock == Clock::Steps { total } else { 1.0 }),
        }
    }
}
