//! A set of equations that one method solves.

use std::borrow::Cow;

use super::sparse::SparseRows;
use crate::numeric::{Doubled, ROUNDOFF, compensated_sum};
use crate::threads::{self, Shared};

/// Which way to read the equations.
///
/// With `w` the weights between different states and `d` their row sums, the matrix is
/// `A = diag(d) - w` over the free states. A move from a state to itself drops out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// `A x = b`: what lies ahead of each state, such as time.
    Plain,
    /// `Aᵀ x = b`: what flows into each state, such as visits.
    Transposed,
}

/// A chain in which some states are pinned to 0, and the others are the unknowns.
#[derive(Debug)]
pub(crate) struct Block<'a> {
    pub(crate) rows: Cow<'a, SparseRows>,
    pub(crate) pinned: Vec<bool>,
    transposed: Shared<Transposed>,
}

/// A block by columns.
#[derive(Debug)]
pub(crate) struct Transposed {
    /// For each free state, the moves into it from other free states.
    pub(crate) rows: SparseRows,
    /// Each state's [`pivot`](Block::pivot), which flows must balance to more digits than `f64` has.
    pub(crate) pivots: Vec<Doubled>,
    /// The most that one of those is off, relatively.
    pub(crate) pivot_error: f64,
}

impl<'a> Block<'a> {
    pub(crate) fn new(rows: Cow<'a, SparseRows>, pinned: Vec<bool>) -> Self {
        Self { rows, pinned, transposed: Shared::new() }
    }

    pub(crate) fn transposed(&self) -> &Transposed {
        self.transposed.get_or_init(|| {
            let pivot = |state| {
                self.moves(state).fold(Doubled::default(), |sum, (_, weight)| sum + weight.into())
            };
            let is_kept =
                |from: usize, to: usize| from != to && !self.pinned[from] && !self.pinned[to];
            let (rows, pivots) = threads::join(
                self.pieces() > 1,
                || self.rows.transposed(is_kept),
                || (0..self.len()).map(pivot).collect(),
            );
            let longest_row =
                (0..self.len()).map(|state| self.rows.targets(state).len()).max().unwrap_or(0);
            Transposed { rows, pivots, pivot_error: 2.0 * longest_row as f64 * ROUNDOFF * ROUNDOFF }
        })
    }

    /// The rows of `states`, renumbered by `index`, with one last, pinned state for all the others.
    pub(crate) fn extract(
        rows: &SparseRows,
        states: &[u32],
        index: impl Fn(usize) -> usize,
    ) -> Block<'static> {
        let outside = states.len();
        let rows = rows.renumbered(states, |state| index(state).min(outside) as u32);
        let mut pinned = vec![false; outside + 1];
        pinned[outside] = true;
        Block::new(Cow::Owned(rows), pinned)
    }

    /// Like [`extract`](Self::extract), numbering `states` in their order.
    pub(crate) fn of_states(rows: &SparseRows, states: &[u32]) -> Block<'static> {
        let position = positions(states, rows.len());
        Self::extract(rows, states, |state| position[state] as usize)
    }

    /// How many states there are, pinned ones included.
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn is_dense(&self) -> bool {
        self.len() > 256 && self.rows.entry_count() / self.len() > self.len() / 4
    }

    /// How many threads a pass over the rows can use.
    pub(crate) fn pieces(&self) -> usize {
        // Entries that rows share are read from the nearest cache.
        let work = self.rows.stored_count().max(self.rows.entry_count() / 8);
        threads::pieces(work, 150_000)
    }

    pub(crate) fn free_states(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len()).filter(|&state| !self.pinned[state])
    }

    /// The moves of `state` to other states.
    #[inline]
    pub(crate) fn moves(&self, state: usize) -> impl Iterator<Item = (usize, f64)> {
        self.rows.moves(state).filter(move |&(to, _)| to != state)
    }

    /// The sum of the weights of those moves.
    pub(crate) fn pivot(&self, state: usize) -> f64 {
        compensated_sum(self.moves(state).map(|(_, weight)| weight))
    }
}

/// The place of each of `0..count` in `order`; `u32::MAX` for those that are not in it.
pub(crate) fn positions(order: &[u32], count: usize) -> Vec<u32> {
    let mut position = vec![u32::MAX; count];
    for (place, &item) in order.iter().enumerate() {
        position[item as usize] = place as u32;
    }
    position
}
