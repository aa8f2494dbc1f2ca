//! Sparse elimination, one row at a time from the last state to the first.
//!
//! Each row is reduced to `x = value + Σ share·x[earlier]`. Its pivot is the sum of what remains in
//! it (Grassmann, Taksar and Heyman), never a difference. As soon as no reduced row refers to an
//! earlier state, those rows are solved and forgotten: a race board needs a few rows at a time.

use std::collections::BinaryHeap;

use super::arithmetic::Arithmetic;
use crate::markov::MAX_TRANSITIONS;

/// Equations in the form that [`eliminate`] reads.
pub(crate) trait Equations<V> {
    fn len(&self) -> usize;

    fn is_pinned(&self, state: usize) -> bool;

    /// The state's row. A move to no state stops the elimination.
    fn moves(&self, state: usize) -> impl IntoIterator<Item = (usize, V)>;

    /// The right-hand side of a state whose moves weigh `total`.
    fn load(&self, state: usize, total: V) -> V;
}

/// Hears each step of an elimination. `()` ignores them.
pub(crate) trait Log<V> {
    /// The current row took in `weight` times the row of the later `state`.
    fn substituted(&mut self, _state: usize, _weight: V) {}

    /// The current row is finished.
    fn reduced(&mut self, _inverse_pivot: V, _shares: &[(u32, V)]) {}

    /// Every state from `first` on is solved.
    fn solved(&mut self, _first: usize) {}
}

impl<V> Log<V> for () {}

/// How much fill to bear before giving up.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Fill {
    /// The most shares in one reduced row.
    pub(crate) width: usize,
    /// The most substitutions for filled-in entries, on average, for each move read.
    pub(crate) per_move: usize,
}

impl Fill {
    pub(crate) const ANY: Self = Self { width: usize::MAX, per_move: usize::MAX };

    /// Up to here, no other method is faster on this many states.
    pub(crate) fn narrow(states: usize) -> Self {
        Self { width: (states / 4).clamp(12, 32), per_move: 16 }
    }
}

/// A reduced row that is not solved yet. Its value is in the solution vector.
struct OpenRow<V> {
    /// The share that goes to pinned and solved states.
    exit: V,
    shares: std::ops::Range<usize>,
}

/// The row being reduced, as a sparse accumulator.
struct WorkingRow<V> {
    entries: Vec<(u32, V)>,
    /// Where each state was last put in `entries`. Stale slots are told by the state found there.
    slots: Vec<u32>,
    /// The entries that filled in at later states, and must be substituted in turn.
    pending: BinaryHeap<u32>,
}

impl<V: Copy> WorkingRow<V> {
    #[inline(always)]
    fn add(&mut self, numbers: &impl Arithmetic<Value = V>, state: usize, to: u32, weight: V) {
        let slot = &mut self.slots[to as usize];
        match self.entries.get_mut(*slot as usize) {
            Some(entry) if entry.0 == to => entry.1 = numbers.add(entry.1, weight),
            _ => {
                *slot = self.entries.len() as u32;
                self.entries.push((to, weight));
                if to as usize > state {
                    self.pending.push(to);
                }
            }
        }
    }

    #[inline]
    fn next_pending(&mut self) -> Option<(usize, V)> {
        let to = self.pending.pop()? as usize;
        Some((to, self.entries[self.slots[to] as usize].1))
    }
}

/// Solves the equations, unless a pivot vanishes or the rows fill in past `fill`.
pub(crate) fn eliminate<A: Arithmetic>(
    numbers: &A,
    equations: &impl Equations<A::Value>,
    fill: Fill,
    log: &mut impl Log<A::Value>,
) -> Option<Vec<A::Value>> {
    let (states, zero) = (equations.len(), numbers.zero());
    let mut values = vec![zero; states];
    let mut row =
        WorkingRow { entries: Vec::new(), slots: vec![0; states], pending: BinaryHeap::new() };
    // `open[k]` is the row of state `solved - 1 - k`, and none refers to a state before `reach`.
    let mut open: Vec<OpenRow<A::Value>> = Vec::with_capacity(states.min(128));
    let mut shares: Vec<(u32, A::Value)> = Vec::with_capacity(states.min(128) * 8);
    let (mut solved, mut reach) = (states, states);
    let (mut moves_read, mut filled_in) = (0, 0);

    for state in (0..states).rev() {
        let first_share = shares.len();
        let (mut exit, mut inverse_pivot) = (numbers.one(), zero);
        if !equations.is_pinned(state) {
            let (mut total, mut value) = (zero, zero);
            exit = zero;
            let mut substitute = |to: usize, weight, row: &mut WorkingRow<A::Value>| {
                numbers.accumulate(&mut value, weight, *values.get(to)?);
                log.substituted(to, weight);
                if to >= solved {
                    exit = numbers.add(exit, weight);
                    return Some(());
                }
                let later = &open[solved - 1 - to];
                numbers.accumulate(&mut exit, weight, later.exit);
                for &(next, share) in &shares[later.shares.clone()] {
                    row.add(numbers, state, next, numbers.mul(weight, share));
                }
                Some(())
            };
            let mut pinned_weight = zero;
            for (to, weight) in equations.moves(state) {
                total = numbers.add(total, weight);
                moves_read += 1;
                if moves_read > MAX_TRANSITIONS {
                    return None;
                } else if to > state {
                    substitute(to, weight, &mut row)?;
                } else if equations.is_pinned(to) {
                    pinned_weight = numbers.add(pinned_weight, weight);
                } else {
                    row.add(numbers, state, to as u32, weight);
                }
            }
            while let Some((to, weight)) = row.next_pending() {
                filled_in += 1;
                substitute(to, weight, &mut row)?;
            }

            exit = numbers.add(exit, pinned_weight);
            let mut pivot = exit;
            for (to, weight) in row.entries.drain(..).filter(|entry| (entry.0 as usize) < state) {
                pivot = numbers.add(pivot, weight);
                reach = reach.min(to as usize);
                shares.push((to, weight));
            }
            let too_wide = shares.len() - first_share > fill.width;
            if too_wide || filled_in > fill.per_move.saturating_mul(moves_read) {
                return None;
            }
            inverse_pivot = numbers.inverse(pivot)?;
            for (_, share) in &mut shares[first_share..] {
                *share = numbers.mul(*share, inverse_pivot);
            }
            exit = numbers.mul(exit, inverse_pivot);
            value = numbers.add(value, equations.load(state, total));
            values[state] = numbers.mul(value, inverse_pivot);
        }
        log.reduced(inverse_pivot, &shares[first_share..]);

        if reach < state {
            open.push(OpenRow { exit, shares: first_share..shares.len() });
            continue;
        }
        for (later, row) in (state + 1..).zip(open.iter().rev()) {
            values[later] = combine(numbers, values[later], &shares[row.shares.clone()], &values);
        }
        open.clear();
        shares.clear();
        solved = state;
        log.solved(state);
    }
    Some(values)
}

/// `first + Σ weight·values[state]`.
#[inline]
pub(super) fn combine<A: Arithmetic>(
    numbers: &A,
    first: A::Value,
    terms: &[(u32, A::Value)],
    values: &[A::Value],
) -> A::Value {
    terms.iter().fold(first, |sum, &(state, weight)| {
        numbers.add(sum, numbers.mul(weight, values[state as usize]))
    })
}
