//! Equal entries in consecutive columns of a sparse matrix, as a fair die makes.
//!
//! A run costs one multiplication and no look-ups. Runs that repeat down a diagonal are stacked,
//! so that vector instructions do several rows at once.

use std::array::from_fn;

use crate::numeric::short_sum;

#[derive(Debug, Clone, Copy)]
pub(super) struct Run {
    pub(super) row: u32,
    pub(super) first_column: u32,
    pub(super) value: f64,
}

/// Runs of one length. A stack is stored as its top run.
#[derive(Debug, Clone, Default)]
pub(super) struct Runs {
    singles: Vec<Run>,
    pairs: Vec<Run>,
    fours: Vec<Run>,
}

impl Runs {
    pub(super) fn new(mut runs: Vec<Run>) -> Self {
        let diagonal = |run: &Run| run.first_column.wrapping_sub(run.row);
        runs.sort_by_key(diagonal);
        let repeats = |above: &Run, below: &Run| {
            diagonal(above) == diagonal(below)
                && above.row + 1 == below.row
                && above.value == below.value
        };
        let mut stacked = Self::default();
        for stripe in runs.chunk_by(repeats) {
            let (fours, rest) = stripe.as_chunks::<4>();
            let (pairs, singles) = rest.as_chunks::<2>();
            stacked.fours.extend(fours.iter().map(|stack| stack[0]));
            stacked.pairs.extend(pairs.iter().map(|stack| stack[0]));
            stacked.singles.extend(singles);
        }
        stacked
    }

    /// Adds the runs times `vector` to `product`.
    pub(super) fn add_product<const LENGTH: usize>(&self, vector: &[f64], product: &mut [f64]) {
        add_stacks::<LENGTH, 4>(&self.fours, vector, product);
        add_stacks::<LENGTH, 2>(&self.pairs, vector, product);
        add_stacks::<LENGTH, 1>(&self.singles, vector, product);
    }
}

fn add_stacks<const LENGTH: usize, const HEIGHT: usize>(
    stacks: &[Run],
    vector: &[f64],
    product: &mut [f64],
) {
    for &Run { row, first_column, value } in stacks {
        let (row, first) = (row as usize, first_column as usize);
        let terms = &vector[first..first + LENGTH + HEIGHT - 1];
        let sums: [f64; HEIGHT] = from_fn(|down| short_sum::<LENGTH>(from_fn(|k| terms[down + k])));
        for (entry, sum) in product[row..row + HEIGHT].iter_mut().zip(sums) {
            *entry += value * sum;
        }
    }
}
