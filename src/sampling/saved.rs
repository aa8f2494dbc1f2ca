//! The saved form of a tally. Later versions must go on reading it.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::boards::{CERTAIN, Law};
use super::tally::{Source, Tally, joined};
use crate::arrow::MAX_DIMENSION;

/// It must change if the fields do, or if a seed and a number come to give another board.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: u32,
    size: usize,
    wraps: Vec<bool>,
    seed: Portable,
    /// Each range as its first number and the one past its last.
    numbers: Vec<(Portable, Portable)>,
    unsolvable: Portable,
    /// Each length with its count.
    lengths: Vec<(usize, Portable)>,
    distribution: Law,
}

/// A number that is saved as text above 2^53, where JSON tools round it. TOML's integers end at
/// 2^63.
#[derive(Clone, Copy)]
struct Portable(u64);

impl Serialize for Portable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 > 1 << f64::MANTISSA_DIGITS {
            serializer.collect_str(&self.0)
        } else {
            serializer.serialize_u64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Portable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "expected a whole number from 0 to 2^64 - 1, in all its digits"
        )]
        enum Spelling {
            Number(u64),
            Text(String),
        }
        match Spelling::deserialize(deserializer)? {
            Spelling::Number(number) => Ok(Self(number)),
            Spelling::Text(text) => text.parse().map(Self).map_err(|_| {
                de::Error::invalid_value(de::Unexpected::Str(&text), &"a whole number below 2^64")
            }),
        }
    }
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Source { size, wraps, law: distribution, seed } = self.source.clone();
        let (seed, unsolvable) = (Portable(seed), Portable(self.unsolvable));
        let numbers = self.numbers.iter().map(|r| (Portable(r.start), Portable(r.end))).collect();
        let lengths = self.histogram().map(|(length, count)| (length, Portable(count))).collect();
        Saved { format: FORMAT, size, wraps, seed, numbers, unsolvable, lengths, distribution }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tally {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.into_tally().map_err(de::Error::custom)
    }
}

impl Saved {
    fn into_tally(self) -> Result<Tally, String> {
        self.check_source()?;
        let ranges: Vec<_> = self.numbers.iter().map(|(start, end)| start.0..end.0).collect();
        if ranges.is_empty() || ranges.iter().any(Range::is_empty) {
            return Err("`numbers` must hold at least one range, and no empty one".into());
        }
        let numbers = joined(ranges).map_err(|_| "the ranges in `numbers` overlap")?;
        let lengths = self.checked_lengths()?;
        let source = Source {
            size: self.size,
            wraps: self.wraps,
            law: self.distribution,
            seed: self.seed.0,
        };
        let tally = Tally { source, numbers, unsolvable: self.unsolvable.0, lengths };

        let counts = tally.lengths.values().chain([&tally.unsolvable]);
        let (counted, samples) =
            (counts.map(|&count| u128::from(count)).sum::<u128>(), tally.samples());
        if counted != u128::from(samples) {
            return Err(format!(
                "the counts add up to {counted}, but `numbers` holds {samples} boards"
            ));
        }
        Ok(tally)
    }

    fn check_source(&self) -> Result<(), String> {
        let Self { format, size, .. } = *self;
        if format != FORMAT {
            return Err(format!("the tally has format {format}, but this version reads {FORMAT}"));
        }
        if size < 3 || size.is_multiple_of(2) {
            return Err(format!("`size` is {size}, but sizes are odd, from 3"));
        }
        if !(1..=MAX_DIMENSION).contains(&self.wraps.len()) {
            return Err(format!("`wraps` must list from 1 to {MAX_DIMENSION} axes"));
        }
        let directions = 3usize.pow(self.wraps.len() as u32) - 1;
        match &self.distribution {
            Law::Solvable if self.unsolvable.0 > 0 => {
                Err("a survey of solvable boards counts an unsolvable one".into())
            }
            Law::Weighted(sums)
                if sums.len() != directions
                    || !sums.is_sorted()
                    || sums.last() != Some(&CERTAIN) =>
            {
                Err(format!(
                    "`weighted` must hold {directions} running totals that end at {CERTAIN}"
                ))
            }
            _ => Ok(()),
        }
    }

    fn checked_lengths(&self) -> Result<BTreeMap<usize, u64>, String> {
        let cells = self.size.saturating_pow(self.wraps.len() as u32);
        let mut lengths = BTreeMap::new();
        for &(length, Portable(count)) in self.lengths.iter().filter(|(_, count)| count.0 > 0) {
            if !(1..cells).contains(&length) {
                return Err(format!("no board of size {} has length {length}", self.size));
            }
            if lengths.insert(length, count).is_some() {
                return Err(format!("length {length} is listed twice"));
            }
        }
        Ok(lengths)
    }
}
