//! A chain's moves as probabilities, by row or by column.

use super::instants::Instants;
use crate::linear::Side;
use crate::markov::model::TransitionMatrix;

/// A square sparse matrix of probabilities.
pub(super) struct Chances {
    /// Row `s` is `offsets[s]..offsets[s + 1]` of `columns` and `values`.
    offsets: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f64>,
    /// The most roundings that any value has been through.
    pub(super) roundings: usize,
}

impl Chances {
    /// Row `s` holds the moves out of slot `s` or, transposed, those into it in order of their slots.
    pub(super) fn new(matrix: &TransitionMatrix, instants: &Instants, side: Side) -> Self {
        let place = |from, to| if side == Side::Plain { (from, to) } else { (to, from) };
        let slots = instants.slots();
        let mut offsets = vec![0; slots + 1];
        instants.for_each_move(matrix, |from, to, _| offsets[place(from, to).0 as usize + 1] += 1);
        for slot in 0..slots {
            offsets[slot + 1] += offsets[slot];
        }

        let mut free = offsets.clone();
        let mut columns = vec![0; offsets[slots] as usize];
        let mut values = vec![0.0; columns.len()];
        let roundings = instants.for_each_move(matrix, |from, to, chance| {
            let (row, column) = place(from, to);
            let at = free[row as usize] as usize;
            (columns[at], values[at]) = (column, chance);
            free[row as usize] += 1;
        });
        Self { offsets, columns, values, roundings }
    }

    pub(super) fn size(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(super) fn row(&self, state: usize) -> (&[u32], &[f64]) {
        let range = self.offsets[state] as usize..self.offsets[state + 1] as usize;
        (&self.columns[range.clone()], &self.values[range])
    }
}
