//! What is proved about a step that was not computed.

use super::course::{Part, Tally};
use crate::markov::evolve::CERTAIN;

/// The widest bounds whose middle is within a relative 1e-9 of the truth.
const PROMISED_WIDTH: f64 = 1.9e-9;

/// The least and the most that each part of a tally can be.
pub(super) struct Bounds {
    pub(super) low: Tally,
    pub(super) high: Tally,
    /// The relative width that is good enough.
    tolerance: f64,
}

impl Bounds {
    /// Narrows `won` and `not_won` by each other, so that either can stand for both.
    pub(super) fn new(low: Tally, high: Tally) -> Self {
        let (least, most) = (CERTAIN * (1.0 - f64::EPSILON), CERTAIN * (1.0 + f64::EPSILON));
        let (won, not_won) = (low.won.max(least - high.not_won), low.not_won.max(least - high.won));
        let raised = Tally { won, not_won, ..low };
        let (won, not_won) = (high.won.min(most - low.not_won), high.not_won.min(most - low.won));
        Self { low: raised, high: Tally { won, not_won, ..high }, tolerance: PROMISED_WIDTH }
    }

    /// Asks for a narrower width than the promise does.
    pub(super) fn demanding(self, width: f64) -> Self {
        Self { tolerance: self.tolerance.min(width), ..self }
    }

    pub(super) fn middle(&self) -> Tally {
        let Self { low, high, .. } = self;
        Tally {
            playing: low.playing.midpoint(high.playing),
            just_won: low.just_won.midpoint(high.just_won),
            just_lost: low.just_lost.midpoint(high.just_lost),
            won: low.won.midpoint(high.won),
            lost: low.lost.midpoint(high.lost),
            not_won: low.not_won.midpoint(high.not_won),
        }
    }

    /// The middle, if it is accurate in each of these parts.
    pub(super) fn pinned(&self, parts: &[Part]) -> Option<Tally> {
        let is_narrow = |part: &Part| {
            let (low, high) = (part(&self.low), part(&self.high));
            high - low <= self.tolerance * low || high <= 1e-300 * CERTAIN
        };
        parts.iter().all(is_narrow).then(|| self.middle())
    }
}
