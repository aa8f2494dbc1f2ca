//! What a survey found.

use std::fmt;
use std::ops::Range;

use super::boards::Source;
use super::summary::check_same;
use super::{Estimate, SamplingError, Summary};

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
    /// An unsolvable board has no value.
    pub(super) lengths: Summary,
}

impl Tally {
    /// The size of the boards.
    pub fn size(&self) -> usize {
        self.source.size
    }

    /// The seed of the survey.
    pub fn seed(&self) -> u64 {
        self.lengths.seed()
    }

    /// The numbers of the boards that were counted, in order.
    pub fn numbers(&self) -> &[Range<u64>] {
        self.lengths.numbers()
    }

    /// How many boards were counted: at least one.
    pub fn samples(&self) -> u64 {
        self.lengths.samples()
    }

    /// How many boards had this length.
    pub fn count(&self, length: usize) -> u64 {
        self.histogram().find(|&(seen, _)| seen == length).map_or(0, |(_, count)| count)
    }

    /// How many boards were unsolvable.
    pub fn unsolvable(&self) -> u64 {
        self.lengths.missing()
    }

    /// Each length that was seen, shortest first, with its count.
    pub fn histogram(&self) -> impl DoubleEndedIterator<Item = (usize, u64)> + Clone {
        self.lengths.histogram().map(|(length, count)| (length as usize, count))
    }

    /// The share of the boards that are solvable.
    pub fn solvable_share(&self) -> Estimate {
        Estimate::of_share(self.lengths.value_count(), self.samples())
    }

    /// The share of all boards, solvable or not, that have this length.
    pub fn share(&self, length: usize) -> Estimate {
        Estimate::of_share(self.count(length), self.samples())
    }

    /// The share of the solvable boards that have this length, or `None` if none was seen.
    pub fn share_of_solvable(&self, length: usize) -> Option<Estimate> {
        let solvable = self.lengths.value_count();
        (solvable > 0).then(|| Estimate::of_share(self.count(length), solvable))
    }

    /// The mean length of the solvable boards, or `None` if none was seen.
    pub fn mean_length(&self) -> Option<Estimate> {
        let (longest, _) = self.lengths.histogram().next_back()?;
        // Large boards of every kind have lengths up to 3, even if none was seen yet.
        let mean = Estimate::normal(self.lengths.histogram(), [1.0, 2.0 * longest.max(3.0)]);
        Some(Estimate { low: mean.low.max(1.0), ..mean })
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
        check_same([
            ("size", ours.size == theirs.size),
            ("geometry", ours.wraps == theirs.wraps),
            ("distribution", ours.law == theirs.law),
        ])?;
        self.lengths.merge(&other.lengths)
    }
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
        write!(f, "unsolvable      {}", self.unsolvable())
    }
}
