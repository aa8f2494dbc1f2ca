//! Steps through a law, and keeps an eye on its tail.

use super::course::{Course, Tally};
use super::tail::{Stretch, Tail};
use crate::markov::evolve::Trajectory;

/// Until this much work is done, plain steps are cheap enough.
const WORK_BEFORE_WATCHING: u64 = 4_000_000;

/// Watching a stretch reads every state, so it waits for this much other work for each of them.
const WORK_BETWEEN_STRETCHES: u64 = 32;

#[derive(Debug, Clone)]
pub(super) struct Scout<'a> {
    course: &'a Course,
    trajectory: Trajectory<'a>,
    tally: Tally,
    stretch: Option<Stretch>,
    work_at_next_stretch: u64,
}

impl<'a> Scout<'a> {
    pub(super) fn new(course: &'a Course) -> Self {
        let trajectory = course.evolution.stepper().start(course.evolution.start_vector());
        let tally = course.tally(&trajectory);
        Self {
            course,
            trajectory,
            tally,
            stretch: None,
            work_at_next_stretch: WORK_BEFORE_WATCHING,
        }
    }

    pub(super) fn step(&self) -> u64 {
        self.trajectory.steps()
    }

    pub(super) fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Whether another step would be accurate, and the work so far is within `budget`.
    pub(super) fn can_advance(&self, budget: u64) -> bool {
        self.trajectory.is_within_horizon() && self.trajectory.work() <= budget
    }

    /// Takes one step, and now and then has new bounds on all later ones.
    pub(super) fn advance(&mut self) -> Option<Tail> {
        let in_play = self.course.in_play;
        if self.stretch.is_none() && self.trajectory.work() >= self.work_at_next_stretch {
            self.work_at_next_stretch =
                self.trajectory.work() + WORK_BETWEEN_STRETCHES * in_play as u64;
            let playing = &self.trajectory.vector()[..in_play];
            self.stretch = Some(Stretch::new(self.step(), self.tally, playing));
        }
        self.trajectory.advance();
        self.tally = self.course.tally(&self.trajectory);

        self.stretch.as_mut()?.push(self.tally);
        let stretch = self.stretch.take_if(|stretch| stretch.is_complete())?;
        let tail = stretch
            .into_tail(self.trajectory.vector(), self.course.evolution.stepper().step_error());
        if tail.is_settled() {
            self.course.settled_tail.get_or_init(|| tail.clone());
        }
        Some(tail)
    }
}
