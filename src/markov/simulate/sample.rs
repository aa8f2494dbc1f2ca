//! What simulated games show, with 95% intervals.

use std::collections::BTreeMap;

use crate::markov::error::MarkovError;
use crate::markov::law::checked_level;
use crate::numeric::estimate::Estimate;

/// The point that a standard normal variable exceeds with a chance of 2.5%.
const Z: f64 = 1.96;

/// How some simulated games ended, from [`RuleSimulator::run`](super::RuleSimulator::run).
///
/// A chance has the interval of Agresti and Coull. Like the others it rests on the normal
/// approximation, so it covers the truth about 95% of the time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Playouts<E> {
    pub(super) games: u64,
    /// How many games ended in each way, and after each number of steps.
    pub(super) endings: BTreeMap<E, u64>,
    pub(super) lengths: BTreeMap<u64, u64>,
}

impl<E: Ord> Playouts<E> {
    /// The chance that a game ends in this way.
    pub fn chance(&self, ending: &E) -> Estimate {
        share(self.endings.get(ending).copied().unwrap_or(0), self.games)
    }

    /// Each ending that was seen, in order, with its chance.
    pub fn chances(&self) -> impl ExactSizeIterator<Item = (&E, Estimate)> {
        self.endings.iter().map(|(ending, &count)| (ending, share(count, self.games)))
    }

    /// The chance that a game can never end, or is cut off.
    pub fn endless_chance(&self) -> Estimate {
        share(self.games - self.endings.values().sum::<u64>(), self.games)
    }

    /// The steps of the games that ended, if any did.
    pub fn length(&self) -> Option<SampledLength> {
        self.length_in(1)
    }

    /// The same in a `unit` of several steps, of which the last counts though it is cut short.
    pub(crate) fn length_in(&self, unit: u64) -> Option<SampledLength> {
        let (mut ended_by, mut ended) = (BTreeMap::new(), 0);
        for (steps, count) in &self.lengths {
            ended += count;
            ended_by.insert(steps.div_ceil(unit), ended);
        }
        (ended > 0).then_some(SampledLength { ended_by, ended, games: self.games })
    }
}

/// The law of the length of some simulated games, given that they end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SampledLength {
    /// For each length that was seen, how many games were no longer.
    ended_by: BTreeMap<u64, u64>,
    /// How many ended, which is at least one, and how many were played.
    ended: u64,
    games: u64,
}

impl SampledLength {
    /// The mean length. With fewer than 30 games to go by, the interval is unbounded.
    pub fn mean(&self) -> Estimate {
        let value = self.mean_of(|length| length);
        let margin = if self.ended < 30 {
            f64::INFINITY
        } else {
            Z * (self.variance() / self.ended as f64).sqrt()
        };
        Estimate {
            value,
            low: (value - margin).max(0.0),
            high: value + margin,
            samples: self.ended,
        }
    }

    /// The variance of the lengths that were seen.
    pub fn variance(&self) -> f64 {
        let mean = self.mean_of(|length| length);
        self.mean_of(|length| (length - mean) * (length - mean))
    }

    /// The chance that a game is no longer than `length`.
    pub fn cdf(&self, length: u64) -> Estimate {
        share(self.ended_by.range(..=length).next_back().map_or(0, |entry| *entry.1), self.ended)
    }

    /// The first length by which this share of the games had ended. The interval lies between two
    /// lengths that were seen, or is open on a side where too few were.
    ///
    /// # Errors
    /// If `level` is not between 0 and 1.
    pub fn quantile(&self, level: f64) -> Result<Estimate, MarkovError> {
        let rank = checked_level(level)? * self.ended as f64;
        let margin = Z * (rank * (1.0 - level)).sqrt() + 1.0;
        let length = |rank: f64| {
            let reached = self.ended_by.iter().find(|entry| *entry.1 as f64 >= rank);
            reached.map_or(f64::INFINITY, |entry| *entry.0 as f64)
        };
        let low = if rank > margin { length(rank - margin) } else { 0.0 };
        Ok(Estimate { value: length(rank), low, high: length(rank + margin), samples: self.ended })
    }

    /// The share of the games that ended.
    #[cfg(feature = "plot")]
    pub(crate) fn end_share(&self) -> f64 {
        self.ended as f64 / self.games as f64
    }

    fn mean_of(&self, value: impl Fn(f64) -> f64) -> f64 {
        let before = [&0].into_iter().chain(self.ended_by.values());
        let terms = self
            .ended_by
            .iter()
            .zip(before)
            .map(|((&length, by), before)| value(length as f64) * (by - before) as f64);
        terms.sum::<f64>() / self.ended as f64
    }
}

fn share(hits: u64, samples: u64) -> Estimate {
    let total = samples as f64 + Z * Z;
    let centre = (hits as f64 + Z * Z / 2.0) / total;
    let margin = Z * (centre * (1.0 - centre) / total).sqrt();
    let (low, high) = ((centre - margin).max(0.0), (centre + margin).min(1.0));
    Estimate { value: hits as f64 / samples as f64, low, high, samples }
}
