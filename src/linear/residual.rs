//! How far a vector is from solving a block, with a bound on the rounding in that measure.

use super::block::{Block, Side, Transposed};
use crate::numeric::{LONG_ROW, PreciseSum, ROUNDOFF, UNDERFLOW, gather, two_sum, vectorised};
use crate::threads;

/// `b - A x`, for the sum `x` of the vectors subtracted so far.
#[derive(Debug)]
pub(crate) struct Residual {
    pub(crate) values: Vec<f64>,
    /// How far each value may be from the true one.
    rounding: Vec<f64>,
}

impl Residual {
    pub(crate) fn new(rhs: &[f64]) -> Self {
        Self { values: rhs.to_vec(), rounding: vec![0.0; rhs.len()] }
    }

    /// At least the true residual's absolute value.
    #[inline]
    pub(crate) fn bound(&self, state: usize) -> f64 {
        self.values[state].abs() + self.rounding[state]
    }

    /// Takes away `A x`, in doubled precision wherever plain rounding would not be `negligible`.
    pub(crate) fn subtract(
        &mut self,
        block: &Block,
        side: Side,
        x: &[f64],
        negligible: impl Fn(usize) -> f64 + Sync,
    ) {
        let transposed = (side == Side::Transposed).then(|| block.transposed());
        let length = block.len().div_ceil(block.pieces()).max(1);
        let pieces = self.values.chunks_mut(length).zip(self.rounding.chunks_mut(length));
        threads::map(pieces.zip((0..).step_by(length)), |((values, rounding), first)| {
            // Also so that `mul_add` is one instruction.
            vectorised(
                #[inline(always)]
                || {
                    for ((state, value), rounding) in (first..).zip(values).zip(rounding) {
                        if block.pinned[state] {
                            continue;
                        }
                        let mut sum = match transposed {
                            None => plain_row(block, state, *value, x),
                            Some(transposed) => plain_column(transposed, state, *value, x),
                        };
                        if sum.1 > negligible(state) {
                            sum = match transposed {
                                None => precise_row(block, state, *value, x),
                                Some(transposed) => precise_column(transposed, state, *value, x),
                            };
                        }
                        (*value, *rounding) = (sum.0, *rounding + sum.1);
                    }
                },
            )
        });
    }
}

#[inline(always)]
fn plain_column(block: &Transposed, state: usize, rhs: f64, x: &[f64]) -> (f64, f64) {
    let outflow = block.pivots[state].high * x[state];
    let terms = block.rows.moves(state).map(|(from, weight)| weight * x[from]);
    let (sum, size) = terms
        .fold((rhs - outflow, rhs.abs() + outflow.abs()), |(sum, size), term| {
            (sum + term, size + term.abs())
        });
    (sum, (block.rows.targets(state).len() + 4) as f64 * (ROUNDOFF * size + UNDERFLOW))
}

#[inline(always)]
fn precise_column(block: &Transposed, state: usize, rhs: f64, x: &[f64]) -> (f64, f64) {
    let (mut sum, pivot) = (PreciseSum::new(rhs), block.pivots[state]);
    sum.add_product(-pivot.high, x[state]);
    sum.add_product(-pivot.low, x[state]);
    for (from, weight) in block.rows.moves(state) {
        sum.add_product(weight, x[from]);
    }
    let (value, rounding) = sum.finish();
    (value, rounding + block.pivot_error * (pivot.high * x[state]).abs())
}

/// A row's residual and rounding, from differences: they are far smaller than the values.
#[inline(always)]
fn plain_row(block: &Block, state: usize, rhs: f64, x: &[f64]) -> (f64, f64) {
    let (targets, weights) = block.rows.row(state);
    let (sum, size) = if targets.len() < LONG_ROW {
        let terms =
            targets.iter().zip(weights).map(|(&to, weight)| weight * (x[to as usize] - x[state]));
        terms.fold((0.0, 0.0), |(sum, size), term: f64| (sum + term, size + term.abs()))
    } else {
        gather(targets, weights, x, x[state])
    };
    (rhs + sum, (targets.len() + 3) as f64 * (ROUNDOFF * (rhs.abs() + size) + UNDERFLOW))
}

#[inline(always)]
fn precise_row(block: &Block, state: usize, rhs: f64, x: &[f64]) -> (f64, f64) {
    let mut sum = PreciseSum::new(rhs);
    for (to, weight) in block.moves(state) {
        let (difference, lost) = two_sum(x[to], -x[state]);
        sum.add_product(weight, difference);
        sum.add_product(weight, lost);
    }
    sum.finish()
}
