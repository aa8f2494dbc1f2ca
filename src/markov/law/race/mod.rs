//! A race, from the laws of one or more independent *walks*, which take their steps in rotation.
//!
//! Players who do not meet are a walk each. Players who meet are one walk, whose steps are everyone's
//! turns. Either way a turn is a step of some walk, and the race ends when any walk hits its goal. In a
//! *lap*, every walk takes one step.

mod by_seat;
mod geometric;
mod partial;
mod point;
mod quantile;
mod sums;

use std::sync::Arc;

pub(crate) use point::Part;

use self::sums::{Summed, race_of_unlike};
use super::route::Law;
use crate::linear::Tolerance;
use crate::markov::error::MarkovError;
use crate::markov::means::STRICT;
use crate::markov::model::Problem;
use crate::numeric::{PROMISED_ERROR, PROMISED_FLOOR, Wide};
use crate::threads::Shared;

/// A smaller chance of ending is not known to a relative 1e-9.
const RAREST_END: f64 = 1e-280;

/// Each seat's chance, and the length of the races that end.
#[derive(Debug, Clone)]
struct RaceSums {
    wins: Vec<f64>,
    /// In rounds, and in turns.
    lengths: Result<[RaceMoments; 2], MarkovError>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct RaceMoments {
    pub(crate) mean: f64,
    pub(crate) variance: f64,
}

#[derive(Debug)]
pub(crate) struct RaceLaw {
    laws: Vec<Law>,
    /// Which of those each walk has.
    order: Vec<usize>,
    pub(crate) wins: Vec<f64>,
    /// The chances that some walk ever hits its goal, and that none does.
    ends: [Wide; 2],
    /// As in [`RaceSums`]. They are known from the start, unless one player may never finish.
    lengths: Shared<Result<[RaceMoments; 2], MarkovError>>,
    /// For each law, the one that gives `P(t < T < ∞)`.
    pending: Shared<Result<Vec<Law>, MarkovError>>,
}

impl RaceLaw {
    /// A race of walks that play the `games` in this `order`: one walk for each player, or one for
    /// all. If it is too long to sum, gives how many rounds were summed.
    pub(crate) fn new(
        games: impl IntoIterator<Item = Problem>,
        order: Vec<usize>,
        players: usize,
    ) -> Result<Result<Self, u64>, MarkovError> {
        let law = |game: Problem| game.require_steps().and_then(|()| Law::new(Arc::new(game)));
        let laws = games.into_iter().map(law).collect::<Result<Vec<_>, _>>()?;
        let each =
            laws.iter().map(|law| law.end_chances(order.len())).collect::<Result<Vec<_>, _>>()?;
        let [ends, endless] =
            [0, 1].map(|end| order.iter().map(|&law| each[law][end]).collect::<Vec<_>>());
        let ends = [any_of(ends), endless.into_iter().fold(Wide::ONE, |all, one| all * one)];
        let (lengths, pending) = Default::default();
        let mut race =
            Self { laws, order, wins: vec![ends[0].to_f64().min(1.0)], ends, lengths, pending };
        if players > 1 {
            let RaceSums { wins, lengths } = match race.sums(players)? {
                Ok(sums) => sums,
                Err(rounds) => return Ok(Err(rounds)),
            };
            race.wins = wins;
            race.lengths.get_or_init(|| lengths);
        }
        if !race.may_not_end() {
            race.lengths()?;
        }
        Ok(Ok(race))
    }

    fn sums(&self, players: usize) -> Summed {
        match &self.laws[..] {
            [law] if self.order.len() == 1 => law.race_of_turns(players).map(Ok),
            [law] => law.race_of_alike(players),
            laws => race_of_unlike(laws, &self.order),
        }
    }

    pub(crate) fn may_not_end(&self) -> bool {
        self.laws.iter().all(|law| law.problem.can_miss())
    }

    pub(crate) fn end_chance(&self) -> f64 {
        if self.may_not_end() { self.ends[0].to_f64().min(1.0) } else { 1.0 }
    }

    pub(crate) fn endless_chance(&self) -> f64 {
        self.ends[1].to_f64().min(1.0)
    }

    /// Of the races that end, in rounds and in turns.
    pub(crate) fn lengths(&self) -> Result<[RaceMoments; 2], MarkovError> {
        let of_one_player = || {
            let law = &self.laws[0];
            match law.with_equations(by_seat::moments) {
                Err(MarkovError::Unsolved { .. }) => law.race_of_turns(1)?.lengths,
                moments => Ok([moments?; 2]),
            }
        };
        self.lengths.get_or_init(of_one_player).clone()
    }

    /// Checks that questions can be asked about the races that end.
    pub(crate) fn check_ends(&self) -> Result<(), MarkovError> {
        self.lengths()?;
        if self.end_chance() < RAREST_END { Err(MarkovError::TooSeldomHit) } else { Ok(()) }
    }
}

impl Law {
    /// The chances that the goal is hit and that it is not. The first is within a fifth of the promised
    /// error, and the second can be raised to the power `walks`.
    fn end_chances(&self, walks: usize) -> Result<[Wide; 2], MarkovError> {
        let [target, allowance] =
            [STRICT.target, STRICT.allowance].map(|share| share * (2.0 / walks as f64).min(1.0));
        self.with_equations(|equations| {
            let (chances, report) =
                equations.end_chances(Tolerance { target, allowance, floor: PROMISED_FLOOR })?;
            let is_accurate = report.error_bound * walks as f64 <= 0.9 * PROMISED_ERROR
                || chances[1].to_f64().powi(walks as i32) <= PROMISED_FLOOR;
            is_accurate.then_some(chances).ok_or_else(|| equations.lost_to_rounding(&report))
        })
    }
}

/// The chance that at least one of some independent events happens. It keeps its digits however small
/// it is.
fn any_of(chances: impl IntoIterator<Item = Wide>) -> Wide {
    chances
        .into_iter()
        .fold(Wide::ZERO, |any, chance| any + (Wide::ONE - any) * chance.min(Wide::ONE))
}
