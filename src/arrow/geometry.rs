//! The spaces that boards live in.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::IndexMut;

use super::direction::sealed::Sealed;
use super::{Direction, Heading};

/// The most axes that a board may have. A higher dimension does not compile.
pub const MAX_DIMENSION: usize = 10;

/// The space that a board lives in: how many axes it has, and which of them wrap round.
///
/// A new geometry gets every search, survey and Markov question at full speed.
///
/// ```
/// use boardmath::arrow::{Geometry, Grid};
/// use boardmath::prelude::*;
///
/// /// The east edge is glued to the west edge.
/// #[derive(Debug, Clone, Copy, PartialEq, Eq)]
/// struct Cylinder;
///
/// impl Geometry for Cylinder {
///     type Cell = [usize; 2];
///
///     fn wraps(axis: usize) -> bool {
///         axis == 1
///     }
/// }
///
/// let board: Grid<Cylinder> = "W S N\nN N N\nN N N".parse()?;
/// assert_eq!(board.length(), Some(2));
/// # Ok::<(), boardmath::Error>(())
/// ```
pub trait Geometry: Copy + Eq + Debug + Send + Sync + 'static {
    /// `[usize; D]` in `D` dimensions: `[row, column]` in two, `[layer, row, column]` in three.
    type Cell: Coordinates;

    /// Whether a ray that leaves the board along `axis` comes back in on the other side. Every call
    /// for one axis must give the same answer.
    fn wraps(axis: usize) -> bool;
}

/// Space in `D` dimensions, where a ray stops at the edge of the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Flat<const D: usize>;

/// The geometry of the ordinary board.
pub type Plane = Flat<2>;

impl<const D: usize> Geometry for Flat<D> {
    type Cell = [usize; D];

    #[inline]
    fn wraps(_axis: usize) -> bool {
        false
    }
}

/// Space whose opposite edges are glued, so that an arrow reaches every other cell of its line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Torus<const D: usize = 2>;

impl<const D: usize> Geometry for Torus<D> {
    type Cell = [usize; D];

    #[inline]
    fn wraps(_axis: usize) -> bool {
        true
    }
}

/// The [`Direction`] type of a geometry.
pub type Arrow<G> = <<G as Geometry>::Cell as Coordinates>::Direction;

/// A cell, `[usize; D]`, for code that is generic over boards. Coordinates count from 0.
pub trait Coordinates:
    Sealed
    + Copy
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + AsRef<[usize]>
    + IndexMut<usize, Output = usize>
    + 'static
{
    /// The number of axes, `D`.
    const DIMENSION: usize;

    /// [`Direction<D>`].
    type Direction: Heading;

    /// The cell whose coordinate along each axis is `coordinate(axis)`.
    fn from_fn(coordinate: impl FnMut(usize) -> usize) -> Self;
}

impl<const D: usize> Sealed for [usize; D] {}

impl<const D: usize> Coordinates for [usize; D] {
    const DIMENSION: usize = {
        assert!(D >= 1 && D <= MAX_DIMENSION, "a board has from 1 to MAX_DIMENSION axes");
        D
    };

    type Direction = Direction<D>;

    #[inline(always)]
    fn from_fn(mut coordinate: impl FnMut(usize) -> usize) -> Self {
        let mut cell = [0; D];
        for (axis, slot) in cell.iter_mut().enumerate() {
            *slot = coordinate(axis);
        }
        cell
    }
}
