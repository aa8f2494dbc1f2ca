//! Some consecutive rows of a sparse matrix, laid out for many products with a vector.
//!
//! A loop over rows of uneven length spends its time on mispredicted branches. So rows are cut
//! into short pieces, and pieces of one shape are kept together, for a loop with no inner branch.

use std::array::from_fn;
use std::ops::Range;

use super::chances::Chances;
use super::runs::{Run, Runs};
use crate::numeric::{gathered_sum, short_sum, sum_depth};

/// The most entries in a piece.
const PIECE: usize = 8;
/// A shorter run gains nothing over gathering its entries.
const SHORTEST_RUN: usize = 3;
/// A longer row is summed pairwise, so that its rounding error stays small.
const LONGEST_CUT_ROW: usize = 48;

/// Pieces of one length, with entries anywhere.
#[derive(Debug, Clone, Default)]
struct Scattered {
    rows: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Block {
    /// By length, less one.
    runs: [Runs; PIECE],
    scattered: [Scattered; PIECE],
    /// Rows kept whole, with their lengths in `long_lengths`.
    long: Scattered,
    long_lengths: Vec<usize>,
    /// Entries and rows: a measure of the time that a product takes.
    pub(super) work: u64,
    /// The most roundings that a term of a product goes through.
    pub(super) roundings: usize,
}

impl Block {
    pub(super) fn new(matrix: &Chances, rows: Range<usize>) -> Self {
        let mut block = Self::default();
        let mut runs = Default::default();
        for (row, state) in (0..).zip(rows) {
            let (columns, values) = matrix.row(state);
            let additions = if columns.len() > LONGEST_CUT_ROW {
                block.long.push(row, columns, values);
                block.long_lengths.push(columns.len());
                sum_depth(columns.len())
            } else {
                let pieces = block.push_pieces(row, columns, values, &mut runs);
                (pieces + PIECE / 2).min(columns.len().saturating_sub(1))
            };
            block.roundings = block.roundings.max(additions + 1);
            block.work += columns.len() as u64 + 1;
        }
        Self { runs: runs.map(Runs::new), ..block }
    }

    /// Cuts a short row into pieces, and counts them.
    fn push_pieces(
        &mut self,
        row: u32,
        columns: &[u32],
        values: &[f64],
        runs: &mut [Vec<Run>; PIECE],
    ) -> usize {
        let (mut loose_columns, mut loose_values) = ([0; LONGEST_CUT_ROW], [0.0; LONGEST_CUT_ROW]);
        let (mut at, mut loose, mut pieces) = (0, 0, 0);
        while at < columns.len() {
            let (first_column, value) = (columns[at], values[at]);
            let length = (0..PIECE.min(columns.len() - at))
                .take_while(|&k| columns[at + k] == first_column + k as u32)
                .take_while(|&k| values[at + k] == value)
                .count();
            if length >= SHORTEST_RUN {
                runs[length - 1].push(Run { row, first_column, value });
                pieces += 1;
                at += length;
            } else {
                (loose_columns[loose], loose_values[loose]) = (first_column, value);
                loose += 1;
                at += 1;
            }
        }
        let loose_values = loose_values[..loose].chunks(PIECE);
        for (columns, values) in loose_columns[..loose].chunks(PIECE).zip(loose_values) {
            self.scattered[columns.len() - 1].push(row, columns, values);
            pieces += 1;
        }
        pieces
    }

    /// Adds these rows times `vector` to `product`.
    pub(super) fn add_product(&self, vector: &[f64], product: &mut [f64]) {
        self.add_pieces::<1>(vector, product);
        self.add_pieces::<2>(vector, product);
        self.add_pieces::<3>(vector, product);
        self.add_pieces::<4>(vector, product);
        self.add_pieces::<5>(vector, product);
        self.add_pieces::<6>(vector, product);
        self.add_pieces::<7>(vector, product);
        self.add_pieces::<PIECE>(vector, product);

        let mut first = 0;
        for (&row, &length) in self.long.rows.iter().zip(&self.long_lengths) {
            let (columns, values) = (&self.long.columns[first..], &self.long.values[first..]);
            product[row as usize] += gathered_sum(vector, &columns[..length], &values[..length]);
            first += length;
        }
    }

    fn add_pieces<const LENGTH: usize>(&self, vector: &[f64], product: &mut [f64]) {
        if LENGTH >= SHORTEST_RUN {
            self.runs[LENGTH - 1].add_product::<LENGTH>(vector, product);
        }
        let Scattered { rows, columns, values } = &self.scattered[LENGTH - 1];
        let pieces = columns.as_chunks::<LENGTH>().0.iter().zip(values.as_chunks::<LENGTH>().0);
        for (&row, (columns, values)) in rows.iter().zip(pieces) {
            let terms = from_fn(|k| values[k] * vector[columns[k] as usize]);
            product[row as usize] += short_sum::<LENGTH>(terms);
        }
    }
}

impl Scattered {
    fn push(&mut self, row: u32, columns: &[u32], values: &[f64]) {
        self.rows.push(row);
        self.columns.extend_from_slice(columns);
        self.values.extend_from_slice(values);
    }
}
