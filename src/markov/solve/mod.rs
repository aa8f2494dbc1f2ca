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
pub(super) use vector::sum;
pub(super) use wide::Wide;

/// The relative error that no answer exceeds.
pub(super) const PROMISED_ERROR: f64 = 1e-9;

/// An allowance for the rounding of an elimination, which grows at worst about linearly, as it
/// does along a path. It is an estimate that tests hold, not a theorem.
fn elimination_error(states: usize) -> f64 {
    4.0 * ROUNDOFF * (states + 8) as f64
}
