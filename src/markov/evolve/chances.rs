//! A chain's weights as probabilities, by row or by column.

use crate::markov::sum::{sum, sum_depth};
use crate::markov::{Chain, TransitionMatrix};

/// A square sparse matrix of probabilities.
pub(in crate::markov) struct Chances {
    /// Row `s` is `offsets[s]..offsets[s + 1]` of `columns` and `values`.
    offsets: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f64>,
    /// The most roundings that any value has been through.
    pub(super) roundings: usize,
}

impl Chances {
    /// Row `s` holds the moves out of `s`.
    pub(in crate::markov) fn leaving(matrix: &TransitionMatrix) -> Self {
        Self::arranged(matrix, |from, to| (from, to))
    }

    /// Row `s` holds the moves into `s`, in order of the state that they leave.
    pub(in crate::markov) fn entering(matrix: &TransitionMatrix) -> Self {
        Self::arranged(matrix, |from, to| (to, from))
    }

    /// A counting sort of the moves into the row and column that `place` gives each.
    fn arranged(matrix: &TransitionMatrix, place: impl Fn(u32, u32) -> (u32, u32)) -> Self {
        let states = matrix.state_count();
        let mut offsets = vec![0; states + 1];
        for_each_row(matrix, |from, targets, _| {
            for &to in targets {
                offsets[place(from, to).0 as usize + 1] += 1;
            }
        });
        for state in 0..states {
            offsets[state + 1] += offsets[state];
        }

        let mut free = offsets.clone();
        let mut columns = vec![0; offsets[states] as usize];
        let mut values = vec![0.0; columns.len()];
        let mut longest_row = 0;
        for_each_row(matrix, |from, targets, weights| {
            let total = sum(weights);
            for (&to, weight) in targets.iter().zip(weights) {
                let (row, column) = place(from, to);
                let slot = free[row as usize] as usize;
                (columns[slot], values[slot]) = (column, weight / total);
                free[row as usize] += 1;
            }
            longest_row = longest_row.max(targets.len());
        });
        Self { offsets, columns, values, roundings: sum_depth(longest_row) + 1 }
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

/// Visits each state with its targets and weights. One without moves is given a move to itself.
pub(in crate::markov) fn for_each_row(
    matrix: &TransitionMatrix,
    mut visit: impl FnMut(u32, &[u32], &[f64]),
) {
    for state in 0..matrix.state_count() as u32 {
        match matrix.row(state as usize) {
            ([], _) => visit(state, &[state], &[1.0]),
            (targets, weights) => visit(state, targets, weights),
        }
    }
}
