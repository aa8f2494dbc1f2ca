//! The rule that each cell has, if any.

use super::error::check_limit;
use super::{MAX_CELLS, SnakesBoard, SnakesBuilder, SnakesError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CellRule {
    RollAgain,
    RepeatMove,
    MissTurns,
    HoldUntilRoll,
    HoldUntilRelieved,
}

/// A player who sits on a cell, and has yet to miss so many turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wait {
    pub(super) cell: u32,
    pub(super) turns: u32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct CellRules {
    /// Up to the last cell that has a rule.
    by_cell: Vec<Option<CellRule>>,
    /// In order.
    waits: Vec<Wait>,
}

impl CellRules {
    /// Checks the lists of a builder, which are in order and have no repeats.
    pub(super) fn new(rules: &SnakesBuilder, landings: &[u32]) -> Result<Self, SnakesError> {
        let mut table = Self::default();
        let mut mark = |cells: &mut dyn Iterator<Item = &usize>, name, rule| {
            for &cell in cells {
                check_cell(rules, landings, name, cell)?;
                table.by_cell.resize(table.by_cell.len().max(cell + 1), None);
                if table.by_cell[cell].replace(rule).is_some() {
                    return Err(SnakesError::TwoRules { cell });
                }
            }
            Ok(())
        };
        let mut costly = rules.miss_turns.iter().map(|entry| &entry.0);
        let mut held = rules.hold_until_roll.chunk_by(|a, b| a.0 == b.0).map(|rolls| &rolls[0].0);
        let mut relieved = rules.hold_until_relieved.iter();
        mark(&mut rules.roll_again_cells.iter(), "roll_again_cells", CellRule::RollAgain)?;
        mark(&mut rules.repeat_move_cells.iter(), "repeat_move_cells", CellRule::RepeatMove)?;
        mark(&mut rules.miss_turn_cells.iter(), "miss_turn_cells", CellRule::MissTurns)?;
        mark(&mut costly, "miss_turns", CellRule::MissTurns)?;
        mark(&mut held, "hold_until_roll", CellRule::HoldUntilRoll)?;
        mark(&mut relieved, "hold_until_relieved", CellRule::HoldUntilRelieved)?;
        if rules.hold_until_relieved.contains(&rules.start) {
            return Err(SnakesError::HeldOnStart { cell: rules.start });
        }

        let single = rules.miss_turn_cells.iter().map(|&cell| (cell, 1));
        for (cell, turns) in single.chain(rules.miss_turns.iter().copied()) {
            check_limit("turns to miss", turns.saturating_add(table.waits.len()), MAX_CELLS)?;
            table.waits.extend((1..=turns as u32).map(|turns| Wait { cell: cell as u32, turns }));
        }
        table.waits.sort_unstable();
        Ok(table)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_cell.is_empty()
    }

    #[inline]
    pub(super) fn waits(&self) -> &[Wait] {
        &self.waits
    }

    /// The wait that begins on arriving at a cell that costs turns.
    pub(super) fn first_wait(&self, cell: usize) -> usize {
        self.waits.partition_point(|wait| wait.cell as usize <= cell) - 1
    }
}

impl SnakesBoard {
    #[inline]
    pub(crate) fn cell_rule(&self, cell: usize) -> Option<CellRule> {
        *self.cell_rules.by_cell.get(cell)?
    }

    /// For a cell that costs turns.
    #[inline]
    pub(crate) fn turns_missed(&self, cell: usize) -> u32 {
        self.cell_rules.waits[self.cell_rules.first_wait(cell)].turns
    }
}

fn check_cell(
    rules: &SnakesBuilder,
    landings: &[u32],
    rule: &'static str,
    cell: usize,
) -> Result<(), SnakesError> {
    if !(1..rules.cells).contains(&cell) {
        Err(SnakesError::NoSuchCell { rule, cell, cells: rules.cells })
    } else if landings[cell] as usize != cell {
        Err(SnakesError::RuleOnJump { rule, cell })
    } else {
        Ok(())
    }
}
