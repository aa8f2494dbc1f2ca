//! What is written on the start, the finish and the cells that have a rule.

use crate::plot::draw::{GOAL, START};
use crate::snakes::{CellRule, SnakesBoard};

pub(super) struct Sign {
    /// None on the start and on the finish.
    pub(super) rule: Option<CellRule>,
    /// It follows the cell's number.
    pub(super) mark: &'static str,
    /// Few enough to fit on the cell, in two lines.
    pub(super) words: [String; 2],
    pub(super) fill: &'static str,
}

impl Sign {
    pub(super) fn on(board: &SnakesBoard, cell: usize) -> Option<Self> {
        let rule = board.cell_rule(cell);
        let (mark, fill, upper, lower) = match rule {
            _ if cell == board.start() => ("", START, "", "START".into()),
            _ if cell == board.cells() => ("", GOAL, "", "FINISH".into()),
            None => return None,
            Some(CellRule::RollAgain) => ("+", "#fbeea0", "roll", "again".into()),
            Some(CellRule::RepeatMove) => ("»", "#fdd9ae", "move as", "far again".into()),
            Some(CellRule::MissTurns) => match board.turns_missed(cell) {
                1 => ("×", "#f6c6cd", "miss", "a turn".into()),
                turns => ("×", "#f6c6cd", "miss", format!("{turns} turns")),
            },
            Some(CellRule::HoldUntilRoll) => {
                ("?", "#d9ccf0", "wait for", freeing_rolls(board, cell))
            }
            Some(CellRule::HoldUntilRelieved) => ("!", "#c3c9d2", "wait for", "a player".into()),
        };
        let rule = rule.filter(|_| !mark.is_empty());
        Some(Self { rule, mark, words: [upper.into(), lower], fill })
    }
}

/// What all the cells with a rule have in common, for the legend.
pub(super) fn meaning(rule: CellRule) -> &'static str {
    match rule {
        CellRule::RollAgain => "roll again",
        CellRule::RepeatMove => "move as far again",
        CellRule::MissTurns => "miss turns",
        CellRule::HoldUntilRoll => "wait for a roll",
        CellRule::HoldUntilRelieved => "wait for a player",
    }
}

fn freeing_rolls(board: &SnakesBoard, cell: usize) -> String {
    let all = board.hold_until_roll();
    let own = all[all.partition_point(|entry| entry.0 < cell)..].iter();
    match own.take_while(|entry| entry.0 == cell).map(|entry| entry.1).collect::<Vec<_>>()[..] {
        [roll] => format!("a roll of {roll}"),
        [first, second] => format!("{first} or {second}"),
        _ => "some rolls".into(),
    }
}
