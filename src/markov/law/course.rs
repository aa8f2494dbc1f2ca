//! A game cut down to what its hitting time depends on.

use super::bounds::Tally;
use crate::markov::error::MarkovError;
use crate::markov::evolve::{CERTAIN, Evolution, Trajectory};
use crate::markov::model::{Fate, Problem};
use crate::numeric::sum;

/// The states that follow those in play. All goals become `JUST_WON`, and all states that cannot
/// reach a goal `JUST_LOST`. Each leads on to an absorbing twin, so that one vector holds both
/// what ended at this step and what ended before.
pub(super) const JUST_WON: usize = 0;
pub(super) const JUST_LOST: usize = 1;
const WON: usize = 2;
const LOST: usize = 3;

#[derive(Debug)]
pub(super) struct Course {
    pub(super) evolution: Evolution,
    /// How many states that take time are in play.
    pub(super) in_play: usize,
}

impl Course {
    pub(super) fn new(problem: &Problem) -> Result<Self, MarkovError> {
        let lump = |fate| if fate == Fate::Goal { JUST_WON } else { JUST_LOST };
        let evolution = Evolution::new(problem, Fate::is_live, &[WON, LOST, WON, LOST], lump)?;
        Ok(Self { in_play: evolution.kept.len(), evolution })
    }

    /// For each state, the scaled chance of being in this `end` after exactly 0 steps.
    pub(super) fn indicator(&self, end: usize) -> Vec<f64> {
        (0..self.evolution.len())
            .map(|state| if state == self.in_play + end { CERTAIN } else { 0.0 })
            .collect()
    }

    /// Also gives what was just lost.
    #[inline]
    pub(super) fn tally(&self, trajectory: &Trajectory) -> (Tally, f64) {
        let ends = &trajectory.vector()[self.in_play..];
        (tally(trajectory.total(self.in_play), ends), ends[JUST_LOST])
    }

    pub(super) fn tally_of(&self, vector: &[f64]) -> Tally {
        let (playing, ends) = vector.split_at(self.in_play);
        tally(sum(playing), ends)
    }
}

#[inline]
fn tally(playing: f64, ends: &[f64]) -> Tally {
    let (won, lost) = (ends[WON] + ends[JUST_WON], ends[LOST] + ends[JUST_LOST]);
    Tally { playing, just_won: ends[JUST_WON], won, lost }
}
