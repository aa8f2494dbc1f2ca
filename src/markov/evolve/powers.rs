//! Powers of a dense transition matrix, by squaring.
//!
//! Every product has its rows rescaled to sum to 1. Otherwise a row sum's rounding error would
//! double with each squaring, and swamp the answer near the power 1e16.

use std::sync::OnceLock;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis};
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use super::{CERTAIN, flushed, sum};
use crate::markov::{Chain, TransitionMatrix};

/// The most states for which a long horizon is reached by squaring the matrix.
pub const MAX_SQUARED_STATES: usize = 2_560;

/// Squarings from one kept power to the next. Keeping every power would take six times the memory.
const RUNG_BITS: u32 = 6;
const RUNGS: usize = u64::BITS.div_ceil(RUNG_BITS) as usize;

/// Rows of a product that one thread takes at a time.
const BAND_ROWS: usize = 256;

/// The powers 1, 64, 64², … of one matrix, each computed when it is first needed.
#[derive(Debug, Clone, Default)]
pub(in crate::markov) struct Ladder {
    rungs: [OnceLock<Array2<f64>>; RUNGS],
}

impl Ladder {
    /// What reaching `steps` costs, in the unit of [`Orbit::work`](super::Orbit::work), unless
    /// the matrix is too large.
    pub(in crate::markov) fn work(states: usize, steps: u64) -> Option<u64> {
        if states > MAX_SQUARED_STATES {
            return None;
        }
        let (size, rungs) = (states as u64, u64::from(steps.max(1).ilog2() / RUNG_BITS));
        let squarings = rungs * u64::from(RUNG_BITS) * (size.pow(3) / 8 + 8 * size.pow(2) + 500);
        let vector_products = (rungs + 1) * 32 * (size.pow(2) / 2 + 100);
        Some(squarings + vector_products)
    }

    /// Advances `vector` by `limit` steps, or only to the first step at which `stop` holds, and
    /// returns that step with its vector. Once `stop` holds it must hold at every later step.
    pub(in crate::markov) fn advance(
        &self,
        matrix: &TransitionMatrix,
        mut vector: Vec<f64>,
        limit: u64,
        stop: impl Fn(&[f64]) -> bool,
    ) -> (u64, Vec<f64>) {
        let (mut step, mut stopped) = (0, None);
        // Makes up to a full set of leaps with one power, and says whether all were made.
        let mut leap_with = |rung: usize| {
            let length = 1 << (rung as u32 * RUNG_BITS);
            for _ in 0..1 << RUNG_BITS {
                if length > limit - step {
                    return false;
                }
                let next = vector_product(&vector, self.rung(matrix, rung));
                if stop(&next) {
                    stopped = Some((step + length, next));
                    return false;
                }
                (step, vector) = (step + length, next);
            }
            true
        };
        // Climb only as high as needed, since each rung costs far more than all leaps with it.
        let top = (0..RUNGS).find(|&rung| !leap_with(rung)).unwrap_or(RUNGS);
        for rung in (0..top).rev() {
            leap_with(rung);
        }
        stopped.unwrap_or((step, vector))
    }

    fn rung(&self, matrix: &TransitionMatrix, rung: usize) -> &Array2<f64> {
        self.rungs[rung].get_or_init(|| match rung.checked_sub(1) {
            None => scaled_dense(matrix),
            Some(below) => power(self.rung(matrix, below), 1 << RUNG_BITS),
        })
    }
}

/// The matrix of probabilities, with rows that sum to [`CERTAIN`].
pub(super) fn scaled_dense(matrix: &TransitionMatrix) -> Array2<f64> {
    let states = matrix.state_count();
    let mut dense = Array2::zeros((states, states));
    for from in 0..states {
        let (targets, weights) = matrix.row(from);
        if targets.is_empty() {
            dense[[from, from]] = CERTAIN;
        }
        let total = sum(weights);
        for (&to, &weight) in targets.iter().zip(weights) {
            // A chance too small for f64 can still matter after 1e19 steps.
            let chance = weight / total;
            let scaled =
                if chance.is_normal() { chance * CERTAIN } else { weight * CERTAIN / total };
            dense[[from, to as usize]] += flushed(scaled);
        }
    }
    dense
}

pub(super) fn power(matrix: &Array2<f64>, exponent: u64) -> Array2<f64> {
    let Some(top_bit) = exponent.checked_ilog2() else {
        return Array2::from_diag_elem(matrix.nrows(), CERTAIN);
    };
    let mut result = matrix.clone();
    for bit in (0..top_bit).rev() {
        result = product(&result, &result);
        if exponent >> bit & 1 == 1 {
            result = product(&result, matrix);
        }
    }
    result
}

fn product(left: &Array2<f64>, right: &Array2<f64>) -> Array2<f64> {
    let mut result = Array2::zeros(left.dim());
    let bands: Vec<_> = (left.axis_chunks_iter(Axis(0), BAND_ROWS))
        .zip(result.axis_chunks_iter_mut(Axis(0), BAND_ROWS))
        .collect();
    #[cfg(feature = "parallel")]
    let bands = bands.into_par_iter();
    #[cfg(not(feature = "parallel"))]
    let bands = bands.into_iter();
    bands.for_each(|(band, mut rows): (ArrayView2<f64>, ArrayViewMut2<f64>)| {
        general_mat_mul(1.0, &band, right, 0.0, &mut rows);
        for mut row in rows.rows_mut() {
            let factor = CERTAIN / row.sum();
            row.mapv_inplace(|entry| flushed(entry * factor));
        }
    });
    result
}

fn vector_product(vector: &[f64], matrix: &Array2<f64>) -> Vec<f64> {
    let mut result = Array1::zeros(vector.len());
    for (&entry, row) in vector.iter().zip(matrix.rows()) {
        if entry != 0.0 {
            result.scaled_add(entry, &row);
        }
    }
    let factor = CERTAIN / result.sum();
    result.iter().map(|entry| flushed(entry * factor)).collect()
}
