//! Putting a board together, and checking it.

use super::error::check_limit;
use super::{ChainedJumps, Die, Overshoot, SnakesBoard, SnakesError};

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
}

impl SnakesBuilder {
    pub(super) fn new(cells: usize, overshoot: Overshoot) -> Self {
        let die = Die::default();
        Self { cells, overshoot, start: 0, die, jumps: Vec::new(), chained_jumps: None }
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

    /// Adds snakes and ladders, each as `(from, to)`.
    pub fn jumps(mut self, jumps: impl IntoIterator<Item = (usize, usize)>) -> Self {
        // More jumps than cells cannot be right, and `build` will say why.
        self.jumps.extend(jumps.into_iter().take(self.cells.min(MAX_CELLS) + 1));
        self
    }

    /// Sets what happens where a jump ends on the start of another. There is no default: such a
    /// board is refused until this is set.
    pub fn chained_jumps(self, rule: ChainedJumps) -> Self {
        Self { chained_jumps: Some(rule), ..self }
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
    pub fn build(mut self) -> Result<SnakesBoard, SnakesError> {
        self.check_track()?;
        let landings = self.landings()?;
        self.jumps.sort_unstable();
        Ok(SnakesBoard::new(self, landings))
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
