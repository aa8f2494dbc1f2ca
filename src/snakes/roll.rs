//! What one roll does. Every rule of play is applied here and nowhere else.

use super::cells::CellRule;
use super::error::check_limit;
use super::{Die, Overshoot, SnakesBoard, SnakesBuilder, SnakesError, ThirdInARow};

/// The most rolls that a typical turn may take: a board is refused if, from some cell, more than
/// half of all turns would take longer. It is also the most times that one move may be repeated.
pub const MAX_ROLLS_PER_TURN: usize = 100;

/// The run of roll-again faces that a penalty cuts short.
pub(super) const PENALISED_RUN: usize = 3;

/// One way in which a roll can come up. A total has two if only its doubles roll again.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Face {
    pub(super) pips: usize,
    pub(super) rolls_again: bool,
    pub(super) weight: f64,
}

impl Face {
    pub(super) fn all(rules: &SnakesBuilder, die: &Die) -> Vec<Self> {
        let face = |(pips, is_double, weight)| Self {
            pips,
            rolls_again: is_double || holds(&rules.roll_again_on, pips),
            weight,
        };
        if rules.roll_again_on_doubles {
            die.rolls_by_doubles().into_iter().map(face).collect()
        } else {
            die.faces().map(|(pips, weight)| face((pips, false, weight))).collect()
        }
    }
}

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
    MissTurns(u32),
}

impl Then {
    /// How many turns pass before the player's next roll.
    pub(super) fn turns(self) -> usize {
        match self {
            Self::RollAgain => 0,
            Self::EndTurn => 1,
            Self::MissTurns(missed) => 1 + missed as usize,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Outcome {
    /// The cell counted to, after any repeats and before any jump, if the player moved.
    pub(super) landed: Option<usize>,
    pub(super) to: Position,
    pub(super) then: Then,
}

/// A cell that a move has counted to, by the way in which it is heading.
#[derive(Debug, Clone, Copy)]
enum Stop {
    Onward(usize),
    Back(usize),
    /// It has gone back past cell 1.
    Start(usize),
}

impl Stop {
    #[inline]
    fn cell(self) -> usize {
        let (Self::Onward(cell) | Self::Back(cell) | Self::Start(cell)) = self;
        cell
    }
}

impl SnakesBuilder {
    #[inline]
    pub(super) fn can_roll_again(&self) -> bool {
        self.roll_again_on_doubles
            || !self.roll_again_on.is_empty()
            || !self.roll_again_cells.is_empty()
    }
}

impl SnakesBoard {
    /// The cell on which a player ends who moves by `roll` from `cell`, after any bounce, repeat and
    /// jump. It is `cell` itself if the roll is blocked, or if that is not before the goal.
    ///
    /// Rules that depend on earlier rolls or on other players are left to the caller: this player
    /// has no penalty, misses no turn and has been relieved.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = SnakesBoard::classic();
    /// assert_eq!(board.destination(25, 3), 84); // up the long ladder
    /// assert_eq!(board.destination(97, 6), 97); // too far
    /// ```
    pub fn destination(&self, cell: usize, roll: usize) -> usize {
        let landed = (cell < self.cells()).then(|| self.count_out(cell, roll)).flatten();
        landed.map_or(cell, |landed| self.landings[landed] as usize)
    }

    /// Plays one roll from a position before the goal.
    #[inline(always)]
    pub(super) fn play(&self, from: Position, face: Face) -> Outcome {
        if self.cell_rule(from.cell) == Some(CellRule::HoldUntilRelieved) {
            return Outcome { landed: None, to: Position::on(from.cell), then: Then::EndTurn };
        }
        self.play_relieved(from, face)
    }

    /// Like [`play`](Self::play), for a player who waits for no other.
    #[inline(always)]
    pub(super) fn play_relieved(&self, from: Position, face: Face) -> Outcome {
        let landed = self.count_out(from.cell, face.pips);
        self.conclude(from, face, landed.map(|cell| (cell, self.landings[cell] as usize)))
    }

    /// Like [`play`](Self::play), as if the cell that the roll counts to had no jump.
    pub(super) fn play_without_jump(&self, from: Position, face: Face) -> Outcome {
        self.conclude(from, face, self.count_out(from.cell, face.pips).map(|cell| (cell, cell)))
    }

    /// Like [`play`](Self::play), if something keeps the player from moving.
    pub(super) fn play_blocked(&self, from: Position, face: Face) -> Outcome {
        self.conclude(from, face, None)
    }

    /// What follows from a roll. If it moves, `landing` is where it counts to and where it ends.
    #[inline(always)]
    fn conclude(&self, from: Position, face: Face, landing: Option<(usize, usize)>) -> Outcome {
        let rules = &self.rules;
        let streak = if face.rolls_again && self.has_penalty() { from.streak + 1 } else { 0 };
        if streak == PENALISED_RUN {
            let sent_back = rules.third_in_a_row == ThirdInARow::BackToStart;
            let to = Position::on(if sent_back { rules.start } else { from.cell });
            return Outcome { landed: None, to, then: Then::EndTurn };
        }
        let cell = landing.map_or(from.cell, |landing| landing.1);
        let then = match landing.and_then(|_| self.cell_rule(cell)) {
            None | Some(CellRule::RepeatMove) if face.rolls_again && cell < rules.cells => {
                Then::RollAgain
            }
            Some(CellRule::RollAgain) => Then::RollAgain,
            Some(CellRule::MissTurns) => Then::MissTurns(self.turns_missed(cell)),
            _ => Then::EndTurn,
        };
        let streak = if then == Then::RollAgain { streak } else { 0 };
        Outcome { landed: landing.map(|landing| landing.0), to: Position { cell, streak }, then }
    }

    /// Each face's outcome and weight. The goal has none.
    #[inline]
    pub(super) fn outcomes(&self, from: Position) -> impl Iterator<Item = (Outcome, f64)> {
        self.faces_from(from).iter().map(move |&face| (self.play(from, face), face.weight))
    }

    #[inline]
    pub(super) fn faces_from(&self, from: Position) -> &[Face] {
        if from.cell < self.cells() { &self.faces } else { &[] }
    }

    /// The cell that a roll counts to, unless the player stays put.
    #[inline(always)]
    fn count_out(&self, cell: usize, pips: usize) -> Option<usize> {
        let rules = &self.rules;
        let waits_to_enter =
            cell == rules.start && !rules.enter_on.is_empty() && !holds(&rules.enter_on, pips);
        let is_held = self.cell_rule(cell) == Some(CellRule::HoldUntilRoll)
            && !holds(&rules.hold_until_roll, (cell, pips));
        if pips == 0 || waits_to_enter || is_held {
            return None;
        }
        let stop = self.count(Stop::Onward(cell), pips)?;
        Some(if self.repeats(stop) { self.stops(stop, pips).last()? } else { stop }.cell())
    }

    /// A move's `first` stop, and those of its repeats.
    fn stops(&self, first: Stop, pips: usize) -> impl Iterator<Item = Stop> {
        let next = move |&stop: &Stop| self.repeats(stop).then(|| self.count(stop, pips))?;
        std::iter::successors(Some(first), next)
    }

    #[inline(always)]
    fn repeats(&self, stop: Stop) -> bool {
        !matches!(stop, Stop::Start(_)) && self.cell_rule(stop.cell()) == Some(CellRule::RepeatMove)
    }

    /// Counts so many cells on from a stop, unless that overshoots and is blocked.
    #[inline(always)]
    fn count(&self, from: Stop, pips: usize) -> Option<Stop> {
        let SnakesBuilder { cells, start, overshoot, .. } = self.rules;
        let back = |from: usize, pips| {
            if pips < from { Stop::Back(from - pips) } else { Stop::Start(start) }
        };
        let Stop::Onward(cell) = from else { return Some(back(from.cell(), pips)) };
        match (pips.saturating_sub(cells - cell), overshoot) {
            (0, _) => Some(Stop::Onward(cell + pips)),
            (_, Overshoot::Win) => Some(Stop::Onward(cells)),
            (_, Overshoot::Stay) => None,
            (excess, Overshoot::Bounce) => Some(back(cells, excess)),
        }
    }

    #[inline]
    fn has_penalty(&self) -> bool {
        self.rules.third_in_a_row != ThirdInARow::Play
    }

    #[inline]
    pub(super) fn can_roll_again(&self) -> bool {
        self.rules.can_roll_again()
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

    /// Refuses long runs of repeats, which would make every roll slow to play.
    pub(super) fn check_moves_end(&self) -> Result<(), SnakesError> {
        for &cell in self.repeat_move_cells() {
            for face in self.faces.iter().filter(|face| face.pips > 0) {
                let repeats = self.stops(Stop::Onward(cell), face.pips).skip(1);
                let repeats = repeats.take(MAX_ROLLS_PER_TURN + 1).count();
                check_limit("repeats of one move", repeats, MAX_ROLLS_PER_TURN)?;
            }
        }
        Ok(())
    }

    /// Refuses a board on which a turn may go on for ever, or for so long that it might as well:
    /// no other player would get a turn, and counting turns would mean nothing.
    pub(super) fn check_turns_end(&self) -> Result<(), SnakesError> {
        if !self.can_roll_again() {
            return Ok(());
        }
        let total = self.total_weight;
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
fn holds<T: Ord>(sorted: &[T], entry: T) -> bool {
    sorted.binary_search(&entry).is_ok()
}
