//! A board without its arrows: cells, rays, a start and a goal.

use std::ops::Range;

use super::{Arrow, ArrowError, Coordinates, Geometry, Heading};

/// The most cells that a board may have: size 16,383 in the plane, and 645 for a cube. Surveys go
/// further, since they store no board.
pub const MAX_CELLS: usize = 1 << 28;

/// A board without its arrows: a geometry, a checked size, a start and a goal.
///
/// Cells are numbered row by row. The numbers are the states of the board as a Markov chain.
///
/// ```
/// use boardmath::arrow::{Direction, Plane, Shape};
///
/// let shape = Shape::<Plane>::new(5)?;
/// assert_eq!((shape.start(), shape.goal()), ([0, 0], [2, 2]));
/// assert_eq!(shape.index_of([2, 2]), 12);
/// assert!(shape.ray([2, 2], Direction::NE).eq([[1, 3], [0, 4]]));
/// assert!(Shape::<Plane>::new(4).is_err());
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape<G: Geometry> {
    size: usize,
    start: G::Cell,
    goal: G::Cell,
}

impl<G: Geometry> Shape<G> {
    #[inline(always)]
    pub(crate) fn axes() -> Range<usize> {
        0..G::Cell::DIMENSION
    }

    /// The shape with `size` cells along each axis, played from the first corner to the centre.
    ///
    /// # Errors
    /// If `size` is even or below 3, or gives more than [`MAX_CELLS`] cells.
    #[inline]
    pub fn new(size: usize) -> Result<Self, ArrowError> {
        Self::with_cell_limit(size, MAX_CELLS as u64)
    }

    /// Past [`MAX_CELLS`] cells have no numbers, so such a shape must not reach users.
    #[inline]
    pub(crate) fn with_cell_limit(size: usize, limit: u64) -> Result<Self, ArrowError> {
        let cells = (size as u64).checked_pow(G::Cell::DIMENSION as u32);
        if size < 3 {
            Err(ArrowError::SizeTooSmall { size })
        } else if cells.is_none_or(|cells| cells > limit) {
            Err(ArrowError::SizeTooLarge { size, dimension: G::Cell::DIMENSION, limit })
        } else if size.is_multiple_of(2) {
            Err(ArrowError::EvenSize { size })
        } else {
            Ok(Self { size, start: G::Cell::from_fn(|_| 0), goal: G::Cell::from_fn(|_| size / 2) })
        }
    }

    /// The same cells, played from `start` to `goal`.
    ///
    /// # Errors
    /// If either is off the board.
    pub fn between(self, start: G::Cell, goal: G::Cell) -> Result<Self, ArrowError> {
        Ok(Self { start: self.check(start)?, goal: self.check(goal)?, ..self })
    }

    pub(crate) fn into_geometry<H: Geometry<Cell = G::Cell>>(self) -> Shape<H> {
        Shape { size: self.size, start: self.start, goal: self.goal }
    }

    /// The number of cells along each axis.
    #[inline]
    pub fn size(self) -> usize {
        self.size
    }

    /// The cell where a game begins.
    #[inline]
    pub fn start(self) -> G::Cell {
        self.start
    }

    /// The cell that wins a game.
    #[inline]
    pub fn goal(self) -> G::Cell {
        self.goal
    }

    /// The number of cells.
    #[inline]
    pub fn cell_count(self) -> usize {
        Self::axes().fold(1, |count, _| count.saturating_mul(self.size))
    }

    /// Every cell, in order of its number.
    pub fn cells(self) -> impl ExactSizeIterator<Item = G::Cell> + DoubleEndedIterator + Clone {
        (0..self.cell_count()).map(move |index| self.cell_at(index))
    }

    /// Whether `cell` is on the board.
    #[inline]
    pub fn contains(self, cell: G::Cell) -> bool {
        Self::axes().all(|axis| cell[axis] < self.size)
    }

    pub(crate) fn check(self, cell: G::Cell) -> Result<G::Cell, ArrowError> {
        if self.contains(cell) {
            Ok(cell)
        } else {
            Err(ArrowError::OffBoard { cell: cell.as_ref().to_vec(), size: self.size })
        }
    }

    /// The number of a cell. It means nothing for a cell that is off the board.
    #[inline]
    pub fn index_of(self, cell: G::Cell) -> usize {
        self.wide_index_of(cell) as usize
    }

    #[inline]
    pub(crate) fn wide_index_of(self, cell: G::Cell) -> u64 {
        let size = self.size as u64;
        Self::axes().fold(0, |index, axis| index.wrapping_mul(size).wrapping_add(cell[axis] as u64))
    }

    /// The cell with a number. Past the last number, the cell is off the board.
    #[inline]
    pub fn cell_at(self, index: usize) -> G::Cell {
        let mut cell = G::Cell::from_fn(|_| index);
        for axis in Self::axes().skip(1).rev() {
            cell[axis - 1] = cell[axis] / self.size;
            cell[axis] %= self.size;
        }
        cell
    }

    /// The cells that an arrow on `from` points at, nearest first; none if `from` is off the board.
    #[inline]
    pub fn ray(
        self,
        from: G::Cell,
        direction: Arrow<G>,
    ) -> impl ExactSizeIterator<Item = G::Cell> + DoubleEndedIterator + Clone {
        let reach = if self.contains(from) { self.reach(from, direction) } else { 0 };
        (1..reach + 1).map(move |steps| self.advance(from, direction, steps))
    }

    /// Whether `to` is on the [`ray`](Self::ray) from `from`, in constant time.
    #[inline]
    pub fn points_at(self, from: G::Cell, direction: Arrow<G>, to: G::Cell) -> bool {
        self.contains(from) && self.contains(to) && self.aims_at(from, direction, to)
    }

    /// [`points_at`](Self::points_at) for cells known to be on the board, without branches.
    #[inline(always)]
    pub(crate) fn aims_at(self, from: G::Cell, direction: Arrow<G>, to: G::Cell) -> bool {
        let gap = |axis: usize| to[axis] as isize - from[axis] as isize;
        let wrapped =
            |axis, value| if G::wraps(axis) { self.modulo(value) as isize } else { value };
        let steps_along = |axis| wrapped(axis, gap(axis) * direction.step(axis));
        let steps = Self::axes().map(steps_along).fold(0, isize::max);
        Self::axes().fold(steps > 0, |arrives, axis| {
            arrives & (wrapped(axis, direction.step(axis) * steps) == wrapped(axis, gap(axis)))
        })
    }

    /// The number of cells on the ray from a cell of the board.
    #[inline(always)]
    pub(crate) fn reach(self, from: G::Cell, direction: Arrow<G>) -> usize {
        let last = self.size - 1;
        Self::axes().filter(|&axis| !G::wraps(axis)).fold(last, |reach, axis| {
            // Masks, since the signs of random arrows defeat branch prediction.
            let step = direction.step(axis);
            let behind = (last - from[axis]) & (step >> 1) as usize;
            let ahead = from[axis] & (-step >> 1) as usize;
            reach.min(last - (behind | ahead))
        })
    }

    /// The cell `steps` along a ray, which must be within its [`reach`](Self::reach).
    #[inline(always)]
    pub(crate) fn advance(self, from: G::Cell, direction: Arrow<G>, steps: usize) -> G::Cell {
        G::Cell::from_fn(|axis| {
            let moved = from[axis] as isize + direction.step(axis) * steps as isize;
            if G::wraps(axis) { self.modulo(moved) } else { moved as usize }
        })
    }

    /// The remainder of a value in `-size..2 * size`, without a division.
    #[inline(always)]
    pub(crate) fn modulo(self, value: isize) -> usize {
        let value = value as usize;
        value.min(value.wrapping_add(self.size)).min(value.wrapping_sub(self.size))
    }
}
