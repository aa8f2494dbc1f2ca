//! The steps of a law, with an eye on its tail.

use super::bounds::{Bounds, Estimate, Tally};
use super::course::Course;
use super::tail::{Stretch, Tail};
use crate::markov::evolve::{CERTAIN, NEGLIGIBLE, Poisson, Time, Trajectory};
use crate::numeric::ROUNDOFF;

/// Until this much work is done, plain steps are cheap enough.
const WORK_BEFORE_WATCHING: u64 = 4_000_000;

/// Watching a stretch reads every state, so it waits for this much other work for each of them.
const WORK_BETWEEN_STRETCHES: u64 = 32;

/// The rounding of the sums in a tally.
const TALLY_ERROR: f64 = 32.0 * ROUNDOFF;

/// Steps through a law, and remembers only the latest step.
#[derive(Debug, Clone)]
pub(super) struct Cursor {
    pub(super) trajectory: Trajectory,
    pub(super) tally: Tally,
    /// The latest bounds on all later steps.
    pub(super) tail: Option<Tail>,
    stretch: Option<Stretch>,
    work_at_next_stretch: u64,
}

impl Cursor {
    pub(super) fn new(course: &Course, vector: Vec<f64>) -> Self {
        let trajectory = course.evolution.stepper().start(vector);
        let (tally, work_at_next_stretch) = (course.tally(&trajectory).0, WORK_BEFORE_WATCHING);
        Self { trajectory, tally, tail: None, stretch: None, work_at_next_stretch }
    }

    #[inline]
    pub(super) fn step(&self) -> u64 {
        self.trajectory.steps()
    }

    #[inline]
    pub(super) fn bounds(&self) -> Bounds {
        self.tally.within(self.trajectory.error() + TALLY_ERROR)
    }

    /// Whether more steps would bound the tail no better.
    pub(super) fn is_settled(&self) -> bool {
        self.tail.as_ref().is_some_and(Tail::is_settled)
    }

    /// Takes one step, and says whether that gave a new tail.
    pub(super) fn advance(&mut self, course: &Course) -> bool {
        let work = self.trajectory.work();
        if self.stretch.is_none() && work >= self.work_at_next_stretch && !self.is_settled() {
            self.work_at_next_stretch = work + WORK_BETWEEN_STRETCHES * course.in_play as u64;
            let playing = &self.trajectory.vector()[..course.in_play];
            self.stretch = Some(Stretch::new(self.step(), self.tally, playing));
        }
        self.trajectory.advance();
        let just_lost;
        (self.tally, just_lost) = course.tally(&self.trajectory);

        let Some(stretch) = &mut self.stretch else { return false };
        stretch.push(self.tally, just_lost);
        let Some(stretch) = self.stretch.take_if(|stretch| stretch.is_complete()) else {
            return false;
        };
        self.tail = Some(stretch.into_tail(self.trajectory.vector(), self.trajectory.step_error()));
        true
    }
}

/// Every step so far.
#[derive(Debug)]
pub(super) struct Stepped {
    pub(super) cursor: Cursor,
    history: Vec<Tally>,
}

impl Stepped {
    pub(super) fn new(course: &Course, vector: Vec<f64>) -> Self {
        let cursor = Cursor::new(course, vector);
        Self { history: vec![cursor.tally], cursor }
    }

    /// As [`Cursor::advance`].
    pub(super) fn advance(&mut self, course: &Course) -> bool {
        let has_new_tail = self.cursor.advance(course);
        self.history.push(self.cursor.tally);
        has_new_tail
    }

    pub(super) fn bounds(&self, time: Time) -> Bounds {
        match time {
            Time::Step(step) => self.at_step(step),
            Time::Real(time) => self.mixed(time),
        }
    }

    #[inline]
    fn at_step(&self, step: u64) -> Bounds {
        match usize::try_from(step).ok().and_then(|step| self.history.get(step)) {
            Some(tally) => {
                tally.within((step + 1) as f64 * self.cursor.trajectory.step_error() + TALLY_ERROR)
            }
            None => self
                .cursor
                .bounds()
                .later()
                .best(self.cursor.tail.as_ref().map(|tail| tail.bounds(step))),
        }
    }

    /// The mean over the number of steps that are taken by a continuous `time`.
    fn mixed(&self, time: f64) -> Bounds {
        let reach = if self.cursor.is_settled() { 4e6 } else { self.history.len() as f64 };
        if time > reach + 40.0 * time.sqrt() {
            // Fewer steps than half as many have a negligible chance.
            return self.at_step((time / 2.0).min(reach) as u64).later();
        }
        let poisson = Poisson::new(time);
        let mut total = Bounds::default();
        let mut next = self.at_step(poisson.first);
        for (step, chance) in (poisson.first + 1..).zip(poisson.chances) {
            let now = std::mem::replace(&mut next, self.at_step(step));
            let terms = Bounds { just_won: next.just_won, ..now };
            total = total.zip(terms, |sum, term| sum + term * chance * (1.0 / CERTAIN));
        }
        total.map(|part: Estimate| part.give_or_take(part.value * poisson.error + NEGLIGIBLE))
    }
}
