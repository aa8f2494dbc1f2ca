//! What a measure found.

use std::fmt;
use std::ops::Bound::Unbounded;
use std::ops::{Range, RangeBounds};

use super::histogram::{Bin, Histogram};
use super::{Estimate, SamplingError};
use crate::numeric::estimate::quantile_ranks;

/// The values that a [measure](super::Sampler::measure) gave, with the numbers of their boards.
///
/// It keeps up to 65,536 distinct values as they are. Past that, neighbouring values share a bin,
/// which keeps their range and their exact sum. The mean then loses nothing, and the interval of a
/// share or a quantile widens to the edges of a bin.
///
/// With the feature `serde` a summary can be saved, and is checked for consistency when it is read.
///
/// ```
/// use boardmath::{prelude::*, sampling::Sampler};
///
/// // A player who moves at random takes for ever on most boards.
/// let moves = Sampler::new(TorusBoard::uniform(3)?, 42).measure(0..1_000, hitting_time)?;
/// assert_eq!(moves.mean()?.value, f64::INFINITY);
/// println!("{} always end, in {} moves", moves.share(..f64::INFINITY), moves.finite_mean()?);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Summary {
    pub(super) population: String,
    pub(super) seed: u64,
    pub(super) is_yes_or_no: bool,
    /// In order, with gaps between them; not empty.
    pub(super) numbers: Vec<Range<u64>>,
    pub(super) values: Histogram,
}

impl Summary {
    /// The seed of the sampler.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The numbers of the boards that were measured, in order.
    pub fn numbers(&self) -> &[Range<u64>] {
        &self.numbers
    }

    /// How many boards were measured: at least one.
    pub fn samples(&self) -> u64 {
        self.numbers.iter().map(|range| range.end - range.start).sum()
    }

    /// How many boards had no value, since the measure returned `None`.
    pub fn missing(&self) -> u64 {
        self.values.missing
    }

    /// Each value that was seen, least first, with its count. Values that share a bin appear as
    /// their mean.
    pub fn histogram(&self) -> impl DoubleEndedIterator<Item = (f64, u64)> + Clone {
        self.values.bins.iter().map(|bin| (bin.mean(), bin.count))
    }

    /// The share of all boards that have a value in this range, such as `100.0..` or `3.0..=3.0`.
    pub fn share(&self, range: impl RangeBounds<f64>) -> Estimate {
        let share = |is_counted: &dyn Fn(&Bin) -> bool| {
            let counted = self.values.bins.iter().filter(|bin| is_counted(bin));
            Estimate::of_share(counted.map(|bin| bin.count).sum(), self.samples())
        };
        let spans = |low: &f64, high: &f64| {
            (range.start_bound(), Unbounded).contains(low)
                && (Unbounded, range.end_bound()).contains(high)
        };
        // An end of the range may cut a bin: the low end leaves that out, and the high one counts it.
        Estimate {
            low: share(&|bin| spans(bin.range().start(), bin.range().end())).low,
            high: share(&|bin| spans(bin.range().end(), bin.range().start())).high,
            ..share(&|bin| range.contains(&bin.mean()))
        }
    }

    /// The mean of the values. For a measure that returns `bool`, that is the share of `true`.
    ///
    /// One infinite value proves the mean infinite. If a few values outweigh the rest, the interval
    /// has no end on their side: draw more boards, or ask for a [`quantile`](Self::quantile).
    ///
    /// # Errors
    /// If no board had a value, or both infinities were seen.
    pub fn mean(&self) -> Result<Estimate, SamplingError> {
        let mut infinities = self.histogram().filter(|(value, _)| value.is_infinite());
        match (infinities.next(), infinities.next()) {
            (None, _) => self.finite_mean(),
            (Some((value, _)), None) => {
                Ok(Estimate { value, low: value, high: value, samples: self.value_count() })
            }
            (Some(_), Some(_)) => Err(SamplingError::OppositeInfinities),
        }
    }

    /// The [`mean`](Self::mean) of the finite values alone.
    ///
    /// # Errors
    /// If there are none.
    pub fn finite_mean(&self) -> Result<Estimate, SamplingError> {
        if self.is_yes_or_no && self.value_count() > 0 {
            let yes = self.histogram().filter(|&(value, _)| value != 0.0).map(|(_, count)| count);
            return Ok(Estimate::of_share(yes.sum(), self.value_count()));
        }
        let finite: Vec<_> = self.histogram().filter(|(value, _)| value.is_finite()).collect();
        Estimate::of_mean(&finite).ok_or(SamplingError::NoValues)
    }

    /// The least value that this share of the values do not exceed: the median, at level 0.5. Its
    /// interval holds however heavy the tails are, and has no end where the boards are too few.
    ///
    /// # Errors
    /// If `level` is not from 0 to 1, or no board had a value.
    pub fn quantile(&self, level: f64) -> Result<Estimate, SamplingError> {
        if !(0.0..=1.0).contains(&level) {
            return Err(SamplingError::BadLevel { level });
        }
        let samples = self.value_count();
        let [low, middle, high] = quantile_ranks(level, samples).map(|rank| self.bin_of(rank));
        Ok(Estimate {
            value: middle.ok_or(SamplingError::NoValues)?.mean(),
            low: low.map_or(f64::NEG_INFINITY, |bin| *bin.range().start()),
            high: high.map_or(f64::INFINITY, |bin| *bin.range().end()),
            samples,
        })
    }

    /// Adds the boards of `other`, which must come from the same measure: that cannot be checked.
    /// Parts merge, in any order, into exactly the summary of the whole.
    ///
    /// ```
    /// use boardmath::{prelude::*, sampling::Sampler};
    ///
    /// let sampler = Sampler::new(TorusBoard::solvable(3)?, 42);
    /// let mut summary = sampler.measure(600..1000, hitting_probability)?;
    /// summary.merge(&sampler.measure(0..600, hitting_probability)?)?;
    /// assert_eq!(summary, sampler.measure(0..1000, hitting_probability)?);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the populations' names or the seeds differ, only one measure is a yes or no, or both
    /// summaries hold a board. `self` is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<(), SamplingError> {
        check_same([
            ("population", self.population == other.population),
            ("seed", self.seed == other.seed),
            ("measure", self.is_yes_or_no == other.is_yes_or_no),
        ])?;
        self.numbers = joined([&self.numbers[..], &other.numbers[..]].concat())?;
        self.values.merge(&other.values);
        Ok(())
    }

    pub(super) fn value_count(&self) -> u64 {
        self.samples() - self.missing()
    }

    /// The bin of the value with this rank, where the least has rank 1.
    fn bin_of(&self, rank: u64) -> Option<&Bin> {
        let (before, mut seen) = (rank.checked_sub(1)?, 0);
        self.values.bins.iter().find(|bin| {
            seen += bin.count;
            seen > before
        })
    }
}

/// Refuses a merge by the first thing that is not the same on both sides.
pub(super) fn check_same<const N: usize>(
    things: [(&'static str, bool); N],
) -> Result<(), SamplingError> {
    let different = things.into_iter().find(|(_, is_same)| !is_same);
    different.map_or(Ok(()), |(what, _)| Err(SamplingError::DifferentSurveys { what }))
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

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} boards ({}), seed {}", self.samples(), self.population, self.seed)?;
        let infinite = self.histogram().filter(|(value, _)| value.is_infinite());
        let infinite: u64 = infinite.map(|(_, count)| count).sum();
        for (name, estimate) in [
            ("mean", self.mean().ok()),
            ("finite mean", self.finite_mean().ok().filter(|_| infinite > 0)),
            ("median", self.quantile(0.5).ok().filter(|_| !self.is_yes_or_no)),
        ] {
            estimate.map_or(Ok(()), |estimate| write!(f, "\n{name:<13}{estimate}"))?;
        }
        for (name, count) in [("infinite", infinite), ("missing", self.missing())] {
            if count > 0 {
                write!(f, "\n{name:<13}{count}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Summary")
            .field("population", &self.population)
            .field("seed", &self.seed)
            .field("is_yes_or_no", &self.is_yes_or_no)
            .field("numbers", &self.numbers)
            .field("missing", &self.missing())
            .field("histogram", &self.histogram().collect::<Vec<_>>())
            .finish()
    }
}
