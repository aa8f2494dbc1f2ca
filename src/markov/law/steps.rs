//! The law of a hitting time, one step after another.

use std::iter::FusedIterator;

use super::course::Course;
use crate::markov::MarkovError;
use crate::markov::evolve::Orbit;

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
    orbit: Orbit<'a>,
    last: Option<LawPoint>,
    has_failed: bool,
}

impl<'a> LawSteps<'a> {
    pub(super) fn new(course: &'a Course) -> Self {
        Self { course, orbit: course.orbit(), last: None, has_failed: false }
    }

    fn after(&mut self, last: LawPoint) -> Result<LawPoint, MarkovError> {
        let step = last.step + 1;
        if self.orbit.is_within_horizon() {
            self.orbit.advance();
        } else if self.course.tally(&self.orbit).playing == 0.0 {
            return Ok(LawPoint { step, pmf: 0.0, ..last });
        } else if self.course.squaring_work(step).is_some() {
            // Start afresh from a vector without the rounding of all those steps.
            self.orbit = self.course.stepper().start(self.course.leap(step, |_| false).1);
        } else {
            return Err(self.course.too_far(last.step));
        }
        let point = self.course.tally(&self.orbit).point(step);
        // Rounding must not turn a flat stretch the wrong way.
        let (cdf, survival) = (point.cdf.max(last.cdf), point.survival.min(last.survival));
        Ok(LawPoint { cdf, survival, ..point })
    }
}

impl Iterator for LawSteps<'_> {
    type Item = Result<LawPoint, MarkovError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let point = match self.last {
            None => Ok(self.course.tally(&self.orbit).point(0)),
            Some(last) => self.after(last),
        };
        match point {
            Ok(point) => self.last = Some(point),
            Err(_) => self.has_failed = true,
        }
        Some(point)
    }
}

impl FusedIterator for LawSteps<'_> {}
