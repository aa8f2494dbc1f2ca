//! Questions about cells, answered roll by roll.
//!
//! A turn of several rolls can end almost anywhere, but a roll only as many ways as the die has
//! faces. So this chain stays sparse under every rule.

use ndarray::Array1;

use crate::markov::{
    Analysis, Chain, Game, Problem, TransitionMatrix, hitting_probability, hitting_times,
};
use crate::snakes::roll::{Outcome, Position};
use crate::snakes::{SnakesBoard, SnakesError};

/// The board as a game whose state is a position and whose step is a roll.
pub(super) struct Rolls<'a>(pub(super) &'a SnakesBoard);

impl Chain for Rolls<'_> {
    fn state_count(&self) -> usize {
        self.0.position_count()
    }

    #[inline]
    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let outcomes = self.0.outcomes(self.0.position(state));
        outcomes.map(|(outcome, weight)| (self.0.index_of(outcome.to), weight))
    }
}

impl Game for Rolls<'_> {
    fn start(&self) -> usize {
        self.0.index_of(Position::on(self.0.start()))
    }

    #[inline]
    fn is_goal(&self, state: usize) -> bool {
        self.0.position(state).cell == self.0.cells()
    }
}

impl SnakesBoard {
    /// The mean number of turns that one player still needs from each cell, 0 to the goal.
    ///
    /// These are the board's [`hitting_times`], without the states in which a turn is being missed.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let turns_left = SnakesBoard::classic().turns_left()?;
    /// assert!(turns_left[81] > turns_left[79]); // the last ladder has been missed
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`hitting_times`].
    pub fn turns_left(&self) -> Result<Array1<f64>, SnakesError> {
        Ok(hitting_times(self)?.into_iter().take(self.cells() + 1).collect())
    }

    /// How many rolls one player makes from each cell on average, 0 to the goal. They add up to
    /// the rolls of a game. A cell on which a player can be trapped for good has infinitely many.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let visits = SnakesBoard::classic().visits()?;
    /// assert_eq!(visits[28], 0.0); // nobody stays at the foot of a ladder
    /// assert_eq!(visits.sum().round(), 39.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Analysis::visits`].
    pub fn visits(&self) -> Result<Array1<f64>, SnakesError> {
        let visits = Analysis::new(&Rolls(self))?.visits()?;
        Ok(visits.exact_chunks(self.streaks()).into_iter().map(|cell| cell.sum()).collect())
    }

    /// The chance that one player ever lands on `cell`, by a roll or by a jump, even if its own jump
    /// or a repeated move carries the player on at once.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = SnakesBoard::classic();
    /// assert_eq!(board.landing_chance(1)?, 1.0 / 6.0); // only the first roll can
    /// assert_eq!(format!("{:.2}", board.landing_chance(28)?), "0.45"); // the long ladder
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the cell is past the goal, and as [`hitting_probability`].
    pub fn landing_chance(&self, cell: usize) -> Result<f64, SnakesError> {
        if cell > self.cells() {
            return Err(SnakesError::CellOffBoard { cell, cells: self.cells() });
        }
        // With nothing to carry a player on, a move that lands on the cell ends there.
        let mut rules = self.to_builder();
        rules.jumps.retain(|jump| jump.0 != cell);
        rules.repeat_move_cells.retain(|&other| other != cell);
        let board = &rules.build_variant()?;
        let landed = board.position_count();
        let rolls = (0..landed).flat_map(|state| {
            board.outcomes(board.position(state)).map(
                move |(Outcome { landed: by, to, .. }, weight)| {
                    (
                        state,
                        if by.is_some() && to.cell == cell { landed } else { board.index_of(to) },
                        weight,
                    )
                },
            )
        });
        let chain = TransitionMatrix::from_weights(landed + 1, rolls)?;
        Ok(hitting_probability(&chain.walk(Rolls(board).start(), [landed])?)?)
    }

    /// The cells that a player can reach and can never win from, in order. The game is sure to
    /// end exactly when there are none.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Two dice never show the 1 that cell 99 needs.
    /// let board = SnakesBoard::classic().to_builder().die("2d6".parse()?).build()?;
    /// assert_eq!(board.trap_cells()?, [99]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If cells times faces are past [`MAX_TRANSITIONS`](crate::markov::MAX_TRANSITIONS).
    pub fn trap_cells(&self) -> Result<Vec<usize>, SnakesError> {
        let problem = Problem::of_game(&Rolls(self))?;
        let traps =
            problem.fates().reached(|fate| !fate.can_hit()).map(|state| self.position(state));
        Ok(traps.filter(|at| at.streak == 0).map(|at| at.cell).collect())
    }
}
