//! The form in which boards and dice are saved and typed.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{ChainedJumps, Die, Overshoot, SnakesBoard, ThirdInARow};

/// Raised only when a key changes its meaning. Every earlier version must stay readable.
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a board, with at least `cells` and `overshoot`")]
struct SavedBoard {
    #[serde(default, deserialize_with = "known_version")]
    version: u32,
    cells: usize,
    overshoot: Overshoot,
    #[serde(default)]
    start: usize,
    #[serde(default)]
    die: Die,
    #[serde(default)]
    jumps: Vec<Jump>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chained_jumps: Option<ChainedJumps>,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    enter_on: Vec<usize>,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    roll_again_on: Vec<usize>,
    #[serde(default, skip_serializing_if = "is_no_penalty")]
    third_in_a_row: ThirdInARow,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    roll_again_cells: Vec<usize>,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    miss_turn_cells: Vec<usize>,
}

/// Untagged, so that every format refuses a third number rather than drop it.
#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a jump is a pair of cells, such as [4, 14]")]
enum Jump {
    Pair(usize, usize),
    Named { from: usize, to: usize },
}

impl Serialize for SnakesBoard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedBoard {
            version: FORMAT_VERSION,
            cells: self.cells(),
            overshoot: self.overshoot(),
            start: self.start(),
            die: self.die().clone(),
            jumps: self.jumps().iter().map(|&(from, to)| Jump::Pair(from, to)).collect(),
            chained_jumps: self.chained_jumps(),
            enter_on: self.enter_on().to_vec(),
            roll_again_on: self.roll_again_on().to_vec(),
            third_in_a_row: self.third_in_a_row(),
            roll_again_cells: self.roll_again_cells().to_vec(),
            miss_turn_cells: self.miss_turn_cells().to_vec(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SnakesBoard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedBoard::deserialize(deserializer)?;
        let pair = |(Jump::Pair(from, to) | Jump::Named { from, to })| (from, to);
        let mut builder = Self::builder(saved.cells, saved.overshoot)
            .start(saved.start)
            .die(saved.die)
            .jumps(saved.jumps.into_iter().map(pair))
            .enter_on(saved.enter_on)
            .roll_again_on(saved.roll_again_on)
            .third_in_a_row(saved.third_in_a_row)
            .roll_again_cells(saved.roll_again_cells)
            .miss_turn_cells(saved.miss_turn_cells);
        builder.chained_jumps = saved.chained_jumps;
        builder.build().map_err(D::Error::custom)
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        known @ 1..=FORMAT_VERSION => Ok(known),
        other => Err(D::Error::custom(format!(
            "the board has format version {other}, but the newest that this program reads is {FORMAT_VERSION}"
        ))),
    }
}

fn numbers<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<usize>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a whole number of at least 0, or a list of them")]
    enum Numbers {
        One(usize),
        Many(Vec<usize>),
    }
    Ok(match Numbers::deserialize(deserializer)? {
        Numbers::One(number) => vec![number],
        Numbers::Many(numbers) => numbers,
    })
}

fn is_no_penalty(rule: &ThirdInARow) -> bool {
    *rule == ThirdInARow::Play
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a die is a number of sides, a text such as \"2d6\", a list of faces, or a table with the lists `faces` and `weights`"
)]
enum SavedDie {
    Sides(usize),
    Notation(String),
    Faces(Vec<usize>),
    Weighted { faces: Vec<usize>, weights: Vec<f64> },
}

impl Serialize for Die {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (faces, weights): (Vec<usize>, Vec<f64>) = self.faces().unzip();
        let saved = match self.as_fair_dice() {
            Some((1, sides)) => SavedDie::Sides(sides),
            Some((count, sides)) => SavedDie::Notation(format!("{count}d{sides}")),
            None if weights.iter().all(|&weight| weight == 1.0) => SavedDie::Faces(faces),
            None => SavedDie::Weighted { faces, weights },
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Die {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let die = match SavedDie::deserialize(deserializer)? {
            SavedDie::Sides(sides) => Self::fair(sides),
            SavedDie::Notation(text) => text.parse(),
            SavedDie::Faces(faces) => Self::new(faces.into_iter().map(|face| (face, 1.0))),
            SavedDie::Weighted { faces, weights } if faces.len() != weights.len() => {
                let (faces, weights) = (faces.len(), weights.len());
                let message = format!("the die has {faces} faces but {weights} weights");
                return Err(D::Error::custom(message));
            }
            SavedDie::Weighted { faces, weights } => Self::new(faces.into_iter().zip(weights)),
        };
        die.map_err(D::Error::custom)
    }
}
