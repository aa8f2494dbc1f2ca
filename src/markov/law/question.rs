//! The two questions about a law: how games stand at a time, and when a level is reached.

use super::bounds::{Bounds, Tally};
use super::known::Known;
use crate::markov::error::MarkovError;
use crate::markov::evolve::{CERTAIN, Time};
use crate::numeric::PROMISED_ERROR;

/// How far below its level a quantile's CDF may be, relatively, so that rounding cannot break a tie.
pub(crate) const LEVEL_SLACK: f64 = 1e-12;

pub(super) trait Question {
    type Answer;

    /// The answer, if what is known settles it.
    fn answer(&self, known: &Known) -> Option<Self::Answer>;

    /// The time that it is about, if that is given.
    fn time(&self) -> Option<Time>;

    /// Whether games that stand like this have gone far enough, whatever the time.
    fn is_reached(&self, tally: &Tally) -> bool;

    /// About how far it is, for games of this mean length and spread. It errs on the short side.
    fn distance(&self, mean: f64, spread: f64) -> f64;
}

/// The bounds at a time, once they are good enough for the second field.
pub(super) struct At<'a>(pub(super) Time, pub(super) &'a dyn Fn(&Bounds) -> bool);

impl Question for At<'_> {
    type Answer = Bounds;

    fn answer(&self, known: &Known) -> Option<Bounds> {
        Some(known.bounds(self.0)).filter(self.1)
    }

    fn time(&self) -> Option<Time> {
        Some(self.0)
    }

    fn is_reached(&self, tally: &Tally) -> bool {
        tally.playing + tally.just_won == 0.0
    }

    fn distance(&self, mean: f64, spread: f64) -> f64 {
        self.0.to_f64().min(mean + 20.0 * spread)
    }
}

/// A level of the CDF. Above one half it is compared as a survival, which has more digits there.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Level {
    cdf: f64,
    survival: f64,
    /// The relative error of the smaller of the two, up to which a near tie may go either way.
    tolerance: f64,
}

impl Level {
    pub(crate) fn new(level: f64) -> Result<Self, MarkovError> {
        let cdf = checked_level(level)? * (1.0 - LEVEL_SLACK);
        Ok(Self::exactly(cdf, 1.0 - level + level * LEVEL_SLACK))
    }

    pub(crate) fn exactly(cdf: f64, survival: f64) -> Self {
        Self { cdf: cdf * CERTAIN, survival: survival * CERTAIN, tolerance: 0.99 * PROMISED_ERROR }
    }

    pub(crate) fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: 0.99 * tolerance, ..self }
    }

    /// How far the bounds are past the level, as a share of it: at least, by their value, and at most.
    fn excess(self, bounds: &Bounds) -> [f64; 3] {
        let (cdf, survival) = (bounds.cdf(), bounds.survival());
        match self.cdf {
            0.0 => [0.0; 3],
            level if level <= self.survival => {
                [cdf.low(), cdf.value, cdf.high()].map(|cdf| cdf / level - 1.0)
            }
            _ => [survival.high(), survival.value, survival.low()]
                .map(|left| 1.0 - left / self.survival),
        }
    }

    /// Whether even winning every game still in play would fall short.
    fn is_out_of_reach(self, bounds: &Bounds) -> bool {
        let all_won =
            Bounds { won: bounds.won + bounds.playing, playing: Default::default(), ..*bounds };
        let is_over = bounds.playing.high() <= self.tolerance * self.cdf.min(self.survival) * 1e-6;
        let [_, by_value, at_most] = self.excess(&all_won);
        at_most < 0.0 || is_over && by_value < 0.0 && at_most <= self.tolerance
    }
}

pub(crate) fn checked_level(level: f64) -> Result<f64, MarkovError> {
    if (0.0..=1.0).contains(&level) { Ok(level) } else { Err(MarkovError::BadLevel { level }) }
}

/// The first time at which the CDF reaches a level, or `None` if it never does.
pub(super) struct Reaching {
    pub(super) level: Level,
    pub(super) in_steps: bool,
    pub(super) can_miss: bool,
}

impl Question for Reaching {
    type Answer = Result<Option<Time>, MarkovError>;

    fn answer(&self, known: &Known) -> Option<Self::Answer> {
        self.search(known).or_else(|| {
            // Where a step adds less than the error, a leap may end in a near tie that no step breaks.
            let time = known.leap.as_ref()?.frontier(self.in_steps)?;
            let [at_least, _, at_most] = self.level.excess(&known.bounds(time));
            (at_least >= -self.level.tolerance && at_most <= self.level.tolerance)
                .then_some(Ok(Some(time)))
        })
    }

    fn time(&self) -> Option<Time> {
        None
    }

    fn is_reached(&self, tally: &Tally) -> bool {
        let bounds = tally.within(1e-15);
        self.level.excess(&bounds)[1] >= 0.0 || self.level.is_out_of_reach(&bounds)
    }

    /// By Cantelli's inequality, or for a widely spread law as if it were half as long and geometric.
    fn distance(&self, mean: f64, spread: f64) -> f64 {
        let Level { cdf, survival, .. } = self.level;
        let geometric =
            if spread < 1.5 * mean { (CERTAIN / survival).ln().min(2.0) * mean / 2.0 } else { 0.0 };
        (mean - spread * (survival / cdf).sqrt()).max(geometric)
    }
}

impl Reaching {
    fn search(&self, known: &Known) -> Option<Result<Option<Time>, MarkovError>> {
        // Floats of one sign are in the order of their bits, so one search serves both clocks.
        let time = |key: u64| {
            if self.in_steps { Time::Step(key) } else { Time::Real(f64::from_bits(key)) }
        };
        let (one, last) =
            if self.in_steps { (1, u64::MAX) } else { (1f64.to_bits(), f64::MAX.to_bits()) };
        let double = |&key: &u64| {
            (key < last)
                .then(|| key.saturating_add(if self.in_steps { key } else { 1 << 52 }).min(last))
        };
        let excess = |key| self.level.excess(&known.bounds(time(key)));
        if excess(0)[1] >= 0.0 {
            return Some(Ok(Some(time(0))));
        }
        let Some(mut reached) =
            std::iter::successors(Some(one), double).find(|&key| excess(key)[1] >= 0.0)
        else {
            let (end, in_the_end) = (
                known.bounds(time(last)),
                known.ends.map(|[won, lost]| Bounds { won, lost, ..Bounds::default() }),
            );
            if [end, known.stepped.cursor.bounds()]
                .iter()
                .chain(&in_the_end)
                .any(|bounds| self.level.is_out_of_reach(bounds))
            {
                return Some(Ok(None));
            }
            let is_too_late =
                self.level.excess(&end)[2] < 0.0 && (in_the_end.is_some() || !self.can_miss);
            return is_too_late.then_some(Err(if self.in_steps {
                MarkovError::StepOverflow
            } else {
                MarkovError::Overflow
            }));
        };
        let mut before = 0;
        while reached - before > 1 {
            let middle = before.midpoint(reached);
            *if excess(middle)[1] >= 0.0 { &mut reached } else { &mut before } = middle;
        }
        let tolerance = self.level.tolerance;
        (excess(reached)[0] >= -tolerance && excess(before)[2] <= tolerance)
            .then_some(Ok(Some(time(reached))))
    }
}
