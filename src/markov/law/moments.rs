//! How games end, and how soon they must, from linear solves alone.
//!
//! Let `T` be the time until a game is won or can no longer be. Each solve takes the vector `z[k]` to
//! `z[k + 1]`, from `z[0] = 1`, and `k!·z[k]` is at least the `k`-th moment of `T`. By Markov's
//! inequality, a game from any state lasts `s` with a chance of at most `k!·max z[k] / sᵏ`. If one
//! solve multiplied no entry by more than `μ`, no later one does, which gives all further moments.

use super::bounds::{Bounds, Estimate};
use crate::linear::{Side, Tolerance};
use crate::markov::error::MarkovError;
use crate::markov::evolve::CERTAIN;
use crate::markov::means::{Equations, STRICT, Unknowns};
use crate::markov::model::{Fate, Scope};
use crate::numeric::Wide;

/// Covers the errors of the solves.
const MARGIN: f64 = 1e-8;

#[derive(Debug)]
pub(super) struct Moments {
    /// The unit of time, as a multiple of the problem's.
    rate: f64,
    latest: Vec<Wide>,
    /// For each `k` from 1: `z[k]` at the start, and its largest entry.
    solved: Vec<(Wide, Wide)>,
    log_growth: f64,
}

impl Moments {
    pub(super) fn new(states: usize, rate: f64) -> Self {
        Self {
            rate,
            latest: vec![Wide::ONE; states],
            solved: Vec::new(),
            log_growth: f64::INFINITY,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.solved.len()
    }

    /// Solves for one more.
    pub(super) fn extend(&mut self, equations: &Equations) -> Result<(), MarkovError> {
        let problem = &equations.problem;
        let rhs = |state: usize| self.latest[state] * problem.matrix.time_weight(state) * self.rate;
        let live = Unknowns(Scope::Reached, Fate::is_live);
        let next = equations.solve_unnoted(live, (Side::Plain, STRICT), None, rhs)?.values;
        let timed = problem
            .fates()
            .reached(Fate::is_live)
            .filter(|&state| !problem.matrix.is_instant(state));
        let (largest, growth) = timed.fold((Wide::ZERO, Wide::ZERO), |(largest, growth), state| {
            (largest.max(next[state]), growth.max(next[state] / self.latest[state]))
        });
        self.solved.push((problem.at_start(|state| next[state]), largest * (1.0 + MARGIN)));
        (self.latest, self.log_growth) = (next, growth.ln() + MARGIN);
        Ok(())
    }

    /// The mean of `T`, and about its standard deviation, once there are two moments.
    pub(super) fn mean_and_spread(&self, in_steps: bool) -> Option<(f64, f64)> {
        let [(first, _), (second, _), ..] = self.solved[..] else { return None };
        let mean = first.to_f64();
        let ratio =
            (second * 2.0 / first / first).to_f64() - if in_steps { 1.0 / mean } else { 0.0 };
        Some((mean, mean * (ratio - 1.0).max(1e-8).sqrt()))
    }

    /// The longest mean of `T`, from any state, once there is one moment.
    pub(super) fn longest_mean(&self) -> Wide {
        self.solved.first().map_or(f64::INFINITY.into(), |first| first.1)
    }

    /// The logarithm of the most chance that a game from any state lasts this `long`.
    pub(super) fn log_lasting(&self, long: f64) -> f64 {
        let (Some(&(_, last)), count) = (self.solved.last(), self.solved.len() as f64) else {
            return 0.0;
        };
        // Stirling's formula, rounded up.
        let bound =
            |k: f64, log_moment: f64| log_moment + 1.0 + 0.5 * k.ln() + k * ((k / long).ln() - 1.0);
        let best = (long.ln() - self.log_growth).exp().floor().clamp(count, 1e6);
        let solved =
            (1..).zip(&self.solved).map(|(k, &(_, largest))| bound(f64::from(k), largest.ln()));
        solved
            .chain([bound(best, last.ln() + (best - count) * self.log_growth)])
            .fold(0.0, f64::min)
    }

    /// Bounds at a `time`, for games with these [`ends`].
    pub(super) fn bounds(&self, time: f64, ends: [Estimate; 2]) -> Option<Bounds> {
        let open = (CERTAIN.ln() + self.log_lasting(time - 1.0)).exp();
        let [won, lost] = ends.map(|ended| ended.give_or_take(open));
        let nothing = Estimate { value: 0.0, error: open };
        (open < 1e-3 * CERTAIN).then_some(Bounds { playing: nothing, just_won: nothing, won, lost })
    }
}

/// The chances that a game is won in the end, and that it is lost.
pub(super) fn ends(equations: &Equations) -> Result<[Estimate; 2], MarkovError> {
    let (chances, report) = equations.end_chances(Tolerance { floor: 1e-305, ..STRICT })?;
    Ok(chances
        .map(|chance| Estimate::within((chance * CERTAIN).to_f64(), report.error_bound + 1e-15)))
}
