//! Several players, who take turns until one of them wins.

use std::iter::repeat_n;
use std::sync::Arc;

use super::length::{RaceLength, Unit};
use super::product::Product;
use super::table::{Table, check_players};
use crate::markov::{Chain, Game, Label, Labels, Problem, RaceLaw};
use crate::snakes::error::SnakesError;
use crate::snakes::{Meeting, SnakesBoard};

/// A game for several players, who take turns in a fixed order until one of them wins.
///
/// In [`new`](Self::new) the players do not affect each other, so everything follows from the law of
/// one player's turns, and any [`Game`] will do. On a board they can also [meet](Self::with_meeting),
/// and [begin apart](Self::from_cells).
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
    law: Arc<RaceLaw>,
}

impl Race {
    /// Works out each seat's chance and the moments of the length.
    ///
    /// It sums round by round, and then by Krylov stages, until the rest is proved negligible. So a
    /// game that lasts 1e18 rounds is little harder than one that lasts 10,000.
    ///
    /// # Errors
    /// If there are no players or more than [`MAX_PLAYERS`](super::MAX_PLAYERS), if the game is malformed, or if no bound
    /// gives the sums to a relative 1e-9.
    pub fn new<L: Label>(game: &impl Game<L>, players: usize) -> Result<Self, SnakesError> {
        check_players(players)?;
        let problem =
            Labels::ask(game.label_table(), Problem::of_game(game), |_, problem| Ok(problem))?;
        Self::of_walks([problem], vec![0; players], players)
    }

    /// A race on a board whose players may land on each other.
    ///
    /// It works on the positions of all players together, which are the board's cells to the power of
    /// the players. Two on the classic board take milliseconds and three a second or so. For four, use a
    /// [`RaceSimulator`](super::RaceSimulator).
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let race = Race::with_meeting(&SnakesBoard::classic(), 2, Meeting::SendToStart)?;
    /// assert_eq!(format!("{:.1}", race.turns().mean()), "55.6"); // 52.2 if they share cells
    /// assert_eq!(format!("{:.4?}", race.win_chances()), "[0.5056, 0.4944]");
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`SnakesError::RaceTooLarge`], at once, if there are more than five million positions, or fewer
    /// with more than six faces or with extra rolls. Otherwise as [`new`](Self::new).
    pub fn with_meeting(
        board: &SnakesBoard,
        players: usize,
        meeting: Meeting,
    ) -> Result<Self, SnakesError> {
        Self::from_cells(board, repeat_n(board.start(), players), meeting)
    }

    /// A race whose players begin on these `cells`, in the order of play: with a head start, or in the
    /// middle of a game. They take no jump from there, and have no turn to miss.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // The player on 27 is to roll, and has the long ladder just ahead.
    /// let race = Race::from_cells(&SnakesBoard::classic(), [27, 55], Meeting::Share)?;
    /// assert_eq!(format!("{:.2}", race.win_chances()[0]), "0.40");
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell is not before the goal, and as [`with_meeting`](Self::with_meeting). Players who share
    /// cells need no joint positions, unless they begin apart and play for some 100,000 rounds.
    pub fn from_cells(
        board: &SnakesBoard,
        cells: impl IntoIterator<Item = usize>,
        meeting: Meeting,
    ) -> Result<Self, SnakesError> {
        let table = Table::new(board, cells, meeting)?;
        let together =
            |product| Self::of_walks([Problem::of_game(&product)?], vec![0], table.players());
        if !table.are_independent() {
            return together(Product::new(&table)?);
        }
        match Self::apart(board, &table.starts) {
            Err(unproved @ SnakesError::RaceUnproved { .. }) => {
                Product::new(&table).map_or(Err(unproved), together)
            }
            race => race,
        }
    }

    fn apart(board: &SnakesBoard, cells: &[usize]) -> Result<Self, SnakesError> {
        let mut starts = cells.to_vec();
        starts.sort_unstable();
        starts.dedup();
        let game = |&start: &usize| Problem::of_game(&board.walk(start, [board.cells()])?);
        let games = starts.iter().map(game).collect::<Result<Vec<_>, _>>()?;
        let order = cells.iter().map(|cell| starts.partition_point(|start| start < cell));
        Self::of_walks(games, order.collect(), cells.len())
    }

    fn of_walks(
        games: impl IntoIterator<Item = Problem>,
        order: Vec<usize>,
        players: usize,
    ) -> Result<Self, SnakesError> {
        let unproved = |rounds| SnakesError::RaceUnproved { players, rounds: rounds as usize };
        Ok(Self { law: Arc::new(RaceLaw::new(games, order, players)?.map_err(unproved)?) })
    }

    /// How many players there are.
    pub fn players(&self) -> usize {
        self.law.wins.len()
    }

    /// Each seat's chance of winning, in the order of play.
    pub fn win_chances(&self) -> &[f64] {
        &self.law.wins
    }

    /// The chance that nobody ever wins, because every player is trapped or held.
    pub fn endless_chance(&self) -> f64 {
        self.law.endless_chance()
    }

    /// The length in rounds, in each of which every player has a turn. The last round counts,
    /// though the winner cuts it short.
    pub fn rounds(&self) -> RaceLength<'_> {
        RaceLength::new(&self.law, Unit::Rounds)
    }

    /// The length in turns, of all players together. Turns that a player has to sit out count.
    pub fn turns(&self) -> RaceLength<'_> {
        RaceLength::new(&self.law, Unit::Turns)
    }
}
