//! The form in which boards and dice are saved and typed.

use std::fmt;

use serde::de::{self, Error as _, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    #[serde(default, skip_serializing_if = "is_no_penalty")]
    third_in_a_row: ThirdInARow,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    roll_again_cells: Vec<usize>,
    #[serde(default, deserialize_with = "numbers", skip_serializing_if = "Vec::is_empty")]
    miss_turn_cells: Vec<usize>,
}

/// A whole number, also as `100.0`, which many programs write, or as `"100"`, which a key must be.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(transparent)]
struct Whole(usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WholeVisitor)
    }
}

struct WholeVisitor;

impl Visitor<'_> for WholeVisitor {
    type Value = Whole;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number of at least 0")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Whole, E> {
        let whole = number.try_into().map(Whole);
        whole.map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Whole, E> {
        let whole = number.try_into().map(Whole);
        whole.map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Whole, E> {
        let whole = Some(Whole(number as usize)).filter(|whole| whole.0 as f64 == number);
        whole.ok_or_else(|| E::invalid_value(Unexpected::Float(number), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Whole, E> {
        let number = text.parse().map_err(|_| E::invalid_value(Unexpected::Str(text), &self))?;
        self.visit_f64(number)
    }
}

/// Jumps as a list, or as a map from where each starts to where it ends.
#[derive(Default, Serialize)]
#[serde(transparent)]
struct Jumps(Vec<(usize, usize)>);

impl<'de> Deserialize<'de> for Jumps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Jumps {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of pairs such as [[4, 14]], or a map from starts to ends")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(Jump::Pair(from, to) | Jump::Named { from, to }) = list.next_element()? {
            self.0.push((from.0, to.0));
        }
        Ok(self)
    }

    // Every entry is kept, so that the builder sees a start that is listed twice.
    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Whole(from), Whole(to))) = map.next_entry()? {
            self.0.push((from, to));
        }
        Ok(self)
    }
}

/// Untagged, so that every format refuses a third number rather than drop it.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a jump is a pair of cells, such as [4, 14]")]
enum Jump {
    Pair(Whole, Whole),
    Named {
        #[serde(alias = "start")]
        from: Whole,
        #[serde(alias = "end")]
        to: Whole,
    },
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
            .third_in_a_row(saved.third_in_a_row)
            .roll_again_cells(saved.roll_again_cells)
            .miss_turn_cells(saved.miss_turn_cells);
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

fn numbers<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<usize>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a whole number of at least 0, or a list of them")]
    enum Numbers {
        One(Whole),
        Many(Vec<Whole>),
    }
    Ok(match Numbers::deserialize(deserializer)? {
        Numbers::One(number) => vec![number.0],
        Numbers::Many(numbers) => numbers.iter().map(|number| number.0).collect(),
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
    Sides(Whole),
    Notation(String),
    Faces(Vec<Whole>),
    Weighted { faces: Vec<Whole>, weights: Vec<f64> },
}

impl Serialize for Die {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (faces, weights): (Vec<Whole>, Vec<f64>) =
            self.faces().map(|(face, weight)| (Whole(face), weight)).unzip();
        let saved = match self.as_fair_dice() {
            Some((1, sides)) => SavedDie::Sides(Whole(sides)),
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
            SavedDie::Sides(sides) => Self::fair(sides.0),
            SavedDie::Notation(text) => text.parse(),
            SavedDie::Faces(faces) => Self::new(faces.into_iter().map(|face| (face.0, 1.0))),
            SavedDie::Weighted { faces, weights } if faces.len() != weights.len() => {
                let (faces, weights) = (faces.len(), weights.len());
                let message = format!("the die has {faces} faces but {weights} weights");
                return Err(D::Error::custom(message));
            }
            SavedDie::Weighted { faces, weights } => {
                Self::new(faces.iter().map(|face| face.0).zip(weights))
            }
        };
        die.map_err(D::Error::custom)
    }
}
