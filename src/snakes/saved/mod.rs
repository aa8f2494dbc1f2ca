//! The form in which boards are saved and typed.

mod die;
mod numbers;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::numbers::{Jumps, Whole, by_cell, numbers};
use super::{ChainedJumps, Die, Overshoot, SnakesBoard, ThirdInARow};

/// Raised only when a key changes its meaning. Every earlier version must stay readable.
const FORMAT_VERSION: usize = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a board, with at least `cells` and `overshoot`")]
struct SavedBoard {
    #[serde(default, deserialize_with = "known_version")]
    version: usize,
    cells: Whole,
    overshoot: Overshoot,
    #[serde(default)]
    start: Whole,
    #[serde(default)]
    die: Die,
    #[serde(default)]
    jumps: Jumps,
    #[serde(default, skip_serializing, alias = "chutes")]
    snakes: Jumps,
    #[serde(default, skip_serializing)]
    ladders: Jumps,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chained_jumps: Option<ChainedJumps>,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    enter_on: Vec<usize>,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    roll_again_on: Vec<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    roll_again_on_doubles: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    third_in_a_row: ThirdInARow,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    roll_again_cells: Vec<usize>,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    repeat_move_cells: Vec<usize>,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    miss_turn_cells: Vec<usize>,
    #[serde(default, deserialize_with = "by_cell", skip_serializing_if = "Vec::is_empty")]
    miss_turns: Vec<(usize, usize)>,
    #[serde(default, deserialize_with = "by_cell", skip_serializing_if = "Vec::is_empty")]
    hold_until_roll: Vec<(usize, usize)>,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    hold_until_relieved: Vec<usize>,
}

impl Serialize for SnakesBoard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedBoard {
            version: FORMAT_VERSION,
            cells: Whole(self.cells()),
            overshoot: self.overshoot(),
            start: Whole(self.start()),
            die: self.die().clone(),
            jumps: Jumps(self.jumps().to_vec()),
            snakes: Jumps::default(),
            ladders: Jumps::default(),
            chained_jumps: self.chained_jumps(),
            enter_on: self.enter_on().to_vec(),
            roll_again_on: self.roll_again_on().to_vec(),
            roll_again_on_doubles: self.roll_again_on_doubles(),
            third_in_a_row: self.third_in_a_row(),
            roll_again_cells: self.roll_again_cells().to_vec(),
            repeat_move_cells: self.repeat_move_cells().to_vec(),
            miss_turn_cells: self.miss_turn_cells().to_vec(),
            miss_turns: self.miss_turns().to_vec(),
            hold_until_roll: self.hold_until_roll().to_vec(),
            hold_until_relieved: self.hold_until_relieved().to_vec(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SnakesBoard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedBoard::deserialize(deserializer)?;
        if let Some((from, to)) = saved.snakes.0.iter().find(|(from, to)| from < to) {
            return Err(D::Error::custom(format!("the snake from {from} to {to} goes up")));
        }
        if let Some((from, to)) = saved.ladders.0.iter().find(|(from, to)| from > to) {
            return Err(D::Error::custom(format!("the ladder from {from} to {to} goes down")));
        }
        let mut builder = Self::builder(saved.cells.0, saved.overshoot)
            .start(saved.start.0)
            .die(saved.die)
            .jumps([saved.jumps.0, saved.snakes.0, saved.ladders.0].into_iter().flatten())
            .enter_on(saved.enter_on)
            .roll_again_on(saved.roll_again_on)
            .roll_again_on_doubles(saved.roll_again_on_doubles)
            .third_in_a_row(saved.third_in_a_row)
            .roll_again_cells(saved.roll_again_cells)
            .repeat_move_cells(saved.repeat_move_cells)
            .miss_turn_cells(saved.miss_turn_cells)
            .miss_turns(saved.miss_turns)
            .hold_until_roll(saved.hold_until_roll)
            .hold_until_relieved(saved.hold_until_relieved);
        builder.chained_jumps = saved.chained_jumps;
        builder.build().map_err(D::Error::custom)
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    match Whole::deserialize(deserializer)?.0 {
        known @ 1..=FORMAT_VERSION => Ok(known),
        other => Err(D::Error::custom(format!(
            "the board has format version {other}, but the newest that this program reads is {FORMAT_VERSION}"
        ))),
    }
}

fn is_default<T: Default + PartialEq>(rule: &T) -> bool {
    *rule == T::default()
}
