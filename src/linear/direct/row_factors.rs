//! A row elimination, kept so that it can be replayed on other right-hand sides.

use std::ops::Range;

use super::rows::{Equations, Fill, Log, combine, eliminate};
use crate::linear::block::{Block, Side};
use crate::numeric::{Arithmetic, Floating, Number};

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
    pub(super) fn with_arithmetic<A: Arithmetic<Value = V>>(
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

    fn substitutions(&self, row: usize) -> &[(u32, V)] {
        &self.terms[self.bounds[2 * row]..self.bounds[2 * row + 1]]
    }

    fn shares(&self, row: usize) -> &[(u32, V)] {
        &self.terms[self.bounds[2 * row + 1]..self.bounds[2 * row + 2]]
    }

    /// The ranges of rows that were solved together.
    fn groups(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        self.cuts.windows(2).map(|cut| cut[0] as usize..cut[1] as usize)
    }
}

impl RowFactors<f64> {
    /// The transposed solve as a list of `x[to] += factor * x[from]`, each given as
    /// `(from, to, factor)`. It leaves each entry to be multiplied by its inverse pivot.
    pub(crate) fn transposed_updates(&self) -> Vec<(u32, u32, f64)> {
        let last = self.inverse_pivots.len() - 1;
        let mut updates = Vec::with_capacity(self.terms.len());
        let mut spread = |row: usize, terms: &[(u32, f64)], scale: f64| {
            updates.extend(terms.iter().map(|&(to, term)| ((last - row) as u32, to, term * scale)));
        };
        for rows in self.groups().rev() {
            rows.clone().for_each(|row| spread(row, self.shares(row), 1.0));
            rows.rev()
                .for_each(|row| spread(row, self.substitutions(row), self.inverse_pivots[row]));
        }
        updates
    }

    pub(crate) fn inverse_pivot(&self, state: usize) -> f64 {
        self.inverse_pivots[self.inverse_pivots.len() - 1 - state]
    }
}

impl<V: Number + Default> RowFactors<V> {
    /// Factorises `block`, unless a pivot vanishes or the rows fill in past `fill`.
    pub(crate) fn new(block: &Block, fill: Fill) -> Option<Self> {
        Self::with_arithmetic(&Floating::default(), block, V::from, fill)
    }

    /// Turns a right-hand side into the solution.
    pub(crate) fn solve(&self, side: Side, x: &mut [V]) {
        let (numbers, last) = (&Floating::<V>::default(), x.len() - 1);
        let (substitutions, shares) = (|row| self.substitutions(row), |row| self.shares(row));
        let spread = |x: &mut [V], amount: V, terms: &[(u32, V)]| {
            for &(state, weight) in terms {
                numbers.accumulate(&mut x[state as usize], weight, amount);
            }
        };
        match side {
            Side::Plain => self.groups().for_each(|rows| {
                for row in rows.clone() {
                    let sum = combine(numbers, x[last - row], substitutions(row), x);
                    x[last - row] = numbers.mul(sum, self.inverse_pivots[row]);
                }
                for row in rows.rev() {
                    x[last - row] = combine(numbers, x[last - row], shares(row), x);
                }
            }),
            // The same steps, each transposed, in the opposite order.
            Side::Transposed => self.groups().rev().for_each(|rows| {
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
        let moves = self.block.rows.moves(state);
        moves.map(|(to, weight)| (to, (self.convert)(weight)))
    }

    fn rhs(&self, _state: usize, total: V) -> V {
        total
    }
}
