//! Ends the sum over a walk's turns early, once its distribution only shrinks.
//!
//! Let a stride of steps take the states in play from `x` to `y = ρ·x + r`. From then on, each stride's
//! pmf is `ρ` times the last one's, but for plays that start from `r`, `ρ·r`, `ρ²·r` and so on, a stride
//! apart. Those weigh `|r| / (1 - ρ)` in all. Unlike the law's own tail, this bound is not spoiled by
//! the states that die out faster than the rest, of which players who meet have many.
//!
//! If no state's chance grew by more than a factor `M < 1`, then after `j` more strides at most
//! `2·|x|·Mʲ` of `r` is in play, which bounds how long those plays last.

use super::RaceSums;
use super::partial::{Hazard, Partial, WORTH_DROPPING};
use crate::markov::evolve::CERTAIN;
use crate::markov::law::bounds::Estimate;
use crate::numeric::{ROUNDOFF, SUM_ERROR, Wide, compensated_sum};

/// A stride has so many rounds, which the usual periods divide.
const ROUNDS: usize = 12;

/// A longer tail is not worth summing.
const MOST_TURNS: f64 = 1e6;

/// The latest stride of a walk.
pub(super) struct Stride {
    turns: usize,
    /// The scaled chances of the states in play at its beginning, and of winning in each of its steps.
    first: Vec<f64>,
    pmfs: Vec<Estimate>,
    /// The least `M` so far.
    growth: f64,
    /// No sum is tried until less than this is left to doubt.
    next_try: Wide,
}

/// What is left of a walk: the last stride over and over, times a `ratio`, give or take some `doubt`.
pub(super) struct Rest {
    pmfs: Vec<Estimate>,
    ratio: f64,
    playing: Wide,
    doubt: Wide,
    /// Of the plays in doubt.
    longest_mean: f64,
}

impl Stride {
    pub(super) fn new(players: usize) -> Self {
        Self {
            turns: ROUNDS * players,
            first: Vec::new(),
            pmfs: Vec::new(),
            growth: f64::INFINITY,
            next_try: WORTH_DROPPING.into(),
        }
    }

    /// At least the mean of the turns that the plays which are still going have left, if that is known.
    pub(super) fn longest_mean(&self) -> Option<Wide> {
        (self.growth < 1.0).then(|| (self.turns as f64 / (1.0 - self.growth)).into())
    }

    /// Takes in a step with its `pmf`, after which the states in play have these chances, to a
    /// relative `error`. Gives the rest of the walk, if that may be known well enough.
    pub(super) fn push(&mut self, pmf: Estimate, playing: &[f64], error: f64) -> Option<Rest> {
        self.pmfs.push(pmf);
        (self.first.is_empty() || self.pmfs.len() == self.turns).then_some(())?;
        let (first, pmfs) =
            (std::mem::replace(&mut self.first, playing.to_vec()), std::mem::take(&mut self.pmfs));
        let [before, now] =
            [&first[..], playing].map(|chances| compensated_sum(chances.iter().copied()));
        // `max` passes over the NaN of a state that is empty both times.
        let pairs = || first.iter().zip(playing);
        let growth = pairs().map(|(x, y)| y / x).fold(0.0, f64::max) * (1.0 + 3.0 * error);
        self.growth = self.growth.min(if first.is_empty() { f64::INFINITY } else { growth });
        let ratio = Some(now / before).filter(|&ratio| ratio > 0.0 && ratio.max(growth) < 1.0)?;

        let residual = compensated_sum(pairs().map(|(x, y)| (y - ratio * x).abs()))
            + 2.0 * (error + SUM_ERROR) * now;
        let doubt = Wide::from(residual) / CERTAIN / (1.0 - ratio);
        let strides = (residual / (2.0 * before)).ln() / growth.ln()
            + 1.0
            + 1.0 / (1.0 - growth)
            + 1.0 / (1.0 - ratio);
        let longest_mean = strides * self.turns as f64;
        (doubt < self.next_try && longest_mean <= MOST_TURNS).then_some(())?;
        self.next_try = doubt / 4.0;
        Some(Rest { pmfs, ratio, playing: Wide::from(now) / CERTAIN, doubt, longest_mean })
    }
}

impl Rest {
    /// The sums with this rest added, if they are accurate.
    pub(super) fn finish(&self, mut partial: Partial) -> Option<RaceSums> {
        let (mut factor, mut error) = (Wide::ONE, 0.0);
        while self.playing * factor > self.doubt {
            (factor, error) = (factor * self.ratio, error + ROUNDOFF);
            for pmf in &self.pmfs {
                let hazard = Hazard::of_lone_walk(*pmf, factor, error);
                partial.add(partial.next_lap() as f64, 1.0, |_| hazard);
            }
        }
        partial.finished((partial.next_lap() - 1) as f64, self.doubt * 2.0, || {
            self.longest_mean.into()
        })
    }
}
