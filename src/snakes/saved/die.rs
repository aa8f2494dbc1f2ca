//! The form in which dice are saved and typed.

use std::error::Error;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::is_default;
use super::numbers::Whole;
use crate::snakes::Die;

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a die is a number of sides, a text such as \"2d6\", a list of faces, a table with the lists `faces` and `weights`, or one with a list `sum` of dice"
)]
enum SavedDie {
    Sides(Whole),
    Notation(String),
    Faces(Vec<Whole>),
    Weighted {
        faces: Vec<Whole>,
        weights: Vec<f64>,
    },
    Sum {
        sum: Vec<SavedDie>,
        #[serde(default, skip_serializing_if = "is_default")]
        plus: isize,
    },
}

impl SavedDie {
    fn of(die: &Die) -> Self {
        let is_single = die.dice().len() == 1 && die.modifier() == 0;
        let (faces, weights): (Vec<Whole>, Vec<f64>) =
            die.faces().map(|(face, weight)| (Whole(face), weight)).unzip();
        match die.notation() {
            Some(_) if is_single => Self::Sides(Whole(die.highest())),
            Some(text) => Self::Notation(text),
            None if !is_single => {
                Self::Sum { sum: die.dice().iter().map(Self::of).collect(), plus: die.modifier() }
            }
            None if weights.iter().all(|&weight| weight == 1.0) => Self::Faces(faces),
            None => Self::Weighted { faces, weights },
        }
    }

    fn into_die(self) -> Result<Die, Box<dyn Error>> {
        Ok(match self {
            Self::Sides(sides) => Die::fair(sides.0),
            Self::Notation(text) => text.parse(),
            Self::Faces(faces) => Die::new(faces.into_iter().map(|face| (face.0, 1.0))),
            Self::Weighted { faces, weights } if faces.len() != weights.len() => {
                let (faces, weights) = (faces.len(), weights.len());
                return Err(format!("the die has {faces} faces but {weights} weights").into());
            }
            Self::Weighted { faces, weights } => {
                Die::new(faces.iter().map(|face| face.0).zip(weights))
            }
            Self::Sum { sum, plus } => {
                let dice: Result<Vec<_>, _> = sum.into_iter().map(Self::into_die).collect();
                Die::sum(dice?)?.plus(plus)
            }
        }?)
    }
}

impl Serialize for Die {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedDie::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Die {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedDie::deserialize(deserializer)?.into_die().map_err(D::Error::custom)
    }
}
