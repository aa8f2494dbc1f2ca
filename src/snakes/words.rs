//! A board's rules in plain words.

use std::collections::BTreeMap;

use super::die::FairDice;
use super::{ChainedJumps, Die, Meeting, Overshoot, SnakesBoard, ThirdInARow};

/// A longer list is cut short.
const MAX_LISTED: usize = 12;

impl SnakesBoard {
    /// The rules that the calculations assume, a sentence each.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(
    ///     SnakesBoard::classic().rules_in_words(),
    ///     [
    ///         "The board has 100 cells, 9 ladders and 10 snakes.",
    ///         "Players start off the board.",
    ///         "They roll one fair 6-sided die.",
    ///         "Cell 100 must be reached exactly: a roll past it does not move.",
    ///     ]
    /// );
    /// ```
    pub fn rules_in_words(&self) -> Vec<String> {
        let ladders = self.jumps().iter().filter(|(from, to)| from < to).count();
        let snakes = self.jumps().len() - ladders;
        let goal = self.cells();
        let mut rules = vec![
            format!(
                "The board has {}, {} and {}.",
                counted(goal, "cell"),
                counted(ladders, "ladder"),
                counted(snakes, "snake")
            ),
            match self.start() {
                0 => "Players start off the board.".to_owned(),
                cell => format!("Players start on cell {cell}."),
            },
            format!("They roll {}.", die_in_words(self.die())),
            match self.overshoot() {
                Overshoot::Win => format!("Reaching or passing cell {goal} wins."),
                Overshoot::Stay => {
                    format!("Cell {goal} must be reached exactly: a roll past it does not move.")
                }
                Overshoot::Bounce => {
                    format!("Cell {goal} must be reached exactly: a roll past it bounces back.")
                }
            },
        ];
        rules.extend(self.house_rules_in_words().into_iter().flatten());
        rules.extend(self.cell_rules_in_words());
        rules
    }

    fn house_rules_in_words(&self) -> [Option<String>; 6] {
        let to_start = self.jumps().iter().filter(|jump| jump.1 == 0);
        let to_start: Vec<usize> = to_start.map(|jump| jump.0).collect();
        let doubles = "A double gives another roll in the same turn.";
        let chained = self.chained_jumps().map(|rule| match rule {
            ChainedJumps::Follow => "A jump that ends on the start of another goes on along it.",
            ChainedJumps::Stop => "A jump that ends on the start of another stops there.",
        });
        let penalty = match self.third_in_a_row() {
            ThirdInARow::Play => None,
            ThirdInARow::EndTurn => Some("ends the turn"),
            ThirdInARow::BackToStart => Some("sends the player to the start and ends the turn"),
        };
        [
            with_list("Landing on cell", &to_start, " leads back to the start"),
            chained.map(str::to_owned),
            with_list("From the start, only a roll of", self.enter_on(), " moves"),
            with_list("A roll of", self.roll_again_on(), " gives another roll in the same turn"),
            self.roll_again_on_doubles().then(|| doubles.to_owned()),
            penalty.map(|does| format!("The third such roll in a row is not played: it {does}.")),
        ]
    }

    fn cell_rules_in_words(&self) -> impl Iterator<Item = String> {
        let mut by_turns = BTreeMap::from([(1, self.miss_turn_cells().to_vec())]);
        for &(cell, turns) in self.miss_turns() {
            by_turns.entry(turns).or_default().push(cell);
        }
        let mut by_rolls = BTreeMap::<Vec<usize>, Vec<usize>>::new();
        for entries in self.hold_until_roll().chunk_by(|a, b| a.0 == b.0) {
            let rolls = entries.iter().map(|entry| entry.1).collect();
            by_rolls.entry(rolls).or_default().push(entries[0].0);
        }
        let arriving = |cells: &[usize], does: &str| with_list("Arriving on cell", cells, does);
        let missing = by_turns.into_iter().map(move |(turns, cells)| match turns {
            1 => arriving(&cells, " ends the turn and costs the next"),
            _ => arriving(&cells, &format!(" ends the turn and costs the next {turns}")),
        });
        let holding = by_rolls.into_iter().map(move |(rolls, cells)| {
            arriving(
                &cells,
                &format!(" ends the turn, and only a roll of {} moves on", listed(&rolls, "or")),
            )
        });
        let repeats = match self.overshoot() {
            Overshoot::Bounce => " repeats the move, backward after a bounce",
            _ => " repeats the move",
        };
        let relieved = " holds the player until another arrives there, who is held instead";
        [
            arriving(self.roll_again_cells(), " gives another roll"),
            with_list("Counting to cell", self.repeat_move_cells(), repeats),
        ]
        .into_iter()
        .chain(missing)
        .chain(holding)
        .chain([arriving(self.hold_until_relieved(), relieved)])
        .flatten()
    }
}

impl Meeting {
    /// The rule as a sentence, to follow [`SnakesBoard::rules_in_words`].
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Share => "Players may share a cell.",
            Self::SendToStart => "Landing on an opponent sends that opponent back to the start.",
            Self::Swap => "Landing on an opponent sends that opponent to the cell just left.",
            Self::Block => "A roll that would end on an opponent does not move.",
        }
    }
}

fn with_list(before: &str, numbers: &[usize], after: &str) -> Option<String> {
    (!numbers.is_empty()).then(|| format!("{before} {}{after}.", listed(numbers, "or")))
}

fn die_in_words(die: &Die) -> String {
    let Some(kinds) = die.fair_dice() else {
        let (faces, weights): (Vec<usize>, Vec<f64>) = die.faces().unzip();
        let chances = if weights.iter().all(|&weight| weight == weights[0]) {
            "with equal chances".to_owned()
        } else {
            format!("with weights {}", listed(&weights, "and"))
        };
        let dice = match die.dice().len() {
            1 => "a die that shows".to_owned(),
            count => format!("{count} dice that add up to"),
        };
        return format!("{dice} {}, {chances}", listed(&faces, "or"));
    };
    let kind = |FairDice { count, sides }| match count {
        1 => format!("one fair {sides}-sided die"),
        _ => format!("{count} fair {sides}-sided dice"),
    };
    let dice = listed(&kinds.into_iter().map(kind).collect::<Vec<_>>(), "and");
    let added = if die.dice().len() > 1 { " and add them" } else { "" };
    match die.modifier() {
        0 => format!("{dice}{added}"),
        more @ 1.. => format!("{dice}{added}, plus {more}"),
        less => format!("{dice}{added}, less {}", -less),
    }
}

fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// "1, 2 or 3".
fn listed(items: &[impl ToString], conjunction: &str) -> String {
    let shown = if items.len() == MAX_LISTED + 1 { items.len() } else { MAX_LISTED };
    let mut words: Vec<String> = items.iter().take(shown).map(ToString::to_string).collect();
    let last = match items.len() - words.len() {
        0 => words.pop().unwrap_or_default(),
        left_out => counted(left_out, "other"),
    };
    if words.is_empty() { last } else { format!("{} {conjunction} {last}", words.join(", ")) }
}
