//! Several players, who take turns and do not affect each other.

mod length;
mod sums;
mod tail;

pub use length::RaceLength;
pub use sums::MAX_SUMMED_TURNS;

use self::length::Unit;
use self::sums::Sums;
use super::SnakesError;
use super::error::check_limit;
use crate::markov::{Equations, Game, HittingLaw, Label, LawPoint, Problem, Solver};

/// The most players that a race may have.
pub const MAX_PLAYERS: usize = 100;

/// A game for several players, who take turns in a fixed order until one of them wins.
///
/// Players do not block or capture each other, so everything follows from the law of one player's
/// turns, with no product chain. Any [`Game`] will do, not only a board.
///
/// ```
/// use boardmath::prelude::*;
///
/// // One player alone takes 39.2 turns, but the first of four is home far sooner.
/// let race = Race::new(&SnakesBoard::classic(), 4)?;
/// assert_eq!(format!("{:.1}", race.rounds().mean()), "19.3");
/// assert_eq!(race.rounds().quantile(0.5)?, Some(18));
/// assert_eq!(format!("{:.3?}", race.win_chances()), "[0.260, 0.253, 0.247, 0.240]");
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Race {
    law: HittingLaw,
    sums: Sums,
}

impl Race {
    /// Works out each seat's chance and the moments of the length.
    ///
    /// It sums round by round, until the rest is proved negligible or geometric. So a game that
    /// lasts 1e18 rounds is no harder than one that lasts 100, if it soon forgets its start.
    ///
    /// # Errors
    /// If there are no players or more than [`MAX_PLAYERS`], if the game is malformed, or if the
    /// rest is still in doubt after [`MAX_SUMMED_TURNS`] turns or
    /// [`MAX_STEPPING_WORK`](crate::markov::MAX_STEPPING_WORK).
    pub fn new<L: Label>(game: &impl Game<L>, players: usize) -> Result<Self, SnakesError> {
        check_players(players)?;
        let equations = Equations::new(Problem::of_game(game)?, Solver::Auto);
        let law = HittingLaw::of(&equations.problem)?;
        let sums = Sums::new(&equations, &law, players)?;
        Ok(Self { law, sums })
    }

    /// How many players there are.
    pub fn players(&self) -> usize {
        self.sums.wins.len()
    }

    /// Each seat's chance of winning, in the order of play.
    pub fn win_chances(&self) -> &[f64] {
        &self.sums.wins
    }

    /// The chance that nobody ever wins, because every player is trapped.
    pub fn endless_chance(&self) -> f64 {
        self.sums.endless
    }

    /// The length in rounds, in each of which every player has a turn. The last round counts,
    /// though the winner cuts it short.
    pub fn rounds(&self) -> RaceLength<'_> {
        RaceLength::new(self, Unit::Rounds)
    }

    /// The length in turns, of all players together. Turns that a player has to sit out count.
    pub fn turns(&self) -> RaceLength<'_> {
        RaceLength::new(self, Unit::Turns)
    }
}

pub(super) fn check_players(players: usize) -> Result<(), SnakesError> {
    match check_limit("players", players, MAX_PLAYERS)? {
        0 => Err(SnakesError::NoPlayers),
        _ => Ok(()),
    }
}

/// The chance that each seat wins in the round of `point`: those before it have not won by that
/// round, and those after it not by the round before.
fn wins_in_round(point: &LawPoint, players: usize) -> impl Iterator<Item = f64> {
    let (pmf, survival) = (point.pmf, point.survival);
    let before = (survival + pmf).min(1.0);
    let last = players as i32 - 1;
    (0..=last).map(move |seat| pmf * survival.powi(seat) * before.powi(last - seat))
}
