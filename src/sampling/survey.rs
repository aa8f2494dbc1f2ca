//! Surveys of arrow boards: a sampler that finds lengths without storing a board.

use std::ops::Range;

use super::boards::{Drawn, Law};
use super::{Boards, Estimate, MAX_SAMPLES, RandomBoard, Sampler, SamplingError, Tally};
use crate::arrow::{Arrow, Board, Coordinates, Geometry, Grid, MAX_CELLS, Shape};

/// The most cells that the boards of a uniform survey may have, in two to four dimensions: size
/// 1,073,741,823 in the plane and 1,048,575 for a cube. Otherwise the limit is [`MAX_CELLS`].
pub const MAX_SURVEY_CELLS: u64 = 1 << 60;

/// Fewer lengths than this are not worth a thread.
const GRAIN: usize = 16;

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

/// A [`Sampler`] of arrow boards. Besides any [`measure`](Sampler::measure), it counts their lengths
/// into a [`Tally`], drawing only the cells that the search reads.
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
pub type Survey<'a, G> = Sampler<'a, Boards<G>>;

impl<G: Geometry> Survey<'_, G> {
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

    /// The share of the boards with these numbers that have a property of your own: the
    /// [`mean`](super::Summary::mean) of that [`measure`](Self::measure).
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
        self.measure(numbers, property)?.mean()
    }

    /// One arrow of the board with this number, or `None` if the cell is off the board.
    pub fn arrow(&self, number: u64, cell: G::Cell) -> Option<Arrow<G>> {
        self.population.shape.contains(cell).then(|| self.drawn(number).arrow(cell))?
    }

    /// The [`length`](Board::length) of the board with this number.
    #[inline(always)]
    pub fn length(&self, number: u64) -> Option<usize> {
        match self.drawn(number) {
            // The commonest case gets a search that never asks about weights.
            Drawn::Uniform(board) => board.length(),
            board => board.length(),
        }
    }

    /// A [`shortest_game`](Board::shortest_game) of the board with this number.
    pub fn shortest_game(&self, number: u64) -> Option<Vec<G::Cell>> {
        self.drawn(number).shortest_game()
    }

    #[inline(always)]
    fn drawn(&self, number: u64) -> Drawn<'_, G> {
        self.population.drawn(self.key(number))
    }

    fn tally(&self, numbers: Range<u64>, done_before: u64) -> Result<Tally, SamplingError> {
        let length = |number| Ok(self.length(number).map(|length| length as f64));
        let lengths = self.summarise(numbers, done_before, GRAIN, length)?;
        Ok(Tally { source: self.population.source(), lengths })
    }
}
