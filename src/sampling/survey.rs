//! Drawing many boards and counting their lengths.

use std::fmt;
use std::ops::Range;

use super::boards::{Drawn, Law};
use super::histogram::{added, histogram, pieces};
use super::tally::Source;
use super::{Boards, Estimate, RandomBoard, SamplingError, Tally};
use crate::arrow::hash::board_key;
use crate::arrow::{Arrow, Board, Coordinates, Geometry, Grid, MAX_CELLS, Shape};

/// The most boards that one run may draw. Merge the tallies of several runs for more.
pub const MAX_SAMPLES: u64 = 10_000_000_000_000;

/// The most cells that the boards of a uniform survey may have, in two to four dimensions: size
/// 1,073,741,823 in the plane and 1,048,575 for a cube. Otherwise the limit is [`MAX_CELLS`].
pub const MAX_SURVEY_CELLS: u64 = 1 << 60;

/// Progress is reported about this often in a run, and at least once in [`LARGEST_ROUND`] boards.
const ROUNDS: u64 = 100;
const LARGEST_ROUND: u64 = 1 << 24;

/// How many boards a run to a precision draws before it first looks at the intervals.
const PILOT: u64 = 4096;

/// An outcome seen this often has a share that is roughly known.
const COMMON: u64 = 30;

/// Counts the lengths of `samples` uniformly random boards, on all cores.
///
/// Cells are drawn only as the search reads them, so the cost of a board does not grow with its
/// size. The counts depend on the seed alone, not on the platform or the number of threads.
/// [`Survey`] offers more.
///
/// ```
/// use boardmath::prelude::*;
///
/// let tally = survey::<ArrowBoard>(1_000_001, 100_000, 42)?;
/// let mean = tally.mean_length().expect("some boards are solvable");
/// assert!(mean.contains(209.0 / 96.0));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`Survey::uniform`] and [`Survey::run`].
pub fn survey<B: RandomBoard>(
    size: usize,
    samples: u64,
    seed: u64,
) -> Result<Tally, SamplingError> {
    Survey::uniform::<B>(size, seed)?.run(0..samples)
}

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many boards have been counted.
    pub done: u64,
    /// How many are planned. In a run to a precision this can grow.
    pub total: u64,
}

/// An endless row of random boards, numbered from 0, each fixed by the seed and its number.
///
/// ```
/// use boardmath::prelude::*;
/// use boardmath::sampling::Survey;
///
/// let survey = Survey::new(ArrowBoard::solvable(7)?, 42)
///     .on_progress(|progress| eprintln!("{} of {}", progress.done, progress.total));
/// let tally = survey.run(0..10_000)?;
///
/// // Fetch one of the longest boards.
/// let longest = tally.histogram().last().map(|(length, _)| length);
/// let number = (0..10_000).find(|&number| survey.length(number) == longest).unwrap();
/// assert_eq!(survey.board(number)?.length(), longest);
/// # Ok::<(), boardmath::Error>(())
/// ```
pub struct Survey<'a, G: Geometry> {
    boards: Boards<G>,
    seed: u64,
    report: Option<Box<dyn Fn(Progress) + Send + Sync + 'a>>,
}

impl<'a, G: Geometry> Survey<'a, G> {
    /// A survey of any distribution of boards.
    pub fn new(boards: Boards<G>, seed: u64) -> Self {
        Self { boards, seed, report: None }
    }

    /// A survey of uniformly random boards, which may be too large to store.
    ///
    /// # Errors
    /// If `size` is even or below 3, or past [`MAX_SURVEY_CELLS`].
    pub fn uniform<B: RandomBoard<Geometry = G>>(
        size: usize,
        seed: u64,
    ) -> Result<Self, SamplingError> {
        // In higher dimensions a board past `MAX_CELLS` can still be narrow enough to need a sweep.
        let limit =
            if matches!(G::Cell::DIMENSION, 2..=4) { MAX_SURVEY_CELLS } else { MAX_CELLS as u64 };
        Ok(Self::new(
            Boards { shape: Shape::with_cell_limit(size, limit)?, law: Law::Uniform },
            seed,
        ))
    }

    /// Has every run call `report` as it goes, on the caller's thread, and once more as it ends.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'a) -> Self {
        Self { report: Some(Box::new(report)), ..self }
    }

    /// Counts the lengths of the boards with these numbers.
    ///
    /// # Errors
    /// If the range is empty, or longer than [`MAX_SAMPLES`].
    pub fn run(&self, numbers: Range<u64>) -> Result<Tally, SamplingError> {
        self.tally(numbers, 0)
    }

    /// Counts boards from number 0 until the solvable share, and the mean length if there is one,
    /// each have a [`margin`](Estimate::margin) of at most `precision`.
    ///
    /// ```
    /// use boardmath::prelude::*;
    /// use boardmath::sampling::Survey;
    ///
    /// let tally = Survey::uniform::<ArrowBoard>(101, 42)?.run_to_precision(0.01)?;
    /// assert!(tally.mean_length().is_some_and(|mean| mean.margin() <= 0.01));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `precision` is not positive, or would take more than [`MAX_SAMPLES`] boards.
    pub fn run_to_precision(&self, precision: f64) -> Result<Tally, SamplingError> {
        let out_of_reach = SamplingError::BadPrecision { precision, limit: MAX_SAMPLES };
        if precision.is_nan() || precision <= 0.0 {
            return Err(out_of_reach);
        }
        let mut tally = self.run(0..PILOT)?;
        loop {
            let estimates = [Some(tally.solvable_share()), tally.mean_length()];
            let margin = estimates.iter().flatten().map(Estimate::margin).fold(0.0, f64::max);
            if margin <= precision {
                return Ok(tally);
            }
            // A margin falls like one over the root of the samples, and at best, while nearly all
            // boards are alike, like one over the samples. So the survey grows in steps.
            let (done, excess) = (tally.samples(), margin / precision);
            let needed = done as f64 * excess * excess * 1.05;
            let counts = tally.histogram().map(|(_, count)| count).chain([tally.unsolvable()]);
            let is_varied = counts.filter(|&count| count >= COMMON).count() > 1;
            let at_least = if is_varied { needed } else { done as f64 * excess };
            if at_least > MAX_SAMPLES as f64 {
                return Err(out_of_reach);
            }
            tally.merge(&self.tally(done..(needed as u64).min(32 * done), done)?)?;
        }
    }

    /// The share of the boards with these numbers that have a property of your own.
    ///
    /// ```
    /// use boardmath::prelude::*;
    /// use boardmath::sampling::Survey;
    ///
    /// let survey = Survey::uniform::<TorusBoard>(5, 42)?;
    /// let one_solution = survey.estimate(0..10_000, |board| board.shortest_game_count() == Ok(1))?;
    /// assert!(one_solution.low > 0.5);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`run`](Self::run) and [`board`](Self::board).
    pub fn estimate(
        &self,
        numbers: Range<u64>,
        property: impl Fn(&Grid<G>) -> bool + Sync,
    ) -> Result<Estimate, SamplingError> {
        self.check_storable()?;
        let has_it = |number| usize::from(property(&self.draw(number).to_grid()));
        let counts = self.count_outcomes(numbers, 0, has_it)?;
        Ok(Estimate::of_share(counts.get(1).copied().unwrap_or(0), counts.iter().sum()))
    }

    /// The board with this number.
    ///
    /// # Errors
    /// If it has more than [`MAX_CELLS`] cells. [`arrow`](Self::arrow), [`length`](Self::length)
    /// and [`shortest_game`](Self::shortest_game) work at every size.
    pub fn board(&self, number: u64) -> Result<Grid<G>, SamplingError> {
        self.check_storable()?;
        Ok(self.draw(number).to_grid())
    }

    /// One arrow of the board with this number, or `None` if the cell is off the board.
    pub fn arrow(&self, number: u64, cell: G::Cell) -> Option<Arrow<G>> {
        self.boards.shape.contains(cell).then(|| self.draw(number).arrow(cell))?
    }

    /// The [`length`](Board::length) of the board with this number.
    #[inline(always)]
    pub fn length(&self, number: u64) -> Option<usize> {
        match self.draw(number) {
            // The commonest case gets a search that never asks about weights.
            Drawn::Uniform(board) => board.length(),
            board => board.length(),
        }
    }

    /// A [`shortest_game`](Board::shortest_game) of the board with this number.
    pub fn shortest_game(&self, number: u64) -> Option<Vec<G::Cell>> {
        self.draw(number).shortest_game()
    }

    #[inline(always)]
    fn draw(&self, number: u64) -> Drawn<'_, G> {
        self.boards.draw(board_key(self.seed, number))
    }

    fn check_storable(&self) -> Result<Shape<G>, SamplingError> {
        Ok(Shape::new(self.boards.shape.size())?)
    }

    fn tally(&self, numbers: Range<u64>, done_before: u64) -> Result<Tally, SamplingError> {
        // The start is never the goal, so 0 is free to mean unsolvable.
        let outcome = |number| self.length(number).unwrap_or(0);
        let counts = self.count_outcomes(numbers.clone(), done_before, outcome)?;
        let source = Source {
            size: self.boards.shape.size(),
            wraps: Shape::<G>::axes().map(G::wraps).collect(),
            law: self.boards.law.clone(),
            seed: self.seed,
        };
        let lengths = counts.iter().copied().enumerate().skip(1).filter(|&(_, count)| count > 0);
        Ok(Tally {
            source,
            numbers: vec![numbers],
            unsolvable: counts[0],
            lengths: lengths.collect(),
        })
    }

    /// How often each outcome occurs among the boards with these numbers.
    fn count_outcomes(
        &self,
        numbers: Range<u64>,
        done_before: u64,
        outcome: impl Fn(u64) -> usize + Sync,
    ) -> Result<Vec<u64>, SamplingError> {
        let samples = match numbers.end.saturating_sub(numbers.start) {
            0 => return Err(SamplingError::NoSamples),
            samples @ 1..=MAX_SAMPLES => samples,
            samples => return Err(SamplingError::TooManySamples { samples, limit: MAX_SAMPLES }),
        };
        let Some(report) = &self.report else { return Ok(histogram(numbers, &outcome)) };
        let mut counts = Vec::new();
        for round in pieces(numbers.clone(), samples.div_ceil(ROUNDS).min(LARGEST_ROUND)) {
            let done = done_before + (round.end - numbers.start);
            counts = added(counts, histogram(round, &outcome));
            report(Progress { done, total: done_before + samples });
        }
        Ok(counts)
    }
}

impl<G: Geometry> fmt::Debug for Survey<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Survey");
        fields.field("boards", &self.boards).field("seed", &self.seed).finish_non_exhaustive()
    }
}
