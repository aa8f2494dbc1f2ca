//! Drawing many boards of any population, and measuring them.

use std::fmt;
use std::ops::Range;

use super::histogram::Histogram;
use super::{Measurement, Population, SamplingError, Summary, workers};
use crate::arrow::hash::board_key;
use crate::threads;

/// The most boards that one run may draw. Merge the results of several runs for more.
pub const MAX_SAMPLES: u64 = 10_000_000_000_000;

/// Progress is reported about this often in a run, and at least once in [`LARGEST_ROUND`] boards.
const ROUNDS: u64 = 100;
const LARGEST_ROUND: u64 = 1 << 24;

/// How many boards [`Sampler::measure_until`] draws before it first asks whether to stop.
const FIRST_LOOK: u64 = 256;

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many boards have been counted.
    pub done: u64,
    /// How many are planned. In a run that decides when to stop, this can grow.
    pub total: u64,
}

/// An endless row of random boards from a [`Population`], numbered from 0, each fixed by the seed
/// and its number. For arrow boards it is called a [`Survey`](super::Survey), and does more.
///
/// ```
/// use boardmath::{prelude::*, sampling::Sampler, snakes::WinnableBoards};
///
/// let blank = SnakesBoard::builder(100, Overshoot::Stay).build()?;
/// let sampler = Sampler::new(WinnableBoards::new(&blank, 9, 10)?, 42);
/// let turns = sampler.measure(0..2_000, hitting_time)?;
/// assert!(turns.quantile(0.5)?.contains(41.2));
/// println!("{turns}");
/// # Ok::<(), boardmath::Error>(())
/// ```
pub struct Sampler<'a, P> {
    pub(super) population: P,
    seed: u64,
    report: Option<Box<dyn Fn(Progress) + Send + Sync + 'a>>,
}

impl<'a, P: Population> Sampler<'a, P> {
    /// The boards that this seed draws from a population.
    pub fn new(population: P, seed: u64) -> Self {
        Self { population, seed, report: None }
    }

    /// Has every run call `report` as it goes, on the caller's thread, and once more as it ends.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'a) -> Self {
        Self { report: Some(Box::new(report)), ..self }
    }

    /// The board with this number.
    ///
    /// # Errors
    /// If it cannot be drawn: the population's own [`SamplingError`], or else
    /// [`BoardFailed`](SamplingError::BoardFailed). An arrow board may have at most
    /// [`MAX_CELLS`](crate::arrow::MAX_CELLS) cells, though [`arrow`](Self::arrow),
    /// [`length`](Self::length) and [`shortest_game`](Self::shortest_game) work at every size.
    #[inline(always)]
    pub fn board(&self, number: u64) -> Result<P::Board, SamplingError> {
        self.population.draw(self.key(number)).map_err(|cause| {
            cause.downcast_ref().cloned().unwrap_or(SamplingError::BoardFailed { number, cause })
        })
    }

    /// Measures the boards with these numbers, on all cores. The measure returns a yes or no, a
    /// count or a real number: see [`Measurement`].
    ///
    /// ```
    /// use boardmath::{prelude::*, sampling::Sampler};
    ///
    /// let sampler = Sampler::new(ArrowBoard::solvable(5)?, 42);
    /// let solutions = sampler.measure(0..10_000, |board| board.shortest_game_count())?;
    /// assert!(solutions.share(2.0..).high < 0.5);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the range is empty or longer than [`MAX_SAMPLES`]. If a board cannot be drawn, or its
    /// measure fails or is NaN: the error is that of the first such board, on any number of threads.
    pub fn measure<M: Measurement>(
        &self,
        numbers: Range<u64>,
        measure: impl Fn(&P::Board) -> M + Sync,
    ) -> Result<Summary, SamplingError> {
        self.measure_part(numbers, 0, &measure)
    }

    /// Like [`measure`](Self::measure), but stops early once the summary so far `is_enough`. It asks
    /// after 256 boards, and then each time that they have grown by a quarter.
    ///
    /// Stop on an interval's width. Stopping on where it lies spoils its 95%.
    ///
    /// ```
    /// use boardmath::{prelude::*, sampling::Sampler, snakes::WinnableBoards};
    ///
    /// let blank = SnakesBoard::builder(100, Overshoot::Stay).build()?;
    /// let sampler = Sampler::new(WinnableBoards::new(&blank, 9, 10)?, 42);
    /// let turns = sampler.measure_until(0..1_000_000, hitting_time, |turns| {
    ///     turns.quantile(0.5).is_ok_and(|median| median.margin() <= 1.0)
    /// })?;
    /// assert!(turns.samples() < 10_000);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`measure`](Self::measure). Running out of `numbers` is no error: you get their summary.
    pub fn measure_until<M: Measurement>(
        &self,
        numbers: Range<u64>,
        measure: impl Fn(&P::Board) -> M + Sync,
        mut is_enough: impl FnMut(&Summary) -> bool,
    ) -> Result<Summary, SamplingError> {
        let most = checked_samples(&numbers)?;
        let next = |done: u64| {
            let total = (done + done / 4).max(FIRST_LOOK).min(most);
            self.measure_part(numbers.start + done..numbers.start + total, done, &measure)
        };
        let mut summary = next(0)?;
        while summary.samples() < most && !is_enough(&summary) {
            summary.merge(&next(summary.samples())?)?;
        }
        Ok(summary)
    }

    #[inline(always)]
    pub(super) fn key(&self, number: u64) -> u64 {
        board_key(self.seed, number)
    }

    fn measure_part<M: Measurement>(
        &self,
        numbers: Range<u64>,
        done_before: u64,
        measure: &(impl Fn(&P::Board) -> M + Sync),
    ) -> Result<Summary, SamplingError> {
        let value_of = |number| match measure(&self.board(number)?).into_value() {
            Ok(Some(value)) if value.is_nan() => Err(SamplingError::NotANumber { number }),
            value => value.map_err(|cause| SamplingError::BoardFailed { number, cause }),
        };
        // A measure may be slow, so even one board is worth a thread.
        let summary = self.summarise(numbers, done_before, 1, value_of)?;
        Ok(Summary { is_yes_or_no: M::IS_YES_OR_NO, ..summary })
    }

    /// Every run goes through here. Fewer than `grain` boards are not worth a thread.
    pub(super) fn summarise(
        &self,
        numbers: Range<u64>,
        done_before: u64,
        grain: usize,
        value_of: impl Fn(u64) -> Result<Option<f64>, SamplingError> + Sync,
    ) -> Result<Summary, SamplingError> {
        let samples = checked_samples(&numbers)?;
        let round = match self.report {
            Some(_) => samples.div_ceil(ROUNDS).max(threads::count() as u64).min(LARGEST_ROUND),
            None => samples,
        };
        let (mut values, mut done) = (Histogram::default(), 0);
        while done < samples {
            let first = numbers.start + done;
            done = samples.min(done + round);
            values.merge(&workers::histogram(first..numbers.start + done, grain, &value_of)?);
            if let Some(report) = &self.report {
                report(Progress { done: done_before + done, total: done_before + samples });
            }
        }
        let population = self.population.name();
        Ok(Summary {
            population,
            seed: self.seed,
            is_yes_or_no: false,
            numbers: vec![numbers],
            values,
        })
    }
}

fn checked_samples(numbers: &Range<u64>) -> Result<u64, SamplingError> {
    match numbers.end.saturating_sub(numbers.start) {
        0 => Err(SamplingError::NoSamples),
        samples @ 1..=MAX_SAMPLES => Ok(samples),
        samples => Err(SamplingError::TooManySamples { samples, limit: MAX_SAMPLES }),
    }
}

impl<P: Population> fmt::Debug for Sampler<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Sampler");
        fields.field("population", &self.population.name()).field("seed", &self.seed);
        fields.finish_non_exhaustive()
    }
}
