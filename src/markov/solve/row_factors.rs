//! A row elimination, kept so that it can be replayed on other right-hand sides.

use super::arithmetic::Arithmetic;
use super::block::{Block, Side};
use super::rows::{Equations, Fill, Log, combine, eliminate};
use crate::markov::Chain;

/// The rows of a block as [`eliminate`] reduced them. Row `k` is of state `len - 1 - k`.
#[derive(Debug)]
pub(crate) struct RowFactors<V> {
    inverse_pivots: Vec<V>,
    /// Each row's substitutions, then its shares.
    terms: Vec<(u32, V)>,
    /// Row `k` has substitutions from `bounds[2k]`, and shares from `bounds[2k + 1]`.
    bounds: Vec<usize>,
    /// How many rows were done each time that all were solved, after a first 0.
    cuts: Vec<u32>,
}

impl<V: Copy> RowFactors<V> {
    /// Factorises `block`, whose weights `convert` turns into numbers.
    pub(crate) fn new<A: Arithmetic<Value = V>>(
        numbers: &A,
        block: &Block,
        convert: impl Fn(f64) -> V,
        fill: Fill,
    ) -> Option<Self> {
        let mut factors =
            Self { inverse_pivots: Vec::new(), terms: Vec::new(), bounds: vec![0], cuts: vec![0] };
        eliminate(numbers, &Converted { block, convert }, fill, &mut factors)?;
        Some(factors)
    }

    /// The multiplications that one solve takes.
    pub(crate) fn size(&self) -> usize {
        self.terms.len() + self.inverse_pivots.len()
    }

    /// Turns a right-hand side into the solution.
    pub(crate) fn solve<A: Arithmetic<Value = V>>(&self, numbers: &A, side: Side, x: &mut [V]) {
        let last = x.len() - 1;
        let substitutions =
            |row: usize| &self.terms[self.bounds[2 * row]..self.bounds[2 * row + 1]];
        let shares = |row: usize| &self.terms[self.bounds[2 * row + 1]..self.bounds[2 * row + 2]];
        let spread = |x: &mut [V], amount: V, terms: &[(u32, V)]| {
            for &(state, weight) in terms {
                numbers.accumulate(&mut x[state as usize], weight, amount);
            }
        };
        let groups = self.cuts.windows(2).map(|cut| cut[0] as usize..cut[1] as usize);
        match side {
            Side::Ahead => groups.for_each(|rows| {
                for row in rows.clone() {
                    let sum = combine(numbers, x[last - row], substitutions(row), x);
                    x[last - row] = numbers.mul(sum, self.inverse_pivots[row]);
                }
                for row in rows.rev() {
                    x[last - row] = combine(numbers, x[last - row], shares(row), x);
                }
            }),
            // The same steps, each transposed, in the opposite order.
            Side::Inflow => groups.rev().for_each(|rows| {
                for row in rows.clone() {
                    spread(x, x[last - row], shares(row));
                }
                for row in rows.rev() {
                    x[last - row] = numbers.mul(x[last - row], self.inverse_pivots[row]);
                    spread(x, x[last - row], substitutions(row));
                }
            }),
        }
    }
}

impl<V: Copy> Log<V> for RowFactors<V> {
    #[inline]
    fn substituted(&mut self, state: usize, weight: V) {
        self.terms.push((state as u32, weight));
    }

    #[inline]
    fn reduced(&mut self, inverse_pivot: V, shares: &[(u32, V)]) {
        self.inverse_pivots.push(inverse_pivot);
        self.bounds.push(self.terms.len());
        self.terms.extend_from_slice(shares);
        self.bounds.push(self.terms.len());
    }

    #[inline]
    fn solved(&mut self) {
        self.cuts.push(self.inverse_pivots.len() as u32);
    }
}

struct Converted<'a, F> {
    block: &'a Block<'a>,
    convert: F,
}

impl<V, F: Fn(f64) -> V> Equations<V> for Converted<'_, F> {
    fn len(&self) -> usize {
        self.block.len()
    }

    #[inline]
    fn is_pinned(&self, state: usize) -> bool {
        self.block.pinned[state]
    }

    #[inline]
    fn moves(&self, state: usize) -> impl IntoIterator<Item = (usize, V)> {
        let moves = self.block.matrix.transitions(state).into_iter();
        moves.map(|(to, weight)| (to, (self.convert)(weight)))
    }

    fn load(&self, _state: usize, total: V) -> V {
        total
    }
}
