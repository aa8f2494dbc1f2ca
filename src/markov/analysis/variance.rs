//! The variance of the hitting time.
//!
//! The second moment less the squared mean is accurate where the time is widely spread, as on stiff
//! chains. Where it is not, the two cancel. Then the variance is found as the expected total of the
//! squared surprises `1 + h[next] - h[now]`, which needs the means `h` in doubled precision.

use ndarray::Array1;

use super::{Analysis, STRICT, finite, mix};
use crate::markov::solve::{Need, PROMISED_ERROR, PreciseSum, ROUNDOFF, Side, Wide, two_sum};
use crate::markov::structure::Fate;
use crate::markov::{Chain, Clock, MarkovError};

/// Leaves room for some cancellation.
const TIGHT: Need = Need { tolerance: 1e-13, ..STRICT };

const REFINEMENTS: usize = 3;

/// A variance, and how far it may be off.
#[derive(Debug, Clone, Copy)]
struct Bounded {
    value: Wide,
    slack: Wide,
}

impl Bounded {
    const EXACTLY_ZERO: Self = Self { value: Wide::ZERO, slack: Wide::ZERO };
    const UNKNOWN: Self = Self { value: Wide::ZERO, slack: Wide::ONE };

    fn error(self) -> f64 {
        match self.slack.is_zero() {
            true => 0.0,
            false if self.value > Wide::ZERO => (self.slack / self.value).to_f64(),
            false => f64::INFINITY,
        }
    }
}

/// The states to begin in, with their chances.
type Starts<'a> = &'a [(usize, Wide)];

/// The variance from any starts, by one of the two forms.
type Form<'a> = &'a dyn Fn(Starts) -> Bounded;

impl Analysis<'_> {
    /// The variance of the time until a goal is hit: infinite exactly when the goals can be missed.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Waiting for a six: the mean is 6 and the variance 30.
    /// let die = TransitionMatrix::from_weights(2, [(0, 0, 5.0), (0, 1, 1.0)])?;
    /// assert!((Analysis::new(&die.walk(0, [1])?)?.variance()? - 30.0).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn variance(&self) -> Result<f64, MarkovError> {
        if self.can_miss() {
            return Ok(f64::INFINITY);
        }
        finite(self.best_variances(1, |_, form| form(&self.starts))?[0])
    }

    /// The variance of the time until a goal is hit, from every state.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn variances(&self) -> Result<Array1<f64>, MarkovError> {
        let can_miss = |state| self.structure.fate(state).can_miss();
        let variances = self.best_variances(self.matrix.state_count(), |state, form| {
            if can_miss(state) { Bounded::EXACTLY_ZERO } else { form(&[(state, Wide::ONE)]) }
        })?;
        self.by_state(
            |state| if can_miss(state) { Ok(f64::INFINITY) } else { finite(variances[state]) },
        )
    }

    /// The `count` variances that `ask` picks, each by the first form that keeps the promise.
    fn best_variances(
        &self,
        count: usize,
        ask: impl Fn(usize, Form) -> Bounded,
    ) -> Result<Vec<Wide>, MarkovError> {
        let fixed = self.fixed_times();
        let means = self.solve(self.live(), Side::Ahead, TIGHT, |state| self.time_weight(state))?;
        let mean = |state: usize| fixed[state].map_or(means.values[state], |t| f64::from(t).into());
        let tick = Wide::from(self.tick());
        let squares = self.solve(self.live(), Side::Ahead, TIGHT, |state| {
            self.time_weight(state) * (mean(state) * 2.0 - tick)
        })?;
        let (mean_error, square_error) = (means.report.error_bound, squares.report.error_bound);
        let by_moments = |starts: Starts| {
            if starts
                .iter()
                .all(|start| fixed[start.0].is_some() && fixed[start.0] == fixed[starts[0].0])
            {
                return Bounded::EXACTLY_ZERO;
            }
            let (mean, square) = (mix(starts, mean), mix(starts, |state| squares.values[state]));
            // The load `2h - 1` has up to twice the error of `h`, and so has the squared mean.
            let slack = square * (square_error + 4.0 * mean_error + 8.0 * ROUNDOFF);
            Bounded { value: square - mean * mean, slack }
        };
        let mut best: Vec<Bounded> = (0..count).map(|index| ask(index, &by_moments)).collect();
        let worst =
            |best: &[Bounded]| best.iter().map(|variance| variance.error()).fold(0.0, f64::max);

        let mut precise: Vec<[f64; 2]> =
            (0..fixed.len()).map(|s| [mean(s).to_f64(), 0.0]).collect();
        for _ in 0..REFINEMENTS {
            if worst(&best) <= PROMISED_ERROR {
                break;
            }
            self.refine_means(&mut precise)?;
            let by_surprises = self.surprise_form(&precise, &squares.values)?;
            for (index, best) in best.iter_mut().enumerate() {
                let other = ask(index, &by_surprises);
                if other.error() < best.error() {
                    *best = other;
                }
            }
        }
        self.note(&squares.report, worst(&best))?;
        Ok(best.into_iter().map(|variance| variance.value).collect())
    }

    /// The time that a move takes, apart from any wait before it.
    fn tick(&self) -> f64 {
        if self.matrix.clock() == Clock::Steps { 1.0 } else { 0.0 }
    }

    /// The time from each state where chance has no part in it, so that its variance is exactly 0.
    fn fixed_times(&self) -> Vec<Option<u32>> {
        let states = 0..self.matrix.state_count();
        let mut fixed: Vec<_> =
            states.map(|s| (self.structure.fate(s) == Fate::Goal).then_some(0)).collect();
        let counts_steps = self.matrix.clock() == Clock::Steps;
        for members in self.structure.components(|fate| counts_steps && fate == Fate::Surely).rev()
        {
            let mut ahead =
                self.matrix.row(members[0] as usize).0.iter().map(|&to| fixed[to as usize]);
            let common =
                ahead.next().flatten().filter(|&time| ahead.all(|other| other == Some(time)));
            fixed[members[0] as usize] = common.map(|time| time + 1);
        }
        fixed
    }

    /// How far `means` is from its equation in `state`, and the rounding in that, as loads.
    fn drift(&self, means: &[[f64; 2]], state: usize) -> (f64, f64) {
        let mut sum = PreciseSum::new(1.0 - self.tick());
        for (to, weight) in self.matrix.transitions(state) {
            let (high, lost) = two_sum(means[to][0], -means[state][0]);
            let (high, carried) = two_sum(high, self.tick());
            let (low, rest) = two_sum(means[to][1], -means[state][1]);
            for term in [high, carried, lost, low, rest].into_iter().filter(|&term| term != 0.0) {
                sum.add_product(weight, term);
            }
        }
        sum.finish()
    }

    fn is_sure(&self, state: usize) -> bool {
        self.structure.fate(state) == Fate::Surely
    }

    fn refine_means(&self, means: &mut [[f64; 2]]) -> Result<(), MarkovError> {
        let drift = |state| if self.is_sure(state) { self.drift(means, state).0 } else { 0.0 };
        let drifts: Vec<f64> = (0..means.len()).map(drift).collect();
        for sign in [1.0, -1.0] {
            // Where a mean has overflowed the drift is NaN, and that state is left as it is.
            let load = |state: usize| {
                Some(sign * drifts[state])
                    .filter(|load| (0.0..f64::MAX).contains(load))
                    .map_or(Wide::ZERO, Wide::from)
            };
            let need = Need { floor: f64::INFINITY, ..TIGHT };
            let correction = self.live().solve(&self.matrix, Side::Ahead, load, need)?;
            for ([high, low], change) in means.iter_mut().zip(correction.values) {
                let (sum, lost) = two_sum(*high, sign * change.to_f64());
                (*high, *low) = two_sum(sum, *low + lost);
            }
        }
        Ok(())
    }

    /// If the means drift by at most `ρ` a step, the total of the surprises differs from a
    /// martingale by at most `ρT`. So the standard deviation is off by at most `2ρ·√E[T²]`.
    fn surprise_form<'s>(
        &self,
        means: &'s [[f64; 2]],
        squares: &'s [Wide],
    ) -> Result<impl Fn(Starts) -> Bounded + 's, MarkovError> {
        let gap = move |to: usize, from: usize, tick: f64| {
            let (high, lost) = two_sum(means[to][0], -means[from][0]);
            (high + tick) + (lost + (means[to][1] - means[from][1]))
        };
        let drift_per_step = |state: usize| {
            let (drift, rounding) = self.drift(means, state);
            let drift = (Wide::from(drift.abs() + rounding) / self.time_weight(state)).to_f64();
            let drift = drift + 8.0 * ROUNDOFF * means[state][1].abs();
            if drift.is_nan() { f64::INFINITY } else { drift }
        };
        let drifts = self.structure.join_ahead(&self.matrix, drift_per_step, f64::max);
        let totals = self.solve(self.live(), Side::Ahead, TIGHT, |state| {
            let moves = self.matrix.transitions(state).into_iter();
            let moves = moves.filter(|_| self.is_sure(state) && drifts[state].is_finite());
            let surprises =
                moves.map(|(to, weight)| (Wide::from(gap(to, state, self.tick())), weight));
            surprises.map(|(surprise, weight)| surprise * surprise * weight).sum()
        })?;
        Ok(move |starts: Starts| {
            let drift = starts.iter().map(|start| drifts[start.0]).fold(0.0, f64::max);
            if drift == f64::INFINITY {
                return Bounded::UNKNOWN;
            }
            // A random start is one more surprise. Gaps are taken from the likeliest one.
            let likeliest = starts
                .iter()
                .max_by(|a, b| a.1.to_f64().total_cmp(&b.1.to_f64()))
                .map_or(0, |start| start.0);
            let offset = |state| Wide::from(gap(state, likeliest, 0.0));
            let centre = mix(starts, offset);
            let value =
                mix(starts, |s| totals.values[s] + (offset(s) - centre) * (offset(s) - centre));
            let deviation = (mix(starts, |state| squares[state]) / value).to_f64().sqrt();
            let error = totals.report.error_bound + 16.0 * ROUNDOFF + 5.0 * drift * deviation;
            if error.is_finite() {
                Bounded { value, slack: value * error }
            } else {
                Bounded::UNKNOWN
            }
        })
    }
}
