//! Several players on one board. Every rule of meeting is applied here and nowhere else.

use crate::markov::Chain;
use crate::snakes::cells::CellRule;
use crate::snakes::error::check_limit;
use crate::snakes::roll::{Face, Position, Then};
use crate::snakes::{Meeting, SnakesBoard, SnakesError};

/// The most players that a race may have.
pub const MAX_PLAYERS: usize = 100;

impl Meeting {
    /// Whether one of these players can affect another.
    pub(in crate::snakes) fn has_effect(self, board: &SnakesBoard, players: usize) -> bool {
        players > 1 && (self != Self::Share || !board.hold_until_relieved().is_empty())
    }
}

/// A board, its rule of meeting, and where the players begin.
///
/// A player's state is one of the board's own or, past those, that of having been relieved on one of
/// the cells that hold.
#[derive(Debug, Clone)]
pub(super) struct Table {
    pub(super) board: SnakesBoard,
    meeting: Meeting,
    /// In the order of play.
    pub(super) starts: Vec<usize>,
}

impl Table {
    pub(super) fn new(
        board: &SnakesBoard,
        cells: impl IntoIterator<Item = usize>,
        meeting: Meeting,
    ) -> Result<Self, SnakesError> {
        let cells: Vec<usize> = cells.into_iter().take(MAX_PLAYERS + 1).collect();
        check_players(cells.len())?;
        if let Some(&start) = cells.iter().find(|&&cell| cell >= board.cells()) {
            return Err(SnakesError::BadStart { start, cells: board.cells() });
        }
        let mut table = Self { board: board.clone(), meeting, starts: Vec::new() };
        // Of those on a cell that holds, the last in the order of play has arrived last.
        let state = |(seat, cell): (usize, &usize)| {
            table.relieved_on(*cell).filter(|_| cells[seat + 1..].contains(cell)).unwrap_or(*cell)
        };
        table.starts = cells.iter().enumerate().map(state).collect();
        Ok(table)
    }

    pub(super) fn players(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn are_independent(&self) -> bool {
        !self.meeting.has_effect(&self.board, self.players())
    }

    pub(super) fn state_count(&self) -> usize {
        self.board.state_count() + self.board.hold_until_relieved().len()
    }

    /// The state of a player who has been relieved on this cell, if it holds.
    pub(super) fn relieved_on(&self, cell: usize) -> Option<usize> {
        Some(
            self.board.state_count()
                + self.board.hold_until_relieved().binary_search(&cell).ok()?,
        )
    }

    #[inline]
    pub(super) fn cell_of(&self, state: usize) -> usize {
        let relieved = || self.board.hold_until_relieved()[state - self.board.state_count()];
        self.board.cell_of(state).unwrap_or_else(relieved)
    }

    /// The faces that can make a difference to a player in this state.
    pub(super) fn faces(&self, state: usize) -> &[Face] {
        let is_held = self.board.cell_rule(state) == Some(CellRule::HoldUntilRelieved);
        let sits_out = is_held || self.board.after_wait(state).is_some();
        &self.board.faces[..if sits_out { 1 } else { self.board.faces.len() }]
    }

    /// Plays a roll of the `mover`, after a `streak` of faces that roll again. If the turn goes on,
    /// gives the new streak.
    #[inline]
    pub(super) fn roll(
        &self,
        states: &mut [usize],
        mover: usize,
        streak: usize,
        face: Face,
    ) -> Option<usize> {
        let (board, before) = (&self.board, states[mover]);
        if let Some(next) = board.after_wait(before) {
            states[mover] = next;
            return None;
        }
        let from = Position { cell: self.cell_of(before), streak };
        let mut outcome = if before == from.cell {
            board.play(from, face)
        } else {
            board.play_relieved(from, face)
        };
        let cell = outcome.to.cell;
        if outcome.landed.is_some() && cell != board.start() {
            for other in (0..states.len()).filter(|&other| other != mover) {
                if self.cell_of(states[other]) == cell {
                    match (self.relieved_on(cell), self.meeting) {
                        (Some(relieved), _) => states[other] = relieved,
                        (None, Meeting::Share) => {}
                        (None, Meeting::SendToStart) => states[other] = board.start(),
                        (None, Meeting::Swap) => states[other] = before,
                        (None, Meeting::Block) => outcome = board.play_blocked(from, face),
                    }
                }
            }
        }
        if outcome.landed.is_some() || outcome.to.cell != from.cell {
            states[mover] = board.state_after(outcome);
        }
        (outcome.then == Then::RollAgain).then_some(outcome.to.streak)
    }
}

pub(in crate::snakes) fn check_players(players: usize) -> Result<(), SnakesError> {
    match check_limit("players", players, MAX_PLAYERS)? {
        0 => Err(SnakesError::NoPlayers),
        _ => Ok(()),
    }
}
