//! The linear solver behind every mean, probability and variance.
//!
//! A [`System`] cuts the unknowns into stages along their strongly connected components. Each
//! stage picks a method by `cost`: elimination by `rows` or in dense `fronts`, or `sweeps` with a
//! `certificate`. The `shortcut` tries the same methods on a whole game before any of that.

mod anchors;
mod arithmetic;
mod assembly;
mod block;
mod certificate;
mod cost;
mod dense;
mod fronts;
mod krylov;
#[cfg(feature = "lapack")]
mod lapack;
#[cfg(feature = "exact")]
pub(super) mod modular;
mod multifrontal;
mod ordering;
mod residual;
mod row_factors;
mod rows;
mod runs;
mod segment;
pub(super) mod shortcut;
mod stage;
mod sweeps;
mod system;
mod vector;
mod wide;

pub(super) use arithmetic::{ROUNDOFF, sum_of, two_sum};
pub(super) use block::Side;
pub(super) use residual::PreciseSum;
pub(super) use system::{Need, Solution, System};
pub(super) use wide::Wide;

/// The relative error that no answer exceeds.
pub(super) const PROMISED_ERROR: f64 = 1e-9;

/// An allowance for the rounding of an elimination of `states` whose rows add up `moves` one by one.
/// It grows at worst about linearly, as along a path. It is an estimate that tests hold, not a theorem.
fn elimination_error(states: usize, moves: usize) -> f64 {
    ROUNDOFF * (5.0 * (states as f64 + 8.0)).max(moves as f64)
}

/// Each underflow changes a weight by less than the smallest float. The effect on the solution is
/// at most that, times its `largest` entry, for each step that a walk stays among rows that weigh
/// `totals`.
fn lost_to_underflow(totals: &[f64], longest_stay: f64, largest: f64) -> f64 {
    let operations = (totals.len() as f64 + 4.0).powi(2);
    operations * longest_stay * weight_spread(totals) * (1.0 + largest) * arithmetic::UNDERFLOW
}

/// The ratio of the heaviest row to the lightest, taking in a row that weighs 1.
fn weight_spread(totals: &[f64]) -> f64 {
    totals.iter().copied().fold(1.0, f64::max) / totals.iter().copied().fold(1.0, f64::min)
}
