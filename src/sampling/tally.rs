//! What a survey found.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::boards::Law;
use super::{Estimate, SamplingError};

/// The lengths of the boards of a survey, with the numbers of those boards.
///
/// With the feature `serde` a tally can be saved, and is checked for consistency when it is read.
///
/// ```
/// use boardmath::prelude::*;
///
/// let tally = survey::<ArrowBoard>(1001, 100_000, 42)?;
/// assert_eq!(tally.unsolvable() + tally.count(1) + tally.count(2) + tally.count(3), 100_000);
/// assert!(tally.solvable_share().contains(3.0 / 8.0));
/// println!("{tally}");
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tally {
    pub(super) source: Source,
    /// In order, with gaps between them; not empty.
    pub(super) numbers: Vec<Range<u64>>,
    pub(super) unsolvable: u64,
    /// Holds no count of 0.
    pub(super) lengths: BTreeMap<usize, u64>,
}

/// All that decides which board has which number.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Source {
    pub(super) size: usize,
    /// One entry for each axis.
    pub(super) wraps: Vec<bool>,
    pub(super) law: Law,
    pub(super) seed: u64,
}

impl Tally {
    /// The size of the boards.
    pub fn size(&self) -> usize {
        self.source.size
    }

    /// The seed of the survey.
    pub fn seed(&self) -> u64 {
        self.source.seed
    }

    /// The numbers of the boards that were counted, in order.
    pub fn numbers(&self) -> &[Range<u64>] {
        &self.numbers
    }

    /// How many boards were counted: at least one.
    pub fn samples(&self) -> u64 {
        self.numbers.iter().map(|range| range.end - range.start).sum()
    }

    /// How many boards had this length.
    pub fn count(&self, length: usize) -> u64 {
        self.lengths.get(&length).copied().unwrap_or(0)
    }

    /// How many boards were unsolvable.
    pub fn unsolvable(&self) -> u64 {
        self.unsolvable
    }

    /// Each length that was seen, shortest first, with its count.
    pub fn histogram(&self) -> impl DoubleEndedIterator<Item = (usize, u64)> + Clone {
        self.lengths.iter().map(|(&length, &count)| (length, count))
    }

    /// The share of the boards that are solvable.
    pub fn solvable_share(&self) -> Estimate {
        Estimate::of_share(self.samples() - self.unsolvable, self.samples())
    }

    /// The share of all boards, solvable or not, that have this length.
    pub fn share(&self, length: usize) -> Estimate {
        Estimate::of_share(self.count(length), self.samples())
    }

    /// The share of the solvable boards that have this length, or `None` if none was seen.
    pub fn share_of_solvable(&self, length: usize) -> Option<Estimate> {
        let solvable = self.samples() - self.unsolvable;
        (solvable > 0).then(|| Estimate::of_share(self.count(length), solvable))
    }

    /// The mean length of the solvable boards, or `None` if none was seen.
    pub fn mean_length(&self) -> Option<Estimate> {
        Estimate::of_mean(self.histogram())
    }

    /// Adds the boards of `other`. Parts merge, in any order, into exactly the tally of the whole.
    ///
    /// ```
    /// use boardmath::prelude::*;
    /// use boardmath::sampling::Survey;
    ///
    /// let survey = Survey::uniform::<TorusBoard>(11, 42)?;
    /// let mut tally = survey.run(600..1000)?;
    /// tally.merge(&survey.run(0..600)?)?;
    /// assert_eq!(tally, survey.run(0..1000)?);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the tallies come from different surveys, or count a board twice. `self` is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<(), SamplingError> {
        let (ours, theirs) = (&self.source, &other.source);
        let differences = [
            ("size", ours.size != theirs.size),
            ("geometry", ours.wraps != theirs.wraps),
            ("distribution", ours.law != theirs.law),
            ("seed", ours.seed != theirs.seed),
        ];
        if let Some(&(what, _)) = differences.iter().find(|(_, differs)| *differs) {
            return Err(SamplingError::DifferentSurveys { what });
        }
        self.numbers = joined([&self.numbers[..], &other.numbers[..]].concat())?;
        self.unsolvable += other.unsolvable;
        for (length, count) in other.histogram() {
            *self.lengths.entry(length).or_default() += count;
        }
        Ok(())
    }
}

/// Sorts ranges that are not empty, and joins those that touch.
pub(super) fn joined(mut ranges: Vec<Range<u64>>) -> Result<Vec<Range<u64>>, SamplingError> {
    ranges.sort_by_key(|range| range.start);
    let mut joined: Vec<Range<u64>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start < last.end => {
                return Err(SamplingError::Overlap { number: range.start });
            }
            Some(last) if range.start == last.end => last.end = range.end,
            _ => joined.push(range),
        }
    }
    Ok(joined)
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} boards of size {}, seed {}", self.samples(), self.size(), self.seed())?;
        writeln!(f, "solvable share  {}", self.solvable_share())?;
        if let Some(mean) = self.mean_length() {
            writeln!(f, "mean length     {mean}")?;
        }
        for (length, count) in self.histogram() {
            writeln!(f, "length {length:<8} {count}")?;
        }
        write!(f, "unsolvable      {}", self.unsolvable)
    }
}
