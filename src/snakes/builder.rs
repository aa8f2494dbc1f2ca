//! Putting a board together, and checking it.

use super::cells::CellRules;
use super::error::check_limit;
use super::{ChainedJumps, Die, Overshoot, SnakesBoard, SnakesError, ThirdInARow};

/// The most cells that a board may have.
pub const MAX_CELLS: usize = 10_000_000;

/// A board in the making, from [`SnakesBoard::builder`]. Nothing is checked until
/// [`build`](Self::build).
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct SnakesBuilder {
    pub(super) cells: usize,
    pub(super) overshoot: Overshoot,
    pub(super) start: usize,
    pub(super) die: Die,
    pub(super) jumps: Vec<(usize, usize)>,
    pub(super) chained_jumps: Option<ChainedJumps>,
    pub(super) enter_on: Vec<usize>,
    pub(super) roll_again_on: Vec<usize>,
    pub(super) roll_again_on_doubles: bool,
    pub(super) third_in_a_row: ThirdInARow,
    pub(super) roll_again_cells: Vec<usize>,
    pub(super) repeat_move_cells: Vec<usize>,
    pub(super) miss_turn_cells: Vec<usize>,
    pub(super) miss_turns: Vec<(usize, usize)>,
    pub(super) hold_until_roll: Vec<(usize, usize)>,
    pub(super) hold_until_relieved: Vec<usize>,
}

impl SnakesBuilder {
    pub(super) fn new(cells: usize, overshoot: Overshoot) -> Self {
        Self {
            cells,
            overshoot,
            start: 0,
            die: Die::default(),
            jumps: Vec::new(),
            chained_jumps: None,
            enter_on: Vec::new(),
            roll_again_on: Vec::new(),
            roll_again_on_doubles: false,
            third_in_a_row: ThirdInARow::Play,
            roll_again_cells: Vec::new(),
            repeat_move_cells: Vec::new(),
            miss_turn_cells: Vec::new(),
            miss_turns: Vec::new(),
            hold_until_roll: Vec::new(),
            hold_until_relieved: Vec::new(),
        }
    }

    /// Sets what a roll past the last cell does.
    pub fn overshoot(self, overshoot: Overshoot) -> Self {
        Self { overshoot, ..self }
    }

    /// Sets the cell on which players begin. The default is 0, off the board. A jump that starts
    /// there is not taken at set-up.
    pub fn start(self, start: usize) -> Self {
        Self { start, ..self }
    }

    /// Sets what players roll. The default is one fair six-sided die.
    pub fn die(self, die: Die) -> Self {
        Self { die, ..self }
    }

    /// Sets the snakes and ladders, each as `(from, to)`. If players start off the board, a jump to 0
    /// leads back there.
    pub fn jumps(self, jumps: impl IntoIterator<Item = (usize, usize)>) -> Self {
        // More jumps than cells cannot be right, and `build` will say why.
        let jumps = jumps.into_iter().take(self.cells.min(MAX_CELLS) + 1).collect();
        Self { jumps, ..self }
    }

    /// Sets what happens where a jump ends on the start of another. There is no default: such a
    /// board is refused until this is set.
    pub fn chained_jumps(self, rule: ChainedJumps) -> Self {
        Self { chained_jumps: Some(rule), ..self }
    }

    /// Sets the rolls that move a player off the start, by as many cells as they show. The rule
    /// holds whenever the player is there, after being sent back too. By default every roll moves.
    pub fn enter_on(self, faces: impl IntoIterator<Item = usize>) -> Self {
        Self { enter_on: capped(faces), ..self }
    }

    /// Sets the rolls after which the player rolls again in the same turn, even if the roll was
    /// blocked and did not move.
    ///
    /// ```
    /// use boardmath::{prelude::*, snakes::ThirdInARow};
    ///
    /// let board = SnakesBoard::classic()
    ///     .to_builder()
    ///     .roll_again_on([6])
    ///     .third_in_a_row(ThirdInARow::BackToStart)
    ///     .build()?;
    /// assert_eq!(format!("{:.2}", hitting_time(&board)?), "34.78");
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    pub fn roll_again_on(self, faces: impl IntoIterator<Item = usize>) -> Self {
        Self { roll_again_on: capped(faces), ..self }
    }

    /// Sets whether the player rolls again when all of several dice show the same face, as after a
    /// roll of [`roll_again_on`](Self::roll_again_on).
    pub fn roll_again_on_doubles(self, rolls_again: bool) -> Self {
        Self { roll_again_on_doubles: rolls_again, ..self }
    }

    /// Sets the penalty for three [rolls that give another](Self::roll_again_on) in a row, doubles
    /// included. By default there is none.
    pub fn third_in_a_row(self, third_in_a_row: ThirdInARow) -> Self {
        Self { third_in_a_row, ..self }
    }

    /// Sets the cells that give another roll to a player who arrives on them, by a roll or by a
    /// jump. Extra rolls do not pile up: a face that rolls again and such a cell give one.
    pub fn roll_again_cells(self, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { roll_again_cells: capped(cells), ..self }
    }

    /// Sets the cells that cost the next turn of a player who arrives on them, by a roll or by a
    /// jump. The present turn ends there, even on a face that rolls again.
    pub fn miss_turn_cells(self, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { miss_turn_cells: capped(cells), ..self }
    }

    /// Like [`miss_turn_cells`](Self::miss_turn_cells), for cells that cost any number of turns,
    /// each as `(cell, turns)`.
    pub fn miss_turns(self, cells: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self { miss_turns: capped(cells), ..self }
    }

    /// Sets the cells from which a player who counts to them moves as far again, as on a goose.
    /// After a bounce that move goes back too, and past cell 1 it ends on the start. A jump that
    /// ends on such a cell repeats nothing.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = SnakesBoard::builder(20, Overshoot::Bounce).repeat_move_cells([4, 8, 18]).build()?;
    /// assert_eq!(board.destination(0, 4), 12);
    /// assert_eq!(board.destination(17, 5), 13); // to 20, back to 18, and five more back
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    pub fn repeat_move_cells(self, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { repeat_move_cells: capped(cells), ..self }
    }

    /// Sets the cells that only a given roll leaves, by as many cells as it shows, each as
    /// `(cell, roll)`. Name a cell once for each such roll. Arriving there ends the turn.
    pub fn hold_until_roll(self, cells: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self { hold_until_roll: capped(cells), ..self }
    }

    /// Sets the cells that hold a player until another arrives there, who is then held instead.
    ///
    /// Only [players who meet](super::Race::with_meeting) relieve each other. To one player alone,
    /// and in [`Race::new`](super::Race::new), such a cell is a trap.
    pub fn hold_until_relieved(self, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { hold_until_relieved: capped(cells), ..self }
    }

    /// Checks the board, in time and memory linear in its cells.
    ///
    /// ```
    /// use boardmath::{prelude::*, snakes::SnakesError};
    ///
    /// let board = SnakesBoard::builder(30, Overshoot::Stay).jumps([(30, 2)]).build();
    /// assert_eq!(board, Err(SnakesError::JumpFromGoal { cell: 30 }));
    /// ```
    ///
    /// # Errors
    /// - The board has no cells or more than [`MAX_CELLS`], or the start is not before the last.
    /// - A jump is off the board, starts on the goal, ends where it starts, or starts where
    ///   another does.
    /// - A jump ends on the start of another with no [rule](Self::chained_jumps) for that, or
    ///   followed jumps form a cycle.
    /// - A roll could bounce back past cell 1.
    /// - A rule names a roll that the die never shows, or a cell that is off the board, is the
    ///   goal, starts a jump or has another rule.
    /// - Doubles roll again but cannot come up, or a penalty has no roll to apply to.
    /// - A turn could go on without end, a move would be repeated more than
    ///   [`MAX_ROLLS_PER_TURN`](super::MAX_ROLLS_PER_TURN) times, or the cells cost more than
    ///   [`MAX_CELLS`] turns in all.
    pub fn build(mut self) -> Result<SnakesBoard, SnakesError> {
        self.check_track()?;
        let landings = self.landings()?;
        self.jumps.sort_unstable();
        for list in [
            &mut self.enter_on,
            &mut self.roll_again_on,
            &mut self.roll_again_cells,
            &mut self.repeat_move_cells,
            &mut self.miss_turn_cells,
            &mut self.hold_until_relieved,
        ] {
            tidy(list)?;
        }
        tidy(&mut self.miss_turns)?;
        tidy(&mut self.hold_until_roll)?;
        self.miss_turns.retain(|&(_, turns)| turns > 0);
        self.check_face_rules()?;
        let cell_rules = CellRules::new(&self, &landings)?;
        let board = SnakesBoard::new(self, landings, cell_rules);
        board.check_moves_end()?;
        board.check_turns_end()?;
        Ok(board)
    }

    /// A board whose rules are those of a checked one, less some. Its turns may not end.
    pub(super) fn build_variant(self) -> Result<SnakesBoard, SnakesError> {
        let landings = self.landings()?;
        let cell_rules = CellRules::new(&self, &landings)?;
        Ok(SnakesBoard::new(self, landings, cell_rules))
    }

    fn check_face_rules(&self) -> Result<(), SnakesError> {
        let mut named = (self.enter_on.iter().map(|&face| ("enter_on", face)))
            .chain(self.roll_again_on.iter().map(|&face| ("roll_again_on", face)))
            .chain(self.hold_until_roll.iter().map(|&(_, face)| ("hold_until_roll", face)));
        let on_doubles = self.roll_again_on_doubles;
        if let Some((rule, face)) = named.find(|&(_, face)| !self.die.shows(face)) {
            Err(SnakesError::NoSuchFace { rule, face })
        } else if on_doubles && !self.die.rolls_by_doubles().iter().any(|roll| roll.1) {
            Err(SnakesError::NoDoubles)
        } else if self.third_in_a_row != ThirdInARow::Play
            && self.roll_again_on.is_empty()
            && !on_doubles
        {
            Err(SnakesError::PenaltyWithoutFace)
        } else {
            Ok(())
        }
    }

    fn check_track(&self) -> Result<(), SnakesError> {
        let Self { cells, start, .. } = *self;
        let roll = self.die.highest();
        if check_limit("cells", cells, MAX_CELLS)? == 0 {
            Err(SnakesError::NoCells)
        } else if start >= cells {
            Err(SnakesError::BadStart { start, cells })
        } else if self.overshoot == Overshoot::Bounce && roll > cells {
            Err(SnakesError::BouncePastFirstCell { roll, cells })
        } else {
            Ok(())
        }
    }

    /// Where a player ends who counts to each number, those past the last cell included.
    fn landings(&self) -> Result<Vec<u32>, SnakesError> {
        let cells = self.cells;
        let mut landings = Vec::with_capacity(cells + self.die.highest());
        landings.extend(0..=cells as u32);
        for &(from, to) in &self.jumps {
            self.check_jump(from, to)?;
            let first = landings[from] as usize;
            if first != from {
                return Err(SnakesError::TwoJumps { cell: from, first, second: to });
            }
            landings[from] = to as u32;
        }
        self.resolve_chains(&mut landings)?;
        for excess in 1..self.die.highest() {
            match self.overshoot {
                Overshoot::Win => landings.push(cells as u32),
                Overshoot::Bounce => landings.push(landings[cells - excess]),
                Overshoot::Stay => break,
            }
        }
        Ok(landings)
    }

    fn check_jump(&self, from: usize, to: usize) -> Result<(), SnakesError> {
        let cells = self.cells;
        if !(1..=cells).contains(&from) || !(self.start.min(1)..=cells).contains(&to) {
            Err(SnakesError::JumpOffBoard { from, to, cells })
        } else if from == cells {
            Err(SnakesError::JumpFromGoal { cell: from })
        } else if from == to {
            Err(SnakesError::JumpToItself { cell: from })
        } else {
            Ok(())
        }
    }

    fn resolve_chains(&self, landings: &mut [u32]) -> Result<(), SnakesError> {
        for &(from, to) in &self.jumps {
            if landings[to] as usize != to {
                match self.chained_jumps {
                    None => return Err(SnakesError::ChainedJump { from, to }),
                    Some(ChainedJumps::Stop) => break,
                    Some(ChainedJumps::Follow) => follow(landings, from)?,
                }
            }
        }
        Ok(())
    }
}

/// Stops an endless list just past the length at which `build` refuses it.
pub(super) fn capped<T>(entries: impl IntoIterator<Item = T>) -> Vec<T> {
    entries.into_iter().take(MAX_CELLS + 1).collect()
}

fn tidy<T: Ord>(entries: &mut Vec<T>) -> Result<(), SnakesError> {
    check_limit("entries in a rule", entries.len(), MAX_CELLS)?;
    entries.sort_unstable();
    entries.dedup();
    Ok(())
}

/// Points every cell on the chain of jumps from `from` at the chain's end.
fn follow(landings: &mut [u32], from: usize) -> Result<(), SnakesError> {
    let next = |&cell: &usize| Some(landings[cell] as usize).filter(|&to| to != cell);
    let end = std::iter::successors(Some(from), next).take(landings.len()).last().unwrap_or(from);
    if next(&end).is_some() {
        return Err(SnakesError::JumpCycle { cell: end });
    }
    let mut cell = from;
    while cell != end {
        cell = std::mem::replace(&mut landings[cell], end as u32) as usize;
    }
    Ok(())
}
