//! Sparse elimination, one row at a time from the last state to the first.
//!
//! Each row is reduced to `x = value + Σ share·x[earlier]`. Its pivot is the sum of what remains in
//! it (Grassmann, Taksar and Heyman), never a difference. As soon as no reduced row refers to an
//! earlier state, those rows are solved and forgotten: a race board needs a few rows at a time.

use std::collections::BinaryHeap;
use std::ops::Range;

use crate::linear::sparse::MAX_ENTRIES;
use crate::numeric::Arithmetic;

/// Equations in the form that [`eliminate`] reads.
pub(crate) trait Equations<V> {
    fn len(&self) -> usize;

    fn is_pinned(&self, state: usize) -> bool;

    /// The state's row. A move to no state stops the elimination.
    fn moves(&self, state: usize) -> impl IntoIterator<Item = (usize, V)>;

    /// The right-hand side of a state whose moves weigh `total`.
    fn rhs(&self, state: usize, total: V) -> V;
}

/// Hears each step of an elimination.
pub(crate) trait Log<V> {
    /// The current row has this many moves.
    fn read(&mut self, _moves: usize) {}

    /// The current row took in `weight` times the row of the later `state`.
    fn substituted(&mut self, _state: usize, _weight: V) {}

    /// The current row is finished.
    fn reduced(&mut self, _inverse_pivot: V, _shares: &[(u32, V)]) {}

    /// Every row so far is solved.
    fn solved(&mut self) {}
}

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

/// Solves the equations, unless a pivot vanishes or the rows fill in past `fill`.
pub(crate) fn eliminate<A: Arithmetic>(
    numbers: &A,
    equations: &impl Equations<A::Value>,
    fill: Fill,
    log: &mut impl Log<A::Value>,
) -> Option<Vec<A::Value>> {
    let (states, zero) = (equations.len(), numbers.zero());
    let mut reduced = ReducedRows::new(states, zero);
    let mut row = WorkingRow::new(states, zero);
    let (mut moves_read, mut filled_in) = (0, 0);
    for state in (0..states).rev() {
        if equations.is_pinned(state) {
            log.reduced(zero, &[]);
            reduced.close_row(numbers, state, numbers.one(), log);
            continue;
        }
        let read_before = moves_read;
        let (mut total, mut sums) = (zero, Sums { exit: zero, value: zero });
        for (to, weight) in equations.moves(state) {
            total = numbers.add(total, weight);
            moves_read += 1;
            if moves_read > MAX_ENTRIES {
                return None;
            } else if to > state {
                reduced.substitute(numbers, (state, to, weight), &mut row, &mut sums)?;
                log.substituted(to, weight);
            } else if equations.is_pinned(to) {
                sums.exit = numbers.add(sums.exit, weight);
            } else {
                row.add(numbers, state, to as u32, weight);
            }
        }
        log.read(moves_read - read_before);
        while let Some((to, weight)) = row.next_pending(zero) {
            filled_in += 1;
            reduced.substitute(numbers, (state, to, weight), &mut row, &mut sums)?;
            log.substituted(to, weight);
        }

        let first_share = reduced.shares.len();
        let mut pivot = sums.exit;
        for (to, weight) in row.drain(zero).filter(|entry| (entry.0 as usize) < state) {
            pivot = numbers.add(pivot, weight);
            reduced.reach = reduced.reach.min(to as usize);
            reduced.shares.push((to, weight));
        }
        let shares = &mut reduced.shares[first_share..];
        if shares.len() > fill.width || filled_in > fill.per_move.saturating_mul(moves_read) {
            return None;
        }
        let inverse_pivot = numbers.inverse(pivot)?;
        shares.iter_mut().for_each(|(_, share)| *share = numbers.mul(*share, inverse_pivot));
        log.reduced(inverse_pivot, shares);
        let value = numbers.add(sums.value, equations.rhs(state, total));
        reduced.values[state] = numbers.mul(value, inverse_pivot);
        reduced.close_row(numbers, state, numbers.mul(sums.exit, inverse_pivot), log);
    }
    Some(reduced.values)
}

/// The parts of a row that refer to no unknown.
struct Sums<V> {
    /// The weight that goes to pinned and solved states.
    exit: V,
    value: V,
}

/// The rows after the current one.
struct ReducedRows<V> {
    /// Final from `solved` on. Before that, each row's constant term.
    values: Vec<V>,
    solved: usize,
    /// For state `solved - 1 - k`, its exit's share and where its other shares are.
    open: Vec<(V, Range<usize>)>,
    shares: Vec<(u32, V)>,
    /// The earliest state that any row has referred to.
    reach: usize,
}

impl<V: Copy> ReducedRows<V> {
    fn new(states: usize, zero: V) -> Self {
        let open = Vec::with_capacity(states.min(128));
        let shares = Vec::with_capacity(8 * open.capacity());
        Self { values: vec![zero; states], solved: states, open, shares, reach: states }
    }

    /// Replaces the move of `state` to the later state `to` by that state's row, if there is one.
    #[inline(always)]
    fn substitute(
        &self,
        numbers: &impl Arithmetic<Value = V>,
        (state, to, weight): (usize, usize, V),
        row: &mut WorkingRow<V>,
        sums: &mut Sums<V>,
    ) -> Option<()> {
        numbers.accumulate(&mut sums.value, weight, *self.values.get(to)?);
        match self.open.get(self.solved.wrapping_sub(to + 1)) {
            None => sums.exit = numbers.add(sums.exit, weight),
            Some((exit, shares)) => {
                numbers.accumulate(&mut sums.exit, weight, *exit);
                for &(next, share) in &self.shares[shares.clone()] {
                    row.add(numbers, state, next, numbers.mul(weight, share));
                }
            }
        }
        Some(())
    }

    /// Takes in the row of `state`, and solves the open rows if none refers to an earlier state.
    #[inline(always)]
    fn close_row(
        &mut self,
        numbers: &impl Arithmetic<Value = V>,
        state: usize,
        exit: V,
        log: &mut impl Log<V>,
    ) {
        if self.reach < state {
            let first_share = self.open.last().map_or(0, |(_, shares)| shares.end);
            return self.open.push((exit, first_share..self.shares.len()));
        }
        for (later, (_, shares)) in (state + 1..).zip(self.open.drain(..).rev()) {
            self.values[later] =
                combine(numbers, self.values[later], &self.shares[shares], &self.values);
        }
        self.shares.clear();
        self.solved = state;
        log.solved();
    }
}

/// The row being reduced, as a sparse accumulator.
struct WorkingRow<V> {
    /// By state; zero but for the states held.
    weights: Vec<V>,
    is_held: Vec<bool>,
    /// The states held, up to the row's own.
    held: Vec<u32>,
    /// The later ones, which must be substituted in turn.
    pending: BinaryHeap<u32>,
}

impl<V: Copy> WorkingRow<V> {
    fn new(states: usize, zero: V) -> Self {
        let (weights, is_held) = (vec![zero; states], vec![false; states]);
        Self { weights, is_held, held: Vec::with_capacity(64), pending: BinaryHeap::new() }
    }

    #[inline(always)]
    fn add(&mut self, numbers: &impl Arithmetic<Value = V>, state: usize, to: u32, weight: V) {
        self.weights[to as usize] = numbers.add(self.weights[to as usize], weight);
        if !self.is_held[to as usize] {
            self.is_held[to as usize] = true;
            if to as usize > state { self.pending.push(to) } else { self.held.push(to) }
        }
    }

    #[inline(always)]
    fn next_pending(&mut self, zero: V) -> Option<(usize, V)> {
        let to = self.pending.pop()? as usize;
        self.is_held[to] = false;
        Some((to, std::mem::replace(&mut self.weights[to], zero)))
    }

    #[inline(always)]
    fn drain(&mut self, zero: V) -> impl Iterator<Item = (u32, V)> {
        let Self { weights, is_held, held, .. } = self;
        held.drain(..).map(move |to| {
            is_held[to as usize] = false;
            (to, std::mem::replace(&mut weights[to as usize], zero))
        })
    }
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
