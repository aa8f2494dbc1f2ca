//! A game cut down to what its hitting time depends on.

use super::LawPoint;
use super::outcome::Outcome;
use super::tail::Tail;
use crate::markov::evolve::{CERTAIN, Evolution, Powers, Trajectory, unscaled};
use crate::markov::{Fate, MarkovError, Problem};
use crate::numeric::sum;
use crate::threads::Shared;

/// The states that follow those in play. All goals become `JUST_WON`, and all states that cannot
/// reach a goal `JUST_LOST`. Each leads on to an absorbing twin, so that one vector holds both
/// what ended at this step and what ended before.
const JUST_WON: usize = 0;
const JUST_LOST: usize = 1;
const WON: usize = 2;
const LOST: usize = 3;

#[derive(Debug)]
pub(super) struct Course {
    pub(super) evolution: Evolution,
    pub(super) in_play: usize,
    outcome: Shared<Option<Outcome>>,
    /// Left here by the first question that steps far enough.
    pub(super) settled_tail: Shared<Tail>,
}

impl Course {
    pub(super) fn new(problem: &Problem) -> Result<Self, MarkovError> {
        problem.require_steps()?;
        let lump = |fate| if fate == Fate::Goal { JUST_WON } else { JUST_LOST };
        let evolution = Evolution::new(problem, Fate::is_live, &[WON, LOST, WON, LOST], lump)?;
        Ok(Self {
            in_play: evolution.kept.len(),
            evolution,
            outcome: Shared::new(),
            settled_tail: Shared::new(),
        })
    }

    /// The one state that stands for every goal.
    pub(super) fn goal(&self) -> usize {
        self.in_play + JUST_WON
    }

    /// The one state that stands for all from which no goal can be reached.
    pub(super) fn trap(&self) -> usize {
        self.in_play + JUST_LOST
    }

    /// How games end, if the solver can tell.
    pub(super) fn outcome(&self) -> Option<&Outcome> {
        self.outcome.get_or_init(|| Outcome::solve(self).ok()).as_ref()
    }

    /// For each state, the chance of winning in exactly 0 steps.
    pub(super) fn goal_vector(&self) -> Vec<f64> {
        (0..self.evolution.len())
            .map(|state| if state == self.goal() { CERTAIN } else { 0.0 })
            .collect()
    }

    /// What reaching `step` by squaring costs, if the matrix is small enough.
    pub(super) fn squaring_work(&self, step: u64) -> Option<u64> {
        Powers::work(self.in_play, step)
    }

    /// By squaring, the distribution at step `limit` or at the first step where `stop` holds,
    /// with that step.
    pub(super) fn leap(&self, limit: u64, stop: impl Fn(&Tally) -> bool) -> (u64, Vec<f64>) {
        let stop = |vector: &[f64]| stop(&self.tally_of(vector));
        self.evolution.powers().advance(self.evolution.start_vector(), limit, stop)
    }

    pub(super) fn tally(&self, trajectory: &Trajectory<'_>) -> Tally {
        Tally::of_end_states(trajectory.total(self.in_play), &trajectory.vector()[self.in_play..])
    }

    pub(super) fn tally_of(&self, vector: &[f64]) -> Tally {
        let (playing, ends) = vector.split_at(self.in_play);
        Tally::of_end_states(sum(playing), ends)
    }

    pub(super) fn too_far(&self, reached: u64) -> MarkovError {
        MarkovError::HorizonTooFar { states: self.in_play, reached }
    }
}

/// How games stand at one step, as scaled probabilities.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tally {
    /// Not over, and can still be won.
    pub(super) playing: f64,
    pub(super) just_won: f64,
    pub(super) just_lost: f64,
    /// At this step or before.
    pub(super) won: f64,
    pub(super) lost: f64,
    /// Playing or lost.
    pub(super) not_won: f64,
}

/// A number read from a tally.
pub(super) type Part = fn(&Tally) -> f64;

pub(super) const PMF: Part = |tally| tally.just_won;
pub(super) const CDF: Part = |tally| tally.won;
pub(super) const SURVIVAL: Part = |tally| tally.not_won;
pub(super) const EVERY_PART: [Part; 4] = [PMF, CDF, SURVIVAL, |tally| tally.playing];

impl Tally {
    /// Each pair holds what is won and what is lost.
    pub(super) fn new(playing: f64, just_ended: [f64; 2], ended: [f64; 2]) -> Self {
        let ([just_won, just_lost], [won, lost]) = (just_ended, ended);
        Self { playing, just_won, just_lost, won, lost, not_won: playing + lost }
    }

    fn of_end_states(playing: f64, ends: &[f64]) -> Self {
        let ended = [ends[WON] + ends[JUST_WON], ends[LOST] + ends[JUST_LOST]];
        Self::new(playing, [ends[JUST_WON], ends[JUST_LOST]], ended)
    }

    /// The smaller of the CDF and the survival is taken as summed, which keeps its digits. The
    /// larger is its complement, which is more accurate than its own sum.
    pub(super) fn point(&self, step: u64) -> LawPoint {
        let (cdf, survival) = if self.won < self.not_won {
            (self.won, CERTAIN - self.won)
        } else {
            (CERTAIN - self.not_won, self.not_won)
        };
        LawPoint {
            step,
            pmf: unscaled(self.just_won),
            cdf: unscaled(cdf),
            survival: unscaled(survival),
            in_play: unscaled(self.playing),
        }
    }
}
