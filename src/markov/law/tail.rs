//! Proved bounds on the whole future of a law, from a short stretch of it.
//!
//! If some steps multiply every state's probability by a factor between `a` and `b`, so do the
//! same number of steps at any later time, since the matrix has no negative entry (the argument
//! of Collatz and Wielandt). Once play has forgotten its start, `a` and `b` meet.

use super::course::{Course, Tally};
use crate::markov::evolve::{CERTAIN, Orbit};

/// Steps in the stretch. The factors meet if the chain's period divides it.
pub(super) const STRIDE: u64 = 120;

pub(super) struct Tail {
    first_step: u64,
    first: Tally,
    /// The steps of the stretch, with `won` and `lost` counted from its beginning.
    stretch: Vec<Tally>,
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
}

impl Tail {
    /// Advances `orbit` through one stretch.
    pub(super) fn observe(course: &Course, orbit: &mut Orbit<'_>) -> Self {
        let (first_step, first) = (orbit.steps(), course.tally(orbit));
        let before = orbit.vector()[..course.in_play].to_vec();
        let (mut won, mut lost) = (0.0, 0.0);
        let mut stretch = Vec::new();
        for _ in 0..STRIDE {
            orbit.advance();
            let tally = course.tally(orbit);
            won += tally.just_won;
            lost += tally.just_lost;
            stretch.push(Tally { won, lost, ..tally });
        }

        // `min` and `max` pass over the NaN of a state that is empty both times.
        let factors = before.iter().zip(orbit.vector()).map(|(before, after)| after / before);
        let (least, most) = factors.fold((1.0, 0.0), |(a, b), f| (f.min(a), f.max(b)));
        let step_error = course.stepper().step_error();
        let rounding = (STRIDE + 1) as f64 * step_error;
        Self {
            first_step,
            first,
            stretch,
            log_factors: [least.ln() - rounding, most.ln() + rounding],
            error: (orbit.steps() + STRIDE) as f64 * step_error,
            is_settled: most - least <= rounding * least,
        }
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
        let most = |tally: f64| (tally + self.first.playing) * (1.0 + self.error);
        let high = Tally {
            playing: high.playing.min(most(0.0)),
            just_won: high.just_won.min(most(0.0)),
            just_lost: high.just_lost.min(most(0.0)),
            won: high.won.min(most(self.first.won)),
            lost: high.lost.min(most(self.first.lost)),
        };
        // Every game is won, lost or in play.
        Bounds {
            low: Tally { won: low.won.max(CERTAIN * (1.0 - f64::EPSILON) - high.not_won()), ..low },
            high: Tally {
                won: high.won.min(CERTAIN * (1.0 + f64::EPSILON) - low.not_won()),
                ..high
            },
        }
    }

    /// The tally at `step` if each stretch is the last one times a fixed factor.
    fn projected(&self, step: u64, log_factor: f64, margin: f64) -> Tally {
        let since = step - self.first_step - 1;
        let (strides, part) = ((since / STRIDE) as f64, self.stretch[(since % STRIDE) as usize]);
        let whole = self.stretch[STRIDE as usize - 1];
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
            won: (self.first.won + whole.won * series) * margin + shrunk(part.won),
            lost: (self.first.lost + whole.lost * series) * margin + shrunk(part.lost),
        }
    }
}

impl Bounds {
    pub(super) fn middle(&self) -> Tally {
        let Self { low, high } = self;
        Tally {
            playing: low.playing.midpoint(high.playing),
            just_won: low.just_won.midpoint(high.just_won),
            just_lost: low.just_lost.midpoint(high.just_lost),
            won: low.won.midpoint(high.won),
            lost: low.lost.midpoint(high.lost),
        }
    }

    /// Whether the middle of one part's bounds keeps the promise of accuracy.
    pub(super) fn pin(&self, part: Part) -> bool {
        let (low, high) = (part(&self.low), part(&self.high));
        high - low <= 1.9e-9 * low || high <= 1e-300 * CERTAIN
    }
}

/// A number read from a tally.
pub(super) type Part = fn(&Tally) -> f64;
