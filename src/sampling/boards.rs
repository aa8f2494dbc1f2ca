//! Distributions of boards.

use rand::Rng;
use rand::distr::Distribution;

use super::{Cause, Population, SamplingError};
use crate::arrow::hash::{Hashed, board_key, random_word};
use crate::arrow::{Arrow, Board, Geometry, Grid, Heading, Shape};

/// The chances of weighted directions are whole numbers out of this.
pub(super) const CERTAIN: u64 = 1 << 53;

/// A kind of board that can be drawn at random: every [`Grid`], whatever its geometry.
///
/// ```
/// use boardmath::prelude::*;
/// use boardmath::rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
///
/// let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
/// let board = rng.sample(ArrowBoard::solvable(11)?);
/// assert!(board.is_solvable());
///
/// let no_north = ArrowBoard::weighted(11, |arrow| if arrow == Direction::N { 0.0 } else { 1.0 })?;
/// assert!(no_north.seeded(7).arrows().all(|arrow| arrow != Direction::N));
/// # Ok::<(), boardmath::Error>(())
/// ```
pub trait RandomBoard: Board {
    /// Every board of this size with the same chance.
    ///
    /// # Errors
    /// If `size` is even, below 3 or too large.
    fn uniform(size: usize) -> Result<Boards<Self::Geometry>, SamplingError> {
        Ok(Boards { shape: Shape::new(size)?, law: Law::Uniform })
    }

    /// Boards whose cells are independent, and take each direction in proportion to its `weight`.
    ///
    /// # Errors
    /// If a weight is negative, infinite or NaN, if all are 0, and as [`uniform`](Self::uniform).
    fn weighted(
        size: usize,
        weight: impl FnMut(Arrow<Self::Geometry>) -> f64,
    ) -> Result<Boards<Self::Geometry>, SamplingError> {
        Ok(Boards { shape: Shape::new(size)?, law: Law::Weighted(thresholds(weight)?) })
    }

    /// Every solvable board of this size with the same chance. Uniform boards are drawn until one
    /// is solvable, so no length is favoured.
    ///
    /// # Errors
    /// As [`uniform`](Self::uniform).
    fn solvable(size: usize) -> Result<Boards<Self::Geometry>, SamplingError> {
        Ok(Boards { shape: Shape::new(size)?, law: Law::Solvable })
    }
}

impl<G: Geometry> RandomBoard for Grid<G> {}

/// A [`Distribution`] and a [`Population`] of boards, from a method of [`RandomBoard`].
///
/// Each board takes one 64-bit word from the generator, and its cells are a hash of that.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Boards<G: Geometry> {
    pub(super) shape: Shape<G>,
    pub(super) law: Law,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub(super) enum Law {
    Uniform,
    Solvable,
    /// For each direction, the chance of it or an earlier one, out of [`CERTAIN`].
    Weighted(Vec<u64>),
}

/// All that decides which board a key gives, with the geometry as a value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Source {
    pub(super) size: usize,
    /// One entry for each axis.
    pub(super) wraps: Vec<bool>,
    pub(super) law: Law,
}

impl Source {
    /// Saved summaries hold this name, and merge only while it stays the same.
    pub(super) fn name(&self) -> String {
        let law = match &self.law {
            Law::Uniform => "uniform",
            Law::Solvable => "solvable",
            Law::Weighted(thresholds) => &format!("weighted {thresholds:?}"),
        };
        format!("arrows of size {}, wraps {:?}, {law}", self.size, self.wraps)
    }
}

impl<G: Geometry> Boards<G> {
    /// The board of a seed, the same on every platform.
    pub fn seeded(&self, seed: u64) -> Grid<G> {
        self.drawn(board_key(seed, 0)).to_grid()
    }

    pub(super) fn source(&self) -> Source {
        let wraps = Shape::<G>::axes().map(G::wraps).collect();
        Source { size: self.shape.size(), wraps, law: self.law.clone() }
    }

    /// The board of a key, with no cell drawn yet.
    #[inline(always)]
    pub(super) fn drawn(&self, key: u64) -> Drawn<'_, G> {
        let shape = self.shape;
        match &self.law {
            Law::Uniform => Drawn::Uniform(Hashed { shape, key }),
            Law::Weighted(thresholds) => Drawn::Weighted { shape, key, thresholds },
            Law::Solvable => Drawn::Uniform(first_solvable(shape, key)),
        }
    }
}

fn first_solvable<G: Geometry>(shape: Shape<G>, key: u64) -> Hashed<G> {
    let mut attempts = (0..).map(|attempt| Hashed { shape, key: random_word(key, attempt) });
    attempts.find(Board::is_solvable).expect("the attempts never run out")
}

impl<G: Geometry> Distribution<Grid<G>> for Boards<G> {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> Grid<G> {
        self.drawn(rng.next_u64()).to_grid()
    }
}

impl<G: Geometry> Population for Boards<G> {
    type Board = Grid<G>;

    fn name(&self) -> String {
        self.source().name()
    }

    #[inline(always)]
    fn draw(&self, key: u64) -> Result<Grid<G>, Cause> {
        // The boards of `Survey::uniform` may be too large to store.
        Shape::<G>::new(self.shape.size()).map_err(SamplingError::from)?;
        Ok(self.drawn(key).to_grid())
    }
}

/// A random board whose cells are drawn as they are read. It may be too large to store.
pub(super) enum Drawn<'a, G: Geometry> {
    Uniform(Hashed<G>),
    Weighted { shape: Shape<G>, key: u64, thresholds: &'a [u64] },
}

impl<G: Geometry> Drawn<'_, G> {
    /// Only for a shape within [`MAX_CELLS`](crate::arrow::MAX_CELLS).
    #[inline]
    pub(super) fn to_grid(&self) -> Grid<G> {
        match *self {
            Self::Uniform(Hashed { shape, key }) => Grid::hashed(shape, key),
            Self::Weighted { shape, key, thresholds } => Grid::filled(shape, |cell| {
                weighted_arrow(random_word(key, shape.wide_index_of(cell)), thresholds)
            }),
        }
    }
}

impl<G: Geometry> Board for Drawn<'_, G> {
    type Geometry = G;

    #[inline]
    fn shape(&self) -> Shape<G> {
        let (Self::Uniform(Hashed { shape, .. }) | Self::Weighted { shape, .. }) = *self;
        shape
    }

    #[inline]
    fn arrow(&self, cell: G::Cell) -> Option<Arrow<G>> {
        match self {
            Self::Uniform(board) => board.arrow(cell),
            Self::Weighted { shape, key, thresholds } => {
                Some(weighted_arrow(random_word(*key, shape.wide_index_of(cell)), thresholds))
            }
        }
    }
}

fn weighted_arrow<A: Heading>(word: u64, thresholds: &[u64]) -> A {
    A::from_index(thresholds.partition_point(|&up_to| up_to <= word % CERTAIN))
}

fn thresholds<A: Heading>(mut weight: impl FnMut(A) -> f64) -> Result<Vec<u64>, SamplingError> {
    let checked = |direction: A| match weight(direction) {
        weight if (0.0..f64::INFINITY).contains(&weight) => Ok(weight),
        weight => Err(SamplingError::BadWeight { direction: format!("{direction:#}"), weight }),
    };
    let mut sums = A::all().map(checked).collect::<Result<Vec<f64>, _>>()?;
    // Against the largest weight, so that the sum cannot overflow.
    let largest = sums.iter().copied().fold(0.0, f64::max);
    if largest == 0.0 {
        return Err(SamplingError::NoWeight);
    }
    let mut total = 0.0;
    for sum in &mut sums {
        total += *sum / largest;
        *sum = total;
    }
    Ok(sums.iter().map(|sum| (sum / total * CERTAIN as f64) as u64).collect())
}
