//! A chain's weights as probabilities, by row or by column.

use super::sum::{sum, sum_depth};
use crate::markov::{Chain, TransitionMatrix};

/// A square sparse matrix of probabilities.
pub(in crate::markov) struct Chances {
    /// Row `s` is `offsets[s]..offsets[s + 1]` of `columns` and `values`.
    offsets: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
    /// The most roundings that any value has been through.
    pub(super) roundings: usize,
}

impl Chances {
    /// Row `s` holds the moves out of `s`.
    pub(in crate::markov) fn leaving(matrix: &TransitionMatrix) -> Self {
        let mut offsets = Vec::with_capacity(matrix.state_count() + 1);
        let mut columns = Vec::with_capacity(matrix.transition_count());
        let mut values = Vec::with_capacity(matrix.transition_count());
        let mut longest_row = 0;
        offsets.push(0);
        for state in 0..matrix.state_count() {
            let (targets, weights) = matrix.row(state);
            if targets.is_empty() {
                columns.push(state as u32);
                values.push(1.0);
            }
            let total = sum(weights);
            columns.extend_from_slice(targets);
            values.extend(weights.iter().map(|weight| weight / total));
            offsets.push(columns.len());
            longest_row = longest_row.max(targets.len());
        }
        Self { offsets, columns, values, roundings: sum_depth(longest_row) + 1 }
    }

    /// Row `s` holds the moves into `s`, in order of the state that they leave.
    pub(in crate::markov) fn entering(matrix: &TransitionMatrix) -> Self {
        let leaving = Self::leaving(matrix);
        let mut offsets = vec![0; leaving.offsets.len()];
        for &to in &leaving.columns {
            offsets[to as usize + 1] += 1;
        }
        for state in 0..leaving.size() {
            offsets[state + 1] += offsets[state];
        }
        let mut free = offsets.clone();
        let mut columns = vec![0; leaving.columns.len()];
        let mut values = vec![0.0; leaving.values.len()];
        for from in 0..leaving.size() {
            let (targets, chances) = leaving.row(from);
            for (&to, &chance) in targets.iter().zip(chances) {
                let slot = &mut free[to as usize];
                columns[*slot] = from as u32;
                values[*slot] = chance;
                *slot += 1;
            }
        }
        Self { offsets, columns, values, roundings: leaving.roundings }
    }

    pub(super) fn size(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(super) fn row(&self, state: usize) -> (&[u32], &[f64]) {
        let range = self.offsets[state]..self.offsets[state + 1];
        (&self.columns[range.clone()], &self.values[range])
    }
}
