//! Numbers, and lists of them, in each of the ways in which people write them.

use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// A whole number, also as `100.0`, which many programs write, or as `"100"`, which a key must be.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(transparent)]
pub(super) struct Whole(pub(super) usize);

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
pub(super) struct Jumps(pub(super) Vec<(usize, usize)>);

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

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number of at least 0, or a list of them")]
enum Numbers {
    One(Whole),
    Many(Vec<Whole>),
}

impl Numbers {
    fn each(&self) -> impl Iterator<Item = usize> {
        let numbers = match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::Many(numbers) => numbers,
        };
        numbers.iter().map(|number| number.0)
    }
}

pub(super) fn numbers<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<usize>, D::Error> {
    Ok(Numbers::deserialize(deserializer)?.each().collect())
}

/// Cells with a number or several each, as a list of pairs or as a map.
pub(super) fn by_cell<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<(usize, usize)>, D::Error> {
    deserializer.deserialize_any(ByCell(Vec::new()))
}

struct ByCell(Vec<(usize, usize)>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a cell with its number, such as [19, 2]")]
enum CellEntry {
    Pair(Whole, Numbers),
}

impl ByCell {
    fn add(&mut self, Whole(cell): Whole, numbers: &Numbers) -> Result<(), String> {
        self.0.extend(numbers.each().map(|number| (cell, number)));
        numbers.each().next().map(drop).ok_or_else(|| format!("cell {cell} has an empty list"))
    }
}

impl<'de> Visitor<'de> for ByCell {
    type Value = Vec<(usize, usize)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of pairs such as [[19, 2]], or a map from cells to numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self::Value, A::Error> {
        while let Some(CellEntry::Pair(cell, numbers)) = list.next_element()? {
            self.add(cell, &numbers).map_err(de::Error::custom)?;
        }
        Ok(self.0)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        while let Some((cell, numbers)) = map.next_entry()? {
            self.add(cell, &numbers).map_err(de::Error::custom)?;
        }
        Ok(self.0)
    }
}
