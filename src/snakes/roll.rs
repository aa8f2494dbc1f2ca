//! What one roll does. Every rule of play is applied here and nowhere else.

use super::{Overshoot, SnakesBoard, SnakesError, ThirdInARow};

/// The most rolls that a typical turn may take: a board is refused if, from some cell, more than
/// half of all turns would take longer.
pub const MAX_ROLLS_PER_TURN: usize = 100;

/// The run of roll-again faces that a penalty cuts short.
const PENALISED_RUN: usize = 3;

/// All that matters about a player who is about to roll.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) cell: usize,
    /// How many roll-again faces came just before, in this turn. Counted only under a penalty.
    pub(super) streak: usize,
}

impl Position {
    /// At the start of a turn.
    pub(super) fn on(cell: usize) -> Self {
        Self { cell, streak: 0 }
    }
}

/// What follows a roll.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Then {
    RollAgain,
    EndTurn,
    MissTurn,
}

impl Then {
    /// How many turns pass before the player's next roll.
    pub(super) fn turns(self) -> usize {
        match self {
            Self::RollAgain => 0,
            Self::EndTurn => 1,
            Self::MissTurn => 2,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Outcome {
    /// The cell counted to, before any jump, if the player moved.
    pub(super) landed: Option<usize>,
    pub(super) to: Position,
    pub(super) then: Then,
}

impl SnakesBoard {
    /// Plays one roll from a position before the goal.
    #[inline]
    pub(super) fn play(&self, from: Position, face: usize) -> Outcome {
        self.play_with(from, face, |cell| self.landings[cell] as usize)
    }

    /// Like [`play`](Self::play), as if the cell that the roll counts to had no jump.
    pub(super) fn play_without_jump(&self, from: Position, face: usize) -> Outcome {
        self.play_with(from, face, |cell| cell)
    }

    #[inline(always)]
    fn play_with(&self, from: Position, face: usize, jump: impl Fn(usize) -> usize) -> Outcome {
        let rules = &self.rules;
        let face_rolls_again = holds(&rules.roll_again_on, face);
        let streak = if face_rolls_again && self.has_penalty() { from.streak + 1 } else { 0 };
        if streak == PENALISED_RUN {
            let sent_back = rules.third_in_a_row == ThirdInARow::BackToStart;
            let to = Position::on(if sent_back { rules.start } else { from.cell });
            return Outcome { landed: None, to, then: Then::EndTurn };
        }
        let landed = self.count_out(from.cell, face);
        let cell = landed.map_or(from.cell, jump);
        let arrives_on = |cells: &[usize]| landed.is_some() && holds(cells, cell);
        let (then, streak) = if cell == rules.cells {
            (Then::EndTurn, 0)
        } else if arrives_on(&rules.miss_turn_cells) {
            (Then::MissTurn, 0)
        } else if face_rolls_again || arrives_on(&rules.roll_again_cells) {
            (Then::RollAgain, streak)
        } else {
            (Then::EndTurn, 0)
        };
        Outcome { landed, to: Position { cell, streak }, then }
    }

    /// Each face's outcome and weight. The goal has none.
    #[inline]
    pub(super) fn outcomes(&self, from: Position) -> impl Iterator<Item = (Outcome, f64)> {
        let faces = self.die().faces().take(if from.cell < self.cells() { usize::MAX } else { 0 });
        faces.map(move |(face, weight)| (self.play(from, face), weight))
    }

    /// The cell that a roll counts to, unless the player stays put.
    #[inline]
    fn count_out(&self, cell: usize, face: usize) -> Option<usize> {
        let rules = &self.rules;
        let waits_to_enter = cell == rules.start && !rules.enter_on.is_empty();
        if face == 0 || (waits_to_enter && !holds(&rules.enter_on, face)) {
            return None;
        }
        match ((cell + face).saturating_sub(rules.cells), rules.overshoot) {
            (0, _) => Some(cell + face),
            (_, Overshoot::Win) => Some(rules.cells),
            (_, Overshoot::Stay) => None,
            (excess, Overshoot::Bounce) => Some(rules.cells - excess),
        }
    }

    #[inline]
    fn has_penalty(&self) -> bool {
        self.rules.third_in_a_row != ThirdInARow::Play
    }

    pub(super) fn can_roll_again(&self) -> bool {
        !self.rules.roll_again_on.is_empty() || !self.rules.roll_again_cells.is_empty()
    }

    /// How many positions share a cell.
    #[inline]
    pub(super) fn streaks(&self) -> usize {
        if self.has_penalty() { PENALISED_RUN } else { 1 }
    }

    pub(super) fn position_count(&self) -> usize {
        (self.cells() + 1) * self.streaks()
    }

    /// Numbers the positions in the order of their cells.
    #[inline]
    pub(super) fn index_of(&self, position: Position) -> usize {
        position.cell * self.streaks() + position.streak
    }

    #[inline]
    pub(super) fn position(&self, index: usize) -> Position {
        if self.has_penalty() {
            Position { cell: index / PENALISED_RUN, streak: index % PENALISED_RUN }
        } else {
            Position::on(index)
        }
    }

    /// Refuses a board on which a turn may go on for ever, or for so long that it might as well:
    /// no other player would get a turn, and counting turns would mean nothing.
    pub(super) fn check_turns_end(&self) -> Result<(), SnakesError> {
        if !self.can_roll_again() {
            return Ok(());
        }
        let total = self.die().total_weight();
        // From each position, the chance that the turn outlasts the rolls made so far.
        let mut lasts = vec![1.0; self.position_count()];
        let mut cell = 0;
        for _ in 0..MAX_ROLLS_PER_TURN {
            let one_more = |index| -> f64 {
                let outcomes = self.outcomes(self.position(index));
                let again = outcomes.filter(|(outcome, _)| outcome.then == Then::RollAgain);
                again.map(|(next, weight)| weight / total * lasts[self.index_of(next.to)]).sum()
            };
            lasts = (0..lasts.len()).map(one_more).collect();
            match lasts.iter().rposition(|&chance| chance > 0.5) {
                Some(index) => cell = self.position(index).cell,
                None => return Ok(()),
            }
        }
        Err(SnakesError::EndlessTurn { cell })
    }
}

#[inline]
fn holds(sorted: &[usize], number: usize) -> bool {
    sorted.binary_search(&number).is_ok()
}
