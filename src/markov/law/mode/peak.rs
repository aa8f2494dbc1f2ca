//! The likeliest step so far, and what rules out later ones.
//!
//! Let `f(s)` be the greatest chance, from any state, of winning in exactly `s` steps. It never
//! grows, since each such chance is an average of those for `s - 1`. So no step from `t + s` on has
//! a pmf above `f(s)` times the chance of being in play at step `t`, whatever the chain's period.

use crate::markov::evolve::CERTAIN;

/// Another step must be likelier by this factor to count, so that rounding cannot break a tie.
const TIE: f64 = 1.0 + 1e-13;

/// A bound may exceed the best pmf by this factor. On a stiff chain both are flat to more digits
/// than `f64` has.
const SLACK: f64 = 1.0 + 1e-10;

#[derive(Default)]
pub(super) struct Peak {
    pub(super) step: u64,
    /// Scaled.
    pub(super) pmf: f64,
}

impl Peak {
    pub(super) fn offer(&mut self, step: u64, pmf: f64) {
        if pmf > self.pmf * TIE {
            *self = Self { step, pmf };
        }
    }

    /// Whether steps with a pmf of at most `bound` can be passed over.
    pub(super) fn covers(&self, bound: f64) -> bool {
        bound <= self.pmf * SLACK
    }

    /// Whether every step from `t + s` on can be passed over, given the chance of being in play at
    /// step `t` and each state's chance of winning in exactly `s` steps.
    pub(super) fn covers_the_rest(&self, playing: f64, winning: &[f64]) -> bool {
        self.covers(playing * winning.iter().copied().fold(0.0, f64::max) / CERTAIN)
    }
}
