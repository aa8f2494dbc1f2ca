//! How far an elimination may be off.

use crate::numeric::{ROUNDOFF, UNDERFLOW};

/// An allowance for the rounding of an elimination of `states` whose rows add up `moves` one by one.
/// It grows at worst about linearly, as along a path. It is an estimate that tests hold, not a theorem.
pub(crate) fn elimination_error(states: usize, moves: usize) -> f64 {
    ROUNDOFF * (5.0 * (states as f64 + 8.0)).max(moves as f64)
}

/// Each underflow changes a weight by less than the smallest float. The effect on the solution is
/// at most that, times its `largest` entry, for each step that a walk stays among rows that weigh
/// `totals`.
pub(crate) fn lost_to_underflow(totals: &[f64], longest_stay: f64, largest: f64) -> f64 {
    let operations = (totals.len() as f64 + 4.0).powi(2);
    operations * longest_stay * weight_spread(totals) * (1.0 + largest) * UNDERFLOW
}

/// The ratio of the heaviest row to the lightest, taking in a row that weighs 1.
pub(crate) fn weight_spread(totals: &[f64]) -> f64 {
    totals.iter().copied().fold(1.0, f64::max) / totals.iter().copied().fold(1.0, f64::min)
}
