//! Several players, who take turns and do not affect each other.

use super::length::{RaceLength, Unit};
use crate::markov::{Game, HittingLaw, Label, MarkovError, RaceMoments, RaceSums};
use crate::snakes::error::{SnakesError, check_limit};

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
    pub(super) law: HittingLaw,
    wins: Vec<f64>,
    endless: f64,
    /// Of the races that end, in rounds and in turns.
    pub(super) lengths: Result<[RaceMoments; 2], MarkovError>,
}

impl Race {
    /// Works out each seat's chance and the moments of the length.
    ///
    /// It sums round by round, and then by Krylov stages, until the rest is proved negligible. So a
    /// game that lasts 1e18 rounds is little harder than one that lasts 10,000.
    ///
    /// # Errors
    /// If there are no players or more than [`MAX_PLAYERS`], if the game is malformed, or if no bound
    /// gives the sums to a relative 1e-9.
    pub fn new<L: Label>(game: &impl Game<L>, players: usize) -> Result<Self, SnakesError> {
        check_players(players)?;
        let law = HittingLaw::new(game)?;
        let RaceSums { wins, lengths } = if players == 1 {
            law.law.with_equations(|equations| {
                let alone = || {
                    Ok([RaceMoments {
                        mean: equations.mean_given_hit()?,
                        variance: equations.variance()?,
                    }; 2])
                };
                Ok::<_, MarkovError>(RaceSums {
                    wins: vec![equations.hitting_probability()?],
                    lengths: alone(),
                })
            })?
        } else {
            let unproved = |rounds| SnakesError::RaceUnproved { players, rounds: rounds as usize };
            law.law.race(players)?.map_err(unproved)?
        };
        let endless = law.law.miss_chance(players)?.powi(players as i32);
        if !law.law.problem.can_miss() {
            lengths.clone()?;
        }
        Ok(Self { law, wins, endless, lengths })
    }

    /// How many players there are.
    pub fn players(&self) -> usize {
        self.wins.len()
    }

    /// Each seat's chance of winning, in the order of play.
    pub fn win_chances(&self) -> &[f64] {
        &self.wins
    }

    /// The chance that nobody ever wins, because every player is trapped.
    pub fn endless_chance(&self) -> f64 {
        self.endless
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

pub(in crate::snakes) fn check_players(players: usize) -> Result<(), SnakesError> {
    match check_limit("players", players, MAX_PLAYERS)? {
        0 => Err(SnakesError::NoPlayers),
        _ => Ok(()),
    }
}
