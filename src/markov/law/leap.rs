//! A leap ahead by powers of the dense matrix, and single steps from there.

use super::bounds::{Bounds, Estimate, Tally};
use super::course::Course;
use super::stepped::Stepped;
use crate::markov::evolve::{CERTAIN, Time};

/// The relative error of a leap, for each power of e by which a probability is small, and for a few
/// more. It is observed, and not proved.
const ERROR: f64 = 1e-14;

#[derive(Debug)]
pub(super) struct Leap {
    /// In steps, or in whole units of time.
    pub(super) length: u64,
    pub(super) onward: Stepped,
}

impl Leap {
    /// Leaps as far as `limit`, or up to the last moment before `stop` holds.
    pub(super) fn new(course: &Course, limit: u64, stop: impl Fn(&Tally) -> bool) -> Self {
        let (evolution, stop) =
            (&course.evolution, |vector: &[f64]| stop(&course.tally_of(vector)));
        let (length, vector) = evolution.powers().advance(evolution.start_vector(), limit, stop);
        Self { length, onward: Stepped::new(course, vector) }
    }

    /// The latest time that its steps give bounds for, once there are enough to have passed any level
    /// that single steps can tell from its neighbours.
    pub(super) fn frontier(&self, in_steps: bool) -> Option<Time> {
        let time = if in_steps {
            Time::Step(self.length.saturating_add(64))
        } else {
            Time::Real(self.length as f64)
        };
        (self.onward.cursor.step() >= 64).then_some(time)
    }

    /// The time since the leap, unless `time` is before it.
    pub(super) fn since(&self, time: Time) -> Option<Time> {
        match time {
            Time::Step(step) => step.checked_sub(self.length).map(Time::Step),
            Time::Real(time) => {
                Some(time - self.length as f64).filter(|&since| since >= 0.0).map(Time::Real)
            }
        }
    }

    pub(super) fn bounds(&self, time: Time) -> Bounds {
        let Some(since) = self.since(time) else {
            return self.onward.bounds(Time::Step(0)).earlier();
        };
        let error = |value: f64| {
            if value > 0.0 { ERROR * value * (8.0 + CERTAIN.ln() - value.ln()) } else { 0.0 }
        };
        self.onward.bounds(since).map(|part: Estimate| part.give_or_take(error(part.value)))
    }
}
