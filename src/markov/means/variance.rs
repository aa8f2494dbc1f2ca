//! The variance of the hitting time.
//!
//! The second moment less the squared mean is accurate where the time is widely spread, as on stiff
//! chains. Where it is not, the two cancel. Then the variance is found as the expected total of the
//! squared surprises `1 + h[next] - h[now]`, which needs the means `h` in doubled precision.

use super::equations::{Equations, STRICT, Unknowns, finite};
use crate::linear::{Side, Tolerance};
use crate::markov::error::MarkovError;
use crate::markov::model::{Duration, Fate, Scope};
use crate::numeric::{Doubled, PROMISED_ERROR, PreciseSum, ROUNDOFF, Wide, two_sum};

/// Leaves room for some cancellation.
const TIGHT: (Side, Tolerance) =
    (Side::Plain, Tolerance { target: 1e-13, allowance: 0.1 * PROMISED_ERROR, ..STRICT });

/// For a bound on errors.
const ROUGH: (Side, Tolerance) =
    (Side::Plain, Tolerance { target: 0.5 * PROMISED_ERROR, allowance: 1e-3, floor: 0.0 });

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

impl Equations {
    pub(crate) fn variance(&self) -> Result<f64, MarkovError> {
        if self.problem.can_miss() {
            return Ok(f64::INFINITY);
        }
        finite(self.best_variances(Scope::Reached, 1, |_, form| form(&self.problem.starts))?[0])
    }

    pub(crate) fn variances(&self) -> Result<Vec<f64>, MarkovError> {
        let places: Vec<usize> = self.problem.setup.places().collect();
        let can_miss = |state| self.fate(state).can_miss();
        let variances =
            self.best_variances(Scope::All, places.len(), |index, form| match places[index] {
                state if can_miss(state) => Bounded::EXACTLY_ZERO,
                state => form(&[(state, Wide::ONE)]),
            })?;
        let variances = places.iter().zip(variances);
        variances
            .map(
                |(&state, variance)| {
                    if can_miss(state) { Ok(f64::INFINITY) } else { finite(variance) }
                },
            )
            .collect()
    }

    /// The `count` variances that `ask` picks, each by the first form that keeps the promise.
    fn best_variances(
        &self,
        scope: Scope,
        count: usize,
        ask: impl Fn(usize, Form) -> Bounded,
    ) -> Result<Vec<Wide>, MarkovError> {
        let (sure, fixed) = (Unknowns(scope, |fate| fate == Fate::Surely), self.fixed_times());
        let known = self.times[scope as usize].get().and_then(|times| times.as_ref().ok());
        let means = self.solve(sure, TIGHT, known, |state| self.time_weight(state))?;
        let mean = |state: usize| fixed[state].map_or(means.values[state], |t| f64::from(t).into());
        let squares = self.solve(sure, TIGHT, None, |state| {
            self.time_weight(state) * (mean(state) * 2.0 - self.tick(state).into())
        })?;
        let (mean_error, square_error) = (means.report.error_bound, squares.report.error_bound);
        let by_moments = |starts: Starts| {
            let first = fixed[starts[0].0];
            if first.is_some() && starts.iter().all(|start| fixed[start.0] == first) {
                return Bounded::EXACTLY_ZERO;
            }
            let (mean, square) = (mix(starts, mean), mix(starts, |state| squares.values[state]));
            // The right-hand side `2h - 1` is off by as much as `2h` is, which solves to `square + mean`.
            let ticks = if self.problem.has(Duration::Step) { mean } else { Wide::ZERO };
            let inherited = (square + ticks + mean * mean * 2.0) * (1.001 * mean_error);
            let slack = square * (square_error + 8.0 * ROUNDOFF) + inherited;
            Bounded { value: square - mean * mean, slack }
        };
        let mut best: Vec<Bounded> = (0..count).map(|index| ask(index, &by_moments)).collect();
        let worst =
            |best: &[Bounded]| best.iter().map(|variance| variance.error()).fold(0.0, f64::max);

        if worst(&best) > PROMISED_ERROR {
            let mut precise: Vec<Doubled> =
                (0..fixed.len()).map(|s| mean(s).to_f64().into()).collect();
            for _ in 0..REFINEMENTS {
                self.refine_means(sure, &mut precise)?;
                let by_surprises = self.surprise_form(sure, &precise)?;
                for (index, best) in best.iter_mut().enumerate() {
                    let other = ask(index, &by_surprises);
                    if other.error() < best.error() {
                        *best = other;
                    }
                }
                if worst(&best) <= PROMISED_ERROR {
                    break;
                }
            }
        }
        self.note(&squares.report, worst(&best))?;
        Ok(best.into_iter().map(|variance| variance.value).collect())
    }

    /// The time that a move takes, apart from any wait before it.
    fn tick(&self, state: usize) -> f64 {
        self.problem.duration(state).steps().into()
    }

    /// The time from each state where chance has no part in it, so that its variance is exactly 0.
    fn fixed_times(&self) -> Vec<Option<u32>> {
        let (problem, fates) = (&self.problem, self.problem.fates());
        let mut fixed: Vec<_> =
            (0..problem.len()).map(|s| (fates.of(s) == Fate::Goal).then_some(0)).collect();
        for members in fates.components(|fate| fate == Fate::Surely).rev() {
            let (first, members) =
                (members[0] as usize, members.iter().map(|&state| state as usize));
            // Only cycles that take no time leave the time fixed.
            let is_timeless = members.clone().all(|state| problem.matrix.is_instant(state));
            let ahead = members.clone().flat_map(|state| problem.rows().moves(state));
            let mut ahead = ahead
                .filter(|&(to, _)| !(is_timeless && fates.are_connected(to, first)))
                .map(|(to, _)| fixed[to]);
            let common =
                ahead.next().flatten().filter(|&time| ahead.all(|other| other == Some(time)));
            if let Some(time) = common.filter(|_| problem.duration(first) != Duration::Exponential)
            {
                members
                    .for_each(|state| fixed[state] = Some(time + problem.duration(first).steps()));
            }
        }
        fixed
    }

    /// How far `means` is from its equation in `state`, and the rounding in that, unless one has overflowed.
    fn drift(&self, means: &[Doubled], state: usize) -> Option<(Wide, Wide)> {
        // A light row is scaled up by a power of two, so that its products do not underflow.
        let scale =
            libm::scalbn(1.0, -libm::ilogb(self.problem.rows().totals()[state]).clamp(-1000, 0));
        let is_wait = self.problem.duration(state) == Duration::Exponential;
        let mut sum = PreciseSum::new(if is_wait { scale } else { 0.0 });
        for (to, weight) in self.problem.rows().moves(state) {
            let (high, lost) = two_sum(means[to].high, -means[state].high);
            let (high, carried) = two_sum(high, self.tick(state));
            let (low, rest) = two_sum(means[to].low, -means[state].low);
            for term in [high, carried, lost, low, rest].into_iter().filter(|&term| term != 0.0) {
                sum.add_product(weight * scale, term);
            }
        }
        let (drift, rounding) = sum.finish();
        (drift + rounding)
            .is_finite()
            .then(|| (Wide::from(drift) / scale, Wide::from(rounding) / scale))
    }

    fn is_unknown(&self, Unknowns(scope, wanted): Unknowns, state: usize) -> bool {
        wanted(self.fate(state)) && self.problem.fates().is_within(scope, state)
    }

    fn refine_means(&self, sure: Unknowns, means: &mut [Doubled]) -> Result<(), MarkovError> {
        let drift = |state| self.is_unknown(sure, state).then(|| self.drift(means, state))?;
        let drifts: Vec<Wide> =
            (0..means.len()).map(|state| drift(state).unwrap_or_default().0).collect();
        for sign in [1.0, -1.0] {
            let rhs = |state: usize| (drifts[state] * sign).max(Wide::ZERO);
            let tolerance = Tolerance { floor: f64::INFINITY, ..TIGHT.1 };
            let correction = self.solve_unnoted(sure, (Side::Plain, tolerance), None, rhs)?;
            for (mean, change) in means.iter_mut().zip(correction.values) {
                *mean = *mean + (sign * change.to_f64()).into();
            }
        }
        Ok(())
    }

    /// The total of the surprises differs from a martingale by `R`, the total of the drifts and roundings
    /// on the way. So the standard deviation is off by at most `2·√E[R²]`, and `E[R²]` is at most twice
    /// `E[R]` from the start, times the largest `E[R]` from any state ahead.
    fn surprise_form<'s>(
        &self,
        sure: Unknowns,
        means: &'s [Doubled],
    ) -> Result<impl Fn(Starts) -> Bounded + 's, MarkovError> {
        let gap = move |to: usize, from: usize, tick: f64| {
            let (high, lost) = two_sum(means[to].high, -means[from].high);
            (high + tick) + (lost + (means[to].low - means[from].low))
        };
        let (fates, rows) = (self.problem.fates(), self.problem.rows());
        let gap_error =
            |state: usize| Wide::from(means[state].low.abs().min(f64::MAX)) * (4.0 * ROUNDOFF);
        let error_rate = |state: usize| {
            let (drift, rounding) = self.drift(means, state)?;
            let moves = rows.moves(state).filter(|&(to, _)| to != state);
            let gaps = moves.map(|(to, weight)| (gap_error(to) + gap_error(state)) * weight);
            Some(gaps.sum::<Wide>() + drift.max(drift * -1.0) + rounding)
        };
        // Where a mean has overflowed there is no rate.
        let rates: Vec<Option<Wide>> =
            (0..means.len())
                .map(|state| {
                    if self.is_unknown(sure, state) { error_rate(state) } else { Some(Wide::ZERO) }
                })
                .collect();
        let errors = self
            .solve_unnoted(sure, ROUGH, None, |state| rates[state].unwrap_or(Wide::ZERO))?
            .values;
        let error_from =
            |state: usize| (rates[state].is_none(), errors[state] + gap_error(state) * 2.0);
        let ahead = fates.join_ahead(rows, error_from, |a, b| (a.0 || b.0, a.1.max(b.1)));
        let (overflows, worst_ahead): (Vec<bool>, Vec<Wide>) = ahead.into_iter().unzip();
        let totals = self.solve(sure, TIGHT, None, |state| {
            let moves = rows.moves(state).filter(|_| !overflows[state]);
            let surprises =
                moves.map(|(to, weight)| (Wide::from(gap(to, state, self.tick(state))), weight));
            surprises.map(|(surprise, weight)| surprise * surprise * weight).sum()
        })?;
        Ok(move |starts: Starts| {
            if starts.iter().any(|start| overflows[start.0]) {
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
            let squared_error = mix(starts, |state| errors[state] * worst_ahead[state] * 2.0);
            let error = totals.report.error_bound
                + 16.0 * ROUNDOFF
                + 5.0 * (squared_error / value).to_f64().sqrt();
            if error.is_finite() {
                Bounded { value, slack: value * error }
            } else {
                Bounded::UNKNOWN
            }
        })
    }
}

/// The mean of `value` over some starts.
fn mix(starts: Starts, value: impl Fn(usize) -> Wide) -> Wide {
    starts.iter().map(|&(state, chance)| value(state) * chance).sum()
}
