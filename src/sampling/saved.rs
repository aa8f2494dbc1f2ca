//! The saved forms of a tally and a summary. Later versions must go on reading them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::boards::{CERTAIN, Law, Source};
use super::histogram::{Bin, Histogram};
use super::summary::joined;
use super::{Summary, Tally};
use crate::arrow::MAX_DIMENSION;

/// Each must change if its fields do, or if a seed and a number come to give another board.
const TALLY_FORMAT: u32 = 1;
const SUMMARY_FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedTally {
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSummary {
    format: u32,
    population: String,
    seed: Portable,
    yes_or_no: bool,
    numbers: Vec<(Portable, Portable)>,
    missing: Portable,
    /// Each bin's least value, greatest value, count and excess. Values are text, since JSON has no
    /// infinity, and its readers may change a last digit.
    bins: Vec<(String, String, Portable, String)>,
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
        let Source { size, wraps, law: distribution } = self.source.clone();
        let (seed, unsolvable) = (Portable(self.seed()), Portable(self.unsolvable()));
        let (format, numbers) = (TALLY_FORMAT, saved_numbers(self.numbers()));
        let lengths = self.histogram().map(|(length, count)| (length, Portable(count))).collect();
        SavedTally { format, size, wraps, seed, numbers, unsolvable, lengths, distribution }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tally {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedTally::deserialize(deserializer)?.into_tally().map_err(de::Error::custom)
    }
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved_bin = |bin: &Bin| {
            let (least, greatest) = bin.range().into_inner();
            let (count, excess) = (Portable(bin.count), bin.excess.to_string());
            (format!("{least:?}"), format!("{greatest:?}"), count, excess)
        };
        let saved = SavedSummary {
            format: SUMMARY_FORMAT,
            population: self.population.clone(),
            seed: Portable(self.seed),
            yes_or_no: self.is_yes_or_no,
            numbers: saved_numbers(&self.numbers),
            missing: Portable(self.missing()),
            bins: self.values.bins.iter().map(saved_bin).collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Summary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedSummary::deserialize(deserializer)?.into_summary().map_err(de::Error::custom)
    }
}

fn saved_numbers(numbers: &[Range<u64>]) -> Vec<(Portable, Portable)> {
    numbers.iter().map(|range| (Portable(range.start), Portable(range.end))).collect()
}

fn check_format(what: &str, found: u32, known: u32) -> Result<(), String> {
    if found != known {
        return Err(format!("the {what} has format {found}, but this version reads {known}"));
    }
    Ok(())
}

/// The summary of saved parts, if they count each of its boards once.
fn checked_summary(
    population: String,
    Portable(seed): Portable,
    numbers: &[(Portable, Portable)],
    Portable(missing): Portable,
    bins: Vec<Bin>,
) -> Result<Summary, String> {
    let ranges: Vec<_> = numbers.iter().map(|(start, end)| start.0..end.0).collect();
    if ranges.is_empty() || ranges.iter().any(Range::is_empty) {
        return Err("`numbers` must hold at least one range, and no empty one".into());
    }
    let numbers = joined(ranges).map_err(|_| "the ranges in `numbers` overlap")?;
    let values = Histogram { bins: Vec::new(), missing };
    let mut summary = Summary { population, seed, is_yes_or_no: false, numbers, values };

    let counts = bins.iter().map(|bin| bin.count).chain([missing]);
    let (counted, samples) = (counts.map(u128::from).sum::<u128>(), summary.samples());
    if counted != u128::from(samples) {
        return Err(format!(
            "the counts add up to {counted}, but `numbers` holds {samples} boards"
        ));
    }
    summary.values.extend(bins);
    Ok(summary)
}

impl SavedSummary {
    fn into_summary(self) -> Result<Summary, String> {
        check_format("summary", self.format, SUMMARY_FORMAT)?;
        let bins = self.bins.iter().map(|(least, greatest, Portable(count), excess)| {
            let read = || {
                Bin::checked(
                    least.parse().ok()?,
                    greatest.parse().ok()?,
                    *count,
                    excess.parse().ok()?,
                )
            };
            read().ok_or_else(|| {
                format!("no values give the bin [{least:?}, {greatest:?}, {count}, {excess:?}]")
            })
        });
        let bins = bins.collect::<Result<_, _>>()?;
        let summary =
            checked_summary(self.population, self.seed, &self.numbers, self.missing, bins)?;
        if self.yes_or_no && summary.histogram().any(|(value, _)| value != 0.0 && value != 1.0) {
            return Err("a yes or no has a value other than 0 and 1".into());
        }
        Ok(Summary { is_yes_or_no: self.yes_or_no, ..summary })
    }
}

impl SavedTally {
    fn into_tally(self) -> Result<Tally, String> {
        check_format("tally", self.format, TALLY_FORMAT)?;
        self.check_source()?;
        let listed = self.checked_lengths()?;
        let bins = listed.iter().map(|(&length, &count)| Bin::new(length as f64, count)).collect();
        let source = Source { size: self.size, wraps: self.wraps, law: self.distribution };
        let lengths =
            checked_summary(source.name(), self.seed, &self.numbers, self.unsolvable, bins)?;
        let tally = Tally { source, lengths };
        if !tally.histogram().eq(listed) {
            return Err("`lengths` are more, or longer, than any survey finds".into());
        }
        Ok(tally)
    }

    fn check_source(&self) -> Result<(), String> {
        let size = self.size;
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
