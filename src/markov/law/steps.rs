//! The law of a hitting time, one step after another.

use std::iter::FusedIterator;

use super::bounds::{Bounds, LawPoint};
use super::route::Law;
use super::stepped::Cursor;
use crate::markov::error::MarkovError;
use crate::markov::evolve::Time;

/// The endless iterator of [`HittingLaw::steps`](super::HittingLaw::steps).
#[derive(Debug, Clone)]
pub struct LawSteps<'a> {
    law: &'a Law,
    /// Until its rounding has grown too large.
    cursor: Option<Cursor>,
    /// The survival must be accurate enough to be raised to this power.
    power: usize,
    last: Option<LawPoint>,
    has_failed: bool,
}

impl<'a> LawSteps<'a> {
    pub(crate) fn new(law: &'a Law, power: usize) -> Self {
        let cursor = Some(Cursor::new(&law.course, law.course.evolution.start_vector()));
        Self { law, cursor, power, last: None, has_failed: false }
    }

    /// The bounds at `step`, which follows the last one asked for.
    fn bounds(&mut self, step: u64) -> Result<Bounds, MarkovError> {
        let is_accurate = |bounds: &Bounds| bounds.are_accurate(self.power);
        if let Some(cursor) = &mut self.cursor {
            let bounds = match cursor.tail.as_ref().filter(|tail| tail.is_settled()) {
                Some(tail) => tail.bounds(step),
                None => {
                    if step > 0 {
                        cursor.advance(&self.law.course);
                    }
                    cursor.bounds()
                }
            };
            // Early on, rounding is too small to need a look.
            if step as f64 * cursor.trajectory.step_error() * (self.power as f64) < 1e-11
                || is_accurate(&bounds)
            {
                return Ok(bounds);
            }
        }
        self.cursor = None;
        self.law.at(Time::Step(step), is_accurate)
    }
}

impl Iterator for LawSteps<'_> {
    type Item = Result<LawPoint, MarkovError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let step = self.last.map_or(0, |last| last.step + 1);
        let point = self.bounds(step).map(|bounds| {
            let point = bounds.point(step);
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
