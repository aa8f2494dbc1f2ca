//! Proved bounds on the whole future of a law, from a short stretch of it.
//!
//! If some steps multiply every state's probability by a factor between `a` and `b`, so do the
//! same number of steps at any later time, since the matrix has no negative entry (the argument
//! of Collatz and Wielandt). Once play has forgotten its start, `a` and `b` meet.

use super::bounds::{Bounds, Estimate, Tally};

/// Steps in a stretch. The factors meet if the chain's period divides it.
const STRIDE: u64 = 60;

/// Some consecutive steps of a law.
#[derive(Debug, Clone)]
pub(super) struct Stretch {
    first_step: u64,
    first: Tally,
    /// The probability of each state in play at `first_step`, until the stretch is complete.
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
    /// How far the factors differ, as a multiple of their rounding.
    spread: f64,
}

impl Stretch {
    pub(super) fn new(first_step: u64, first: Tally, playing: &[f64]) -> Self {
        Self { first_step, first, first_vector: playing.to_vec(), tallies: Vec::new() }
    }

    pub(super) fn push(&mut self, tally: Tally, just_lost: f64) {
        let (won, lost) = self.tallies.last().map_or((0.0, 0.0), |last| (last.won, last.lost));
        self.tallies.push(Tally { won: won + tally.just_won, lost: lost + just_lost, ..tally });
    }

    pub(super) fn is_complete(&self) -> bool {
        self.tallies.len() as u64 == STRIDE
    }

    pub(super) fn into_tail(mut self, last_vector: &[f64], step_error: f64) -> Tail {
        // `min` and `max` pass over the NaN of a state that is empty both times.
        let factors = std::mem::take(&mut self.first_vector)
            .into_iter()
            .zip(last_vector)
            .map(|(first, last)| last / first);
        let (least, most) = factors.fold((1.0, 0.0), |(a, b), f| (f.min(a), f.max(b)));
        let rounding = (STRIDE + 1) as f64 * step_error;
        Tail {
            log_factors: [least.ln() - rounding, most.ln() + rounding],
            error: (self.first_step + 2 * STRIDE) as f64 * step_error,
            spread: if most <= least { 0.0 } else { (most - least) / (least * rounding) },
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
        self.spread <= 0.25
    }

    /// Whether play has all but forgotten its start, so that more steps would soon settle it.
    pub(super) fn is_settling(&self) -> bool {
        self.spread <= 1e11
    }

    /// Bounds at `step`, which lies after the beginning of the stretch.
    pub(super) fn bounds(&self, step: u64) -> Bounds {
        let low = self.projected(step, self.log_factors[0], 1.0 - self.error);
        let high = self.projected(step, self.log_factors[1], 1.0 + self.error);
        // No more games can end, or go on, than were in play. `min` also discards the NaN of an
        // unbounded factor.
        let first = &self.stretch.first;
        let capped =
            |part: f64, before: f64| part.min((before + first.playing) * (1.0 + self.error));
        let before = Tally { playing: 0.0, just_won: 0.0, ..*first };
        low.zip(high.zip(before, capped), Estimate::between)
    }

    /// The tally at `step` if each stretch is the last one times a fixed factor.
    fn projected(&self, step: u64, log_factor: f64, margin: f64) -> Tally {
        let Stretch { first_step, first, tallies, .. } = &self.stretch;
        let since = step - first_step - 1;
        let (strides, part) = ((since / STRIDE) as f64, tallies[(since % STRIDE) as usize]);
        let whole = tallies[STRIDE as usize - 1];
        let exponent = if strides == 0.0 { 0.0 } else { strides * log_factor };
        // In two halves, since the factor alone may underflow where the scaled product does not.
        let half = (exponent / 2.0).exp();
        let shrunk = |value: f64| value * half * half * margin;
        let series =
            if log_factor == 0.0 { strides } else { exponent.exp_m1() / log_factor.exp_m1() };
        let won = (first.won + whole.won * series) * margin + shrunk(part.won);
        let lost = (first.lost + whole.lost * series) * margin + shrunk(part.lost);
        Tally { playing: shrunk(part.playing), just_won: shrunk(part.just_won), won, lost }
    }
}
