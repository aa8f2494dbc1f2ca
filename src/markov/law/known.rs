//! All that has been worked out about a law so far.

use super::bounds::{Bounds, Estimate};
use super::course::Course;
use super::leap::Leap;
use super::moments::Moments;
use super::staged::Staged;
use super::stepped::Stepped;
use crate::markov::evolve::Time;
use crate::markov::means::Equations;

#[derive(Debug)]
pub(super) struct Known {
    pub(super) stepped: Stepped,
    /// With errors measured in total, and relative to the time spent in each state.
    pub(super) staged: [Option<Staged>; 2],
    pub(super) moments: Option<Moments>,
    /// As [`ends`](super::moments::ends).
    pub(super) ends: Option<[Estimate; 2]>,
    pub(super) leap: Option<Leap>,
    /// The solver behind the moments. It and the stages take turns to hold factors, which fill the memory.
    pub(super) equations: Option<Equations>,
}

impl Known {
    pub(super) fn new(course: &Course) -> Self {
        let stepped = Stepped::new(course, course.evolution.start_vector());
        Self {
            stepped,
            staged: [None, None],
            moments: None,
            ends: None,
            leap: None,
            equations: None,
        }
    }

    /// The best bounds on each part. They hold at any time, and are wide where nothing is known.
    pub(super) fn bounds(&self, time: Time) -> Bounds {
        let moments = self.moments.as_ref();
        let staged = self.staged.iter().flatten().map(|staged| staged.bounds(time, moments));
        let others = [
            self.leap.as_ref().map(|leap| leap.bounds(time)),
            moments.zip(self.ends).and_then(|(moments, ends)| moments.bounds(time.to_f64(), ends)),
        ];
        staged.chain(others).fold(self.stepped.bounds(time), Bounds::best)
    }
}
