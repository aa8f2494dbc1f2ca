//! Proved bounds on the whole future of a law, from a short stretch of it.
//!
//! If some steps multiply every state's probability by a factor between `a` and `b`, so do the
//! same number of steps at any later time, since the matrix has no negative entry (the argument
//! of Collatz and Wielandt). Once play has forgotten its start, `a` and `b` meet.

use super::course::{Part, Tally};
use crate::markov::evolve::CERTAIN;

/// Steps in a stretch. The factors meet if the chain's period divides it.
const STRIDE: u64 = 120;

/// The widest bounds whose middle is within a relative 1e-9 of the truth.
const PROMISED_WIDTH: f64 = 1.9e-9;

/// Some consecutive steps of a law.
#[derive(Debug, Clone)]
pub(super) struct Stretch {
    first_step: u64,
    first: Tally,
    /// The probability of each state in play at `first_step`.
    first_vector: Vec<f64>,
    /// The steps after the first, with `won` and `lost` counted from there.
    tallies: Vec<Tally>,
}

#[derive(Debug, Clone)]
pub(super) struct Tail {
    stretch: Stretch,
    /// The natural logarithms of the two factors, widened for rounding.
    log_factors: [f64; 2],
    /// The relative error of the stretch itself.
    error: f64,
    is_settled: bool,
}

/// The least and the most that each part of a tally can be.
pub(super) struct Bounds {
    pub(super) low: Tally,
    pub(super) high: Tally,
    /// The relative width that is good enough.
    tolerance: f64,
}

impl Stretch {
    pub(super) fn new(first_step: u64, first: Tally, playing: &[f64]) -> Self {
        Self { first_step, first, first_vector: playing.to_vec(), tallies: Vec::new() }
    }

    pub(super) fn push(&mut self, tally: Tally) {
        let (won, lost) = self.tallies.last().map_or((0.0, 0.0), |last| (last.won, last.lost));
        self.tallies.push(Tally {
            won: won + tally.just_won,
            lost: lost + tally.just_lost,
            ..tally
        });
    }

    pub(super) fn is_complete(&self) -> bool {
        self.tallies.len() as u64 == STRIDE
    }

    pub(super) fn into_tail(self, last_vector: &[f64], step_error: f64) -> Tail {
        // `min` and `max` pass over the NaN of a state that is empty both times.
        let factors = self.first_vector.iter().zip(last_vector).map(|(first, last)| last / first);
        let (least, most) = factors.fold((1.0, 0.0), |(a, b), f| (f.min(a), f.max(b)));
        let rounding = (STRIDE + 1) as f64 * step_error;
        Tail {
            log_factors: [least.ln() - rounding, most.ln() + rounding],
            error: (self.first_step + 2 * STRIDE) as f64 * step_error,
            is_settled: most - least <= least * rounding / 4.0,
            stretch: self,
        }
    }
}

impl Tail {
    /// Whether no later stretch can exceed this one at any of its steps.
    pub(super) fn is_falling(&self) -> bool {
        self.log_factors[1] <= 0.0
    }

    /// Whether the factors differ by no more than rounding, so that more steps would not help.
    pub(super) fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// Bounds at `step`, which lies after the beginning of the stretch.
    pub(super) fn bounds(&self, step: u64) -> Bounds {
        let low = self.projected(step, self.log_factors[0], 1.0 - self.error);
        let high = self.projected(step, self.log_factors[1], 1.0 + self.error);
        // No more games can end, or go on, than were in play. `min` also discards the NaN of an
        // unbounded factor.
        let most = |tally: f64| (tally + self.stretch.first.playing) * (1.0 + self.error);
        let high = Tally {
            playing: high.playing.min(most(0.0)),
            just_won: high.just_won.min(most(0.0)),
            just_lost: high.just_lost.min(most(0.0)),
            won: high.won.min(most(self.stretch.first.won)),
            lost: high.lost.min(most(self.stretch.first.lost)),
        };
        // Every game is won, lost or in play.
        Bounds {
            // While more steps would narrow the bounds, hold out for nearly all the digits.
            tolerance: PROMISED_WIDTH.min(if self.is_settled { 1.0 } else { 4.0 * self.error }),
            low: Tally { won: low.won.max(CERTAIN * (1.0 - f64::EPSILON) - high.not_won()), ..low },
            high: Tally {
                won: high.won.min(CERTAIN * (1.0 + f64::EPSILON) - low.not_won()),
                ..high
            },
        }
    }

    /// The tally at `step` if each stretch is the last one times a fixed factor.
    fn projected(&self, step: u64, log_factor: f64, margin: f64) -> Tally {
        let since = step - self.stretch.first_step - 1;
        let (strides, part) =
            ((since / STRIDE) as f64, self.stretch.tallies[(since % STRIDE) as usize]);
        let whole = self.stretch.tallies[STRIDE as usize - 1];
        let exponent = if strides == 0.0 { 0.0 } else { strides * log_factor };
        // In two halves, since the factor alone may underflow where the scaled product does not.
        let half = (exponent / 2.0).exp();
        let shrunk = |value: f64| value * half * half * margin;
        let series =
            if log_factor == 0.0 { strides } else { exponent.exp_m1() / log_factor.exp_m1() };
        Tally {
            playing: shrunk(part.playing),
            just_won: shrunk(part.just_won),
            just_lost: shrunk(part.just_lost),
            won: (self.stretch.first.won + whole.won * series) * margin + shrunk(part.won),
            lost: (self.stretch.first.lost + whole.lost * series) * margin + shrunk(part.lost),
        }
    }
}

impl Bounds {
    pub(super) fn middle(&self) -> Tally {
        let Self { low, high, .. } = self;
        Tally {
            playing: low.playing.midpoint(high.playing),
            just_won: low.just_won.midpoint(high.just_won),
            just_lost: low.just_lost.midpoint(high.just_lost),
            won: low.won.midpoint(high.won),
            lost: low.lost.midpoint(high.lost),
        }
    }

    /// Whether the middle is accurate in each of these parts.
    pub(super) fn pin(&self, parts: &[Part]) -> bool {
        parts.iter().all(|part| {
            let (low, high) = (part(&self.low), part(&self.high));
            high - low <= self.tolerance * low || high <= 1e-300 * CERTAIN
        })
    }
}
