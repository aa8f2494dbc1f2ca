//! Powers of a dense transition matrix, by squaring.
//!
//! Every product has its rows rescaled to sum to 1. Otherwise a row sum's rounding error would
//! double with each squaring, and swamp the answer near the power 1e16. That the rescaled powers
//! keep their accuracy is observed against 1,200-bit arithmetic, not proved.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis};

use super::scaled::{CERTAIN, flushed};
use crate::linear::SparseRows;
use crate::threads::{self, Shared};

/// The most states for which a long horizon is reached by squaring the matrix.
pub const MAX_SQUARED_STATES: usize = 2_560;

/// Squarings from one kept power to the next. Keeping every power would take six times the memory.
const RUNG_BITS: u32 = 6;
pub(crate) const RUNG_LEAPS: u64 = 1 << RUNG_BITS;
const RUNGS: usize = u64::BITS.div_ceil(RUNG_BITS) as usize;

/// Rows of a product that one thread takes at a time.
const BAND_ROWS: usize = 256;

/// The powers 1, 64, 64², … of one matrix, each computed when it is first needed.
#[derive(Debug)]
pub(crate) struct Powers {
    first: Array2<f64>,
    rungs: [Shared<Array2<f64>>; RUNGS],
}

impl Powers {
    pub(super) fn new(first: Array2<f64>) -> Self {
        Self { first, rungs: Default::default() }
    }

    /// What reaching `steps` costs, in the unit of [`Trajectory::work`](super::Trajectory::work), unless
    /// the matrix is too large.
    pub(crate) fn work(states: usize, steps: u64) -> Option<u64> {
        if states > MAX_SQUARED_STATES {
            return None;
        }
        let (size, rungs) = (states as u64, Self::rung_below(steps) as u64);
        let squarings = rungs * u64::from(RUNG_BITS) * (size.pow(3) / 8 + 8 * size.pow(2) + 500);
        let vector_products = (rungs + 1) * RUNG_LEAPS / 2 * Self::leap_work(states);
        Some(squarings + vector_products)
    }

    /// What one leap costs, in the same unit.
    pub(crate) fn leap_work(states: usize) -> u64 {
        (states as u64).pow(2) / 2 + 300
    }

    /// The steps in a leap with this rung.
    pub(crate) fn length(rung: usize) -> u64 {
        RUNG_LEAPS.pow(rung as u32)
    }

    /// The highest rung whose leap is no longer than `steps`.
    pub(crate) fn rung_below(steps: u64) -> usize {
        (steps.max(1).ilog2() / RUNG_BITS) as usize
    }

    /// Advances `vector` by `limit` steps, or only to the last step before `stop` holds, and
    /// returns that step with its vector. Once `stop` holds it must hold at every later step.
    pub(crate) fn advance(
        &self,
        mut vector: Vec<f64>,
        limit: u64,
        stop: impl Fn(&[f64]) -> bool,
    ) -> (u64, Vec<f64>) {
        let mut step = 0;
        // Makes up to a full set of leaps with one power, and says whether all were made.
        let mut leap_with = |rung: usize| {
            let length = Self::length(rung);
            for _ in 0..RUNG_LEAPS {
                if length > limit - step {
                    return false;
                }
                let next = self.leap(&vector, rung);
                if stop(&next) {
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
        (step, vector)
    }

    /// A distribution, one leap later.
    pub(crate) fn leap(&self, distribution: &[f64], rung: usize) -> Vec<f64> {
        let mut next = Array1::zeros(distribution.len());
        for (&chance, row) in distribution.iter().zip(self.rung(rung).rows()) {
            if chance != 0.0 {
                next.scaled_add(chance, &row);
            }
        }
        let factor = CERTAIN / next.sum();
        next.iter().map(|entry| flushed(entry * factor)).collect()
    }

    /// For each state, the mean of `values` over where play stands `steps` steps later.
    pub(crate) fn pull(&self, values: Vec<f64>, steps: u64) -> Vec<f64> {
        let mut values = Array1::from(values);
        for rung in 0..RUNGS {
            for _ in 0..steps / Self::length(rung) % RUNG_LEAPS {
                values = self.rung(rung).dot(&values).mapv_into(|mean| flushed(mean / CERTAIN));
            }
        }
        values.to_vec()
    }

    fn rung(&self, rung: usize) -> &Array2<f64> {
        match rung.checked_sub(1) {
            None => &self.first,
            Some(below) => self.rungs[below].get_or_init(|| power(self.rung(below), RUNG_LEAPS)),
        }
    }
}

/// The matrix of probabilities, with rows that sum to [`CERTAIN`].
pub(super) fn scaled_dense(rows: &SparseRows) -> Array2<f64> {
    let mut dense = Array2::zeros((rows.len(), rows.len()));
    for (from, &total) in rows.totals().iter().enumerate() {
        dense[[from, from]] = if total == 0.0 { CERTAIN } else { 0.0 };
        for (to, weight) in rows.moves(from) {
            // A chance too small for f64 can still matter after 1e19 steps.
            let chance = weight / total;
            let scaled =
                if chance.is_normal() { chance * CERTAIN } else { weight * CERTAIN / total };
            dense[[from, to]] += flushed(scaled);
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
    threads::map(bands, |(band, mut rows): (ArrayView2<f64>, ArrayViewMut2<f64>)| {
        general_mat_mul(1.0, &band, right, 0.0, &mut rows);
        for mut row in rows.rows_mut() {
            let factor = CERTAIN / row.sum();
            row.mapv_inplace(|entry| flushed(entry * factor));
        }
    });
    result
}
