//! A board's rules in plain words.

use super::{ChainedJumps, Die, Overshoot, SnakesBoard, ThirdInARow};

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
        rules
    }

    fn house_rules_in_words(&self) -> [Option<String>; 6] {
        let with_list = |before: &str, numbers: &[usize], after: &str| {
            (!numbers.is_empty()).then(|| format!("{before} {}{after}.", listed(numbers, "or")))
        };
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
            chained.map(str::to_owned),
            with_list("From the start, only a roll of", self.enter_on(), " moves"),
            with_list("A roll of", self.roll_again_on(), " gives another roll in the same turn"),
            penalty.map(|does| format!("The third such roll in a row is not played: it {does}.")),
            with_list("Arriving on cell", self.roll_again_cells(), " gives another roll"),
            with_list(
                "Arriving on cell",
                self.miss_turn_cells(),
                " ends the turn and costs the next",
            ),
        ]
    }
}

fn die_in_words(die: &Die) -> String {
    match die.as_fair_dice() {
        Some((1, sides)) => format!("one fair {sides}-sided die"),
        Some((count, sides)) => format!("{count} fair {sides}-sided dice and add them"),
        None => {
            let (faces, weights): (Vec<usize>, Vec<f64>) = die.faces().unzip();
            let chances = if weights.iter().all(|&weight| weight == weights[0]) {
                "with equal chances".to_owned()
            } else {
                format!("with weights {}", listed(&weights, "and"))
            };
            format!("a die that shows {}, {chances}", listed(&faces, "or"))
        }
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
    let mut words: Vec<String> = items.iter().take(MAX_LISTED).map(ToString::to_string).collect();
    let last = match items.len() - words.len() {
        0 => words.pop().unwrap_or_default(),
        left_out => counted(left_out, "other"),
    };
    if words.is_empty() { last } else { format!("{} {conjunction} {last}", words.join(", ")) }
}
