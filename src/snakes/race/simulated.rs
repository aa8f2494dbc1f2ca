//! Races played at random, straight from the rules.

use std::iter::repeat_n;

use super::table::Table;
use crate::markov::{MarkovError, Playouts, Rules, SampledLength, play_out};
use crate::numeric::estimate::Estimate;
use crate::snakes::roll::Face;
use crate::snakes::{Meeting, SnakesBoard, SnakesError};

/// Plays races at random, on all cores, for players who are too many for a [`Race`](super::Race).
///
/// A seed gives the same result on every platform and with any number of threads.
///
/// ```
/// use boardmath::{prelude::*, snakes::RaceSimulator};
///
/// let simulator = RaceSimulator::new(&SnakesBoard::classic(), 6, Meeting::SendToStart)?;
/// let games = simulator.run(10_000, 7)?;
/// let rounds = games.rounds().expect("some have ended").mean();
/// assert!(rounds.low > 19.5 && rounds.high < 21.0);
/// println!("{rounds} rounds, and the first seat wins {}", games.win_chances()[0]);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias = "Monte Carlo")]
pub struct RaceSimulator {
    table: Table,
    /// For each face but the last, the chance of it or an earlier one.
    thresholds: Vec<f64>,
}

impl RaceSimulator {
    /// The race of [`Race::with_meeting`](super::Race::with_meeting).
    ///
    /// # Errors
    /// If there are no players, or more than [`MAX_PLAYERS`](super::MAX_PLAYERS).
    pub fn new(board: &SnakesBoard, players: usize, meeting: Meeting) -> Result<Self, SnakesError> {
        Self::from_cells(board, repeat_n(board.start(), players), meeting)
    }

    /// The race of [`Race::from_cells`](super::Race::from_cells).
    ///
    /// # Errors
    /// If a cell is not before the goal, and as [`new`](Self::new).
    pub fn from_cells(
        board: &SnakesBoard,
        cells: impl IntoIterator<Item = usize>,
        meeting: Meeting,
    ) -> Result<Self, SnakesError> {
        let mut so_far = 0.0;
        let threshold = |face: &Face| {
            so_far += face.weight;
            so_far / board.total_weight
        };
        let thresholds = board.faces[..board.faces.len() - 1].iter().map(threshold).collect();
        Ok(Self { table: Table::new(board, cells, meeting)?, thresholds })
    }

    /// Plays so many independent races. A longer run begins with a shorter one's.
    ///
    /// # Errors
    /// As [`RuleSimulator::run`](crate::markov::RuleSimulator::run), whose steps are rolls here.
    pub fn run(&self, games: u64, seed: u64) -> Result<SimulatedRace, SnakesError> {
        Ok(SimulatedRace {
            players: self.table.players(),
            games: play_out(self, games, u64::MAX, seed)?,
        })
    }

    #[inline]
    fn roll(&self, play: &mut Play, face: Face) {
        if play.streak.is_none() {
            play.mover = if play.mover + 1 == play.states.len() { 0 } else { play.mover + 1 };
        }
        play.streak = self.table.roll(&mut play.states, play.mover, play.streak.unwrap_or(0), face);
    }
}

/// A race under way.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Play {
    states: Vec<usize>,
    /// The seat that rolled last, and its streak if it rolls again.
    mover: usize,
    streak: Option<usize>,
}

impl Rules for RaceSimulator {
    type State = Play;
    type Ending = usize;
    type Scratch = ();

    fn start(&self) -> Play {
        Play { states: self.table.starts.clone(), mover: self.table.players() - 1, streak: None }
    }

    #[inline]
    fn ending(&self, play: &Play) -> Option<usize> {
        (play.states[play.mover] == self.table.board.cells()).then_some(play.mover)
    }

    #[inline]
    fn advance(&self, play: &mut Play, draw: f64, (): &mut ()) -> Result<bool, MarkovError> {
        let begins_turn = play.streak.is_none();
        let face = self.thresholds.partition_point(|&threshold| threshold <= draw);
        self.roll(play, self.table.board.faces[face]);
        Ok(begins_turn)
    }

    fn successors(&self, play: &Play) -> impl Iterator<Item = Play> {
        self.table.board.faces.iter().map(move |&face| {
            let mut next = play.clone();
            self.roll(&mut next, face);
            next
        })
    }
}

/// What some simulated races show, with the 95% intervals of [`Playouts`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SimulatedRace {
    players: usize,
    games: Playouts<usize>,
}

impl SimulatedRace {
    /// Each seat's chance of winning, in the order of play.
    pub fn win_chances(&self) -> Vec<Estimate> {
        (0..self.players).map(|seat| self.games.chance(&seat)).collect()
    }

    /// The chance that nobody ever wins.
    pub fn endless_chance(&self) -> Estimate {
        self.games.endless_chance()
    }

    /// The [rounds](super::Race::rounds) of the races that ended, if any did.
    pub fn rounds(&self) -> Option<SampledLength> {
        self.games.length_in(self.players as u64)
    }

    /// The [turns](super::Race::turns) of the races that ended, if any did.
    pub fn turns(&self) -> Option<SampledLength> {
        self.games.length()
    }
}
