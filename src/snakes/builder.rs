//! Putting a board together, and checking it.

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
    pub(super) third_in_a_row: ThirdInARow,
    pub(super) roll_again_cells: Vec<usize>,
    pub(super) miss_turn_cells: Vec<usize>,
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
            third_in_a_row: ThirdInARow::Play,
            roll_again_cells: Vec::new(),
            miss_turn_cells: Vec::new(),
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

    /// Sets the snakes and ladders, each as `(from, to)`.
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

    /// Sets the penalty for three [rolls that give another](Self::roll_again_on) in a row. By
    /// default there is none.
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
    /// - A penalty has no roll to apply to, or a turn could go on without end.
    pub fn build(mut self) -> Result<SnakesBoard, SnakesError> {
        self.check_track()?;
        let landings = self.landings()?;
        self.jumps.sort_unstable();
        let Self { enter_on, roll_again_on, roll_again_cells, miss_turn_cells, .. } = &mut self;
        for list in [enter_on, roll_again_on, roll_again_cells, miss_turn_cells] {
            check_limit("entries in a rule", list.len(), MAX_CELLS)?;
            list.sort_unstable();
            list.dedup();
        }
        self.check_face_rules()?;
        self.check_cell_rules(&landings)?;
        let board = SnakesBoard::new(self, landings);
        board.check_turns_end()?;
        Ok(board)
    }

    fn check_face_rules(&self) -> Result<(), SnakesError> {
        for (rule, faces) in [("enter_on", &self.enter_on), ("roll_again_on", &self.roll_again_on)]
        {
            if let Some(&face) = faces.iter().find(|&&face| !self.die.shows(face)) {
                return Err(SnakesError::NoSuchFace { rule, face });
            }
        }
        if self.third_in_a_row != ThirdInARow::Play && self.roll_again_on.is_empty() {
            return Err(SnakesError::PenaltyWithoutFace);
        }
        Ok(())
    }

    fn check_cell_rules(&self, landings: &[u32]) -> Result<(), SnakesError> {
        let (again, miss) = (&self.roll_again_cells, &self.miss_turn_cells);
        for (rule, cells) in [("roll_again_cells", again), ("miss_turn_cells", miss)] {
            for &cell in cells {
                if !(1..self.cells).contains(&cell) {
                    return Err(SnakesError::NoSuchCell { rule, cell, cells: self.cells });
                }
                if landings[cell] as usize != cell {
                    return Err(SnakesError::RuleOnJump { rule, cell });
                }
            }
        }
        match again.iter().find(|cell| miss.binary_search(cell).is_ok()) {
            Some(&cell) => Err(SnakesError::TwoRules { cell }),
            None => Ok(()),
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
    pub(super) fn landings(&self) -> Result<Vec<u32>, SnakesError> {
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
        if !(1..=cells).contains(&from) || !(1..=cells).contains(&to) {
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
pub(super) fn capped(numbers: impl IntoIterator<Item = usize>) -> Vec<usize> {
    numbers.into_iter().take(MAX_CELLS + 1).collect()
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
