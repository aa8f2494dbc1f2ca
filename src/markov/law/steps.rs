//! The law of a hitting time, one step after another.

use std::iter::FusedIterator;

use super::course::{Course, EVERY_PART, Tally};
use super::scout::Scout;
use super::tail::Tail;
use crate::markov::MarkovError;
use crate::markov::evolve::Trajectory;

/// The law of the hitting time `T` at one step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LawPoint {
    /// The step `t`.
    pub step: u64,
    /// `P(T = t)`.
    pub pmf: f64,
    /// `P(T ≤ t)`.
    pub cdf: f64,
    /// `P(T > t)`, which includes games that never end.
    pub survival: f64,
    /// The part of the survival from which a goal can still be reached. It tends to 0 in every
    /// game, and the CDF can rise by no more than it.
    pub in_play: f64,
}

/// The endless iterator of [`HittingLaw::steps`](super::HittingLaw::steps).
#[derive(Debug, Clone)]
pub struct LawSteps<'a> {
    course: &'a Course,
    scout: Scout<'a>,
    /// Once the law has turned geometric, this stands in for stepping.
    settled_tail: Option<Tail>,
    /// Takes over from the scout or the tail when rounding might have grown too large.
    relay: Option<Trajectory<'a>>,
    last: Option<LawPoint>,
    has_failed: bool,
}

impl<'a> LawSteps<'a> {
    pub(super) fn new(course: &'a Course) -> Self {
        let scout = Scout::new(course);
        Self { course, scout, settled_tail: None, relay: None, last: None, has_failed: false }
    }

    /// The tally at `step`, which follows the last one asked for.
    fn tally(&mut self, step: u64) -> Result<Tally, MarkovError> {
        if let Some(tail) = &self.settled_tail {
            if let Some(tally) = tail.bounds(step).pinned(&EVERY_PART) {
                return Ok(tally);
            }
        } else if step <= self.course.evolution.stepper().horizon() {
            if step > 0 {
                self.settled_tail = self.scout.advance().filter(Tail::is_settled);
            }
            return Ok(*self.scout.tally());
        }
        if self.course.squaring_work(step).is_none() {
            return Err(self.course.too_far(step - 1));
        }
        // Squaring gives a fresh start, without the rounding of all the steps so far.
        self.relay.take_if(|relay| !relay.is_within_horizon());
        if let Some(relay) = &mut self.relay {
            relay.advance();
        }
        let fresh = || self.course.evolution.stepper().start(self.course.leap(step, |_| false).1);
        Ok(self.course.tally(self.relay.get_or_insert_with(fresh)))
    }
}

impl Iterator for LawSteps<'_> {
    type Item = Result<LawPoint, MarkovError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let step = self.last.map_or(0, |last| last.step + 1);
        let point = self.tally(step).map(|tally| {
            let point = tally.point(step);
            // Rounding must not turn a flat stretch the wrong way.
            let last = self.last.unwrap_or(point);
            let (cdf, survival) = (point.cdf.max(last.cdf), point.survival.min(last.survival));
            *self.last.insert(LawPoint { cdf, survival, ..point })
        });
        self.has_failed = point.is_err();
        Some(point)
    }
}

impl FusedIterator for LawSteps<'_> {}
