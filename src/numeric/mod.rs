//! Number types, accurate sums, vector kernels and confidence intervals.

mod arithmetic;
mod banded;
pub(crate) mod chebyshev;
mod doubled;
pub(crate) mod estimate;
mod rounding;
mod sum;
mod vector;
mod wide;

pub(crate) use arithmetic::{Arithmetic, Floating, Number, Pattern};
pub(crate) use banded::solve_banded;
pub(crate) use doubled::{Doubled, PreciseSum, compensated_sum, two_sum};
pub(crate) use rounding::{PROMISED_ERROR, PROMISED_FLOOR, ROUNDOFF, SUM_ERROR, UNDERFLOW};
pub(crate) use sum::{gathered_sum, short_sum, sum, sum_depth};
pub(crate) use vector::{LONG_ROW, add_multiple, dot, gather, largest, vectorised};
pub(crate) use wide::Wide;
