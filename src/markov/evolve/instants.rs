//! Passes a distribution through the instant states of a chain, within one step.
//!
//! Their equations are eliminated once, into a flat list of updates to a vector. That vector has a
//! *slot* for each state that takes time, in order, and then slots for the instant ones.

use crate::graph::Components;
use crate::linear::{Block, Fill, RowFactors, order_for_rows};
use crate::markov::error::MarkovError;
use crate::markov::model::{MAX_TRANSITIONS, TransitionMatrix};
use crate::memory;
use crate::numeric::{sum, sum_depth};

/// `vector[to] += factor * vector[from]`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Update {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) factor: f64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Instants {
    /// How many states take time. They come first in the matrix.
    pub(super) timed: usize,
    /// For each instant state, its slot and its inverse pivot.
    passed: Vec<(u32, f64)>,
    /// The state whose moves lead on from each slot; empty if there are no instant states.
    sources: Vec<u32>,
    pub(super) updates: Vec<Update>,
    /// An estimate of the roundings that the updates add to one step.
    pub(super) roundings: usize,
}

impl Instants {
    pub(super) fn new(matrix: &TransitionMatrix, timed: usize) -> Result<Self, MarkovError> {
        let rows = &*matrix.rows;
        if timed == rows.len() {
            return Ok(Self { timed, ..Self::default() });
        }
        let sources = slot_sources(matrix, timed);
        let mut slots = vec![0; rows.len()];
        sources.iter().zip(0..).for_each(|(&state, slot)| slots[state as usize] = slot);

        let mut updates = Vec::new();
        for from in (0..timed).filter(|&state| sources[state] as usize == state) {
            let entering = rows.moves(from).filter(|&(to, _)| to >= timed);
            updates.extend(entering.map(|(to, weight)| Update {
                from: from as u32,
                to: slots[to],
                factor: weight / rows.totals()[from],
            }));
        }
        let (order, factors) = factorise(matrix, timed)?;
        let slot_of = |place: u32| Some(slots[*order.get(place as usize)? as usize]);
        let within = factors.transposed_updates().into_iter();
        updates.extend(within.filter_map(|(from, to, factor)| {
            Some(Update { from: slot_of(from)?, to: slot_of(to)?, factor })
        }));
        let mut passed = vec![(0, 0.0); order.len()];
        for (place, &state) in order.iter().enumerate() {
            passed[state as usize - timed] = (slots[state as usize], factors.inverse_pivot(place));
        }
        let roundings = roundings(&updates, sources.len());
        Ok(Self { timed, passed, sources, updates, roundings })
    }

    pub(super) fn slots(&self) -> usize {
        self.timed.max(self.sources.len())
    }

    pub(super) fn slot_of(&self, state: usize) -> usize {
        state.checked_sub(self.timed).map_or(state, |instant| self.passed[instant].0 as usize)
    }

    /// Calls `visit` with each move from a slot to a state that takes time, and its chance once the
    /// updates are made. Returns the most roundings in any of those.
    pub(super) fn for_each_move(
        &self,
        matrix: &TransitionMatrix,
        mut visit: impl FnMut(u32, u32, f64),
    ) -> usize {
        let mut longest_row = 0;
        for slot in 0..self.slots() as u32 {
            let state = self.sources.get(slot as usize).map_or(slot, |&state| state) as usize;
            let (targets, weights) = matrix.rows.row(state);
            let inverse_pivot = state.checked_sub(self.timed).map(|instant| self.passed[instant].1);
            let total = sum(weights);
            for (&to, weight) in
                targets.iter().zip(weights).filter(|(to, _)| (**to as usize) < self.timed)
            {
                visit(slot, to, inverse_pivot.map_or(weight / total, |inverse| weight * inverse));
            }
            if targets.is_empty() {
                visit(slot, slot, 1.0);
            }
            longest_row = longest_row.max(targets.len());
        }
        sum_depth(longest_row) + 1
    }
}

/// A state whose only move is to an instant one lends that its slot, which saves an update. The
/// other instant states follow by their distance from a timed one, which keeps a board's rows regular.
fn slot_sources(matrix: &TransitionMatrix, timed: usize) -> Vec<u32> {
    let mut sources: Vec<u32> = (0..timed as u32).collect();
    let mut has_slot: Vec<bool> = (0..matrix.rows.len()).map(|state| state < timed).collect();
    let mut claim = |state: u32| !std::mem::replace(&mut has_slot[state as usize], true);
    for source in &mut sources {
        if let &[only] = matrix.rows.targets(*source as usize)
            && claim(only)
        {
            *source = only;
        }
    }
    let mut level = 0..timed;
    while !level.is_empty() {
        for slot in level.clone() {
            let targets = matrix.rows.targets(sources[slot] as usize);
            sources.extend(targets.iter().filter(|&&to| claim(to)));
        }
        level = level.end..sources.len();
        sources[level.clone()].sort_unstable();
    }
    sources.extend((0..matrix.rows.len() as u32).filter(|&state| claim(state)));
    sources
}

/// The instant states in their order of elimination, with the factors.
fn factorise(
    matrix: &TransitionMatrix,
    timed: usize,
) -> Result<(Vec<u32>, RowFactors<f64>), MarkovError> {
    let rows = &*matrix.rows;
    let order: Vec<u32> = (timed as u32..rows.len() as u32).collect();
    if let Some(factors) =
        RowFactors::new(&Block::of_states(rows, &order), Fill::narrow(order.len()))
    {
        return Ok((order, factors));
    }
    let onward = |state| if state < timed { &[] } else { rows.targets(state) };
    let components = Components::new(rows.len(), timed..rows.len(), onward);
    let order = components.iter().rev().flatten().copied().filter(|&state| state as usize >= timed);
    let too_large = MarkovError::TooLarge {
        what: "moves between instant states, once eliminated",
        limit: MAX_TRANSITIONS,
    };
    let (order, work) =
        order_for_rows(rows, &order.collect::<Vec<_>>()).ok_or(too_large.clone())?;
    if work > 10.0 * MAX_TRANSITIONS as f64 {
        return Err(too_large);
    }
    memory::check(work.powf(2.0 / 3.0) as usize, 8 * size_of::<Update>())?;
    let factors = RowFactors::new(&Block::of_states(rows, &order), Fill::ANY);
    Ok((order, factors.ok_or(MarkovError::Overflow)?))
}

/// A few roundings for each update that a step is expected to pass, or for each slot if fewer.
fn roundings(updates: &[Update], slots: usize) -> usize {
    let mut passed = vec![0.0; slots];
    for &Update { from, to, factor } in updates.iter().rev() {
        passed[from as usize] += factor * (1.0 + passed[to as usize]);
    }
    (2.0 + 8.0 * passed.into_iter().fold(0.0, f64::max).min(slots as f64)) as usize
}
