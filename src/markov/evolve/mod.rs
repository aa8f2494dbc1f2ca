//! Carries a distribution forward in time: step by step for short horizons, and by squaring the
//! matrix for long ones.
//!
//! Probabilities are held multiplied by [`CERTAIN`]. So those near 1e-300 keep all their digits,
//! and are dropped long before they turn subnormal, which is slow on many processors.

mod block;
mod chances;
mod distribution;
mod powers;
mod runs;
mod stepper;

pub(super) use super::sum::sum;
pub(super) use chances::{Chances, for_each_row};
pub use distribution::{MAX_DENSE_STATES, distribution_after, matrix_power, transition_matrix};
pub use powers::MAX_SQUARED_STATES;
pub(super) use powers::{Ladder, Powers, RUNG_LEAPS};
pub(super) use stepper::{Orbit, Stepper};

/// The most work that one question may spend on stepping a distribution, counted in transitions
/// followed.
pub const MAX_STEPPING_WORK: u64 = 30_000_000_000;

/// The probability 1. The product of two scaled probabilities still fits in `f64`.
pub(super) const CERTAIN: f64 = power_of_two(500);

/// The probability 2⁻¹²⁰⁰. Dropping that much from every state at each of 2⁶⁴ steps loses less
/// than 1e-330 in all.
const NEGLIGIBLE: f64 = power_of_two(-700);

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

#[inline]
fn flushed(scaled: f64) -> f64 {
    if scaled < NEGLIGIBLE { 0.0 } else { scaled }
}

/// A scaled probability as a plain one.
pub(super) fn unscaled(scaled: f64) -> f64 {
    (scaled / CERTAIN).min(1.0)
}

pub(super) fn scaled_vector(states: usize, chances: &[(usize, f64)]) -> Vec<f64> {
    let mut vector = vec![0.0; states];
    for &(state, chance) in chances {
        vector[state] += chance * CERTAIN;
    }
    vector
}
