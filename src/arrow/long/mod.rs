//! Long boards: constructions, searches and puzzles.
//!
//! A board of length L exists exactly when some distinct cells p₀ = start, …, p_L = goal meet the
//! *ray condition*: the ray from each holds the next and no later one. So everything here builds a
//! [`Path`], and then a board from it.

mod backward;
mod beam;
mod constructions;
mod draft;
mod exhaustive;
mod forward;
mod incidence;
mod link;
mod path;
mod puzzle;
mod rays;
mod records;
mod search;
mod worth;
mod zigzags;

pub use draft::MAX_SEARCH_RAYS;
pub use puzzle::ShortestGames;
pub use search::{MAX_LONGEST_PLANE, MAX_SEARCH_BUDGET};

use super::{
    ArrowBoard, ArrowError, CubeBoard, Direction, Flat, Geometry, Grid, Heading, Plane, Shape,
    TorusBoard,
};
use constructions::{Staircases, octagons, padded, spiral, stacked};
use path::Path;
use records::Record;
use search::long_path;
use zigzags::zigzag_path;

/// From this size a short search may meet a dead end early, and lose to the zigzags.
const SMALLEST_ZIGZAGGED: usize = 301;

/// Past this size the zigzags do as well as a search of a few seconds, and are far quicker.
const LARGEST_SEARCHED_PLANE: usize = 601;

/// Past this size even the narrowest search of a cube takes more than a few seconds.
const LARGEST_SEARCHED_CUBE: usize = 55;

/// From this size a stack of plane paths beats the largest searched cube inside rings.
const SMALLEST_STACKED_CUBE: usize = 71;

/// The budget of the search in `long`, times the size and the number of directions, since a step
/// costs more with each.
const EFFORT: u64 = 480_000_000;

impl<G: Geometry> Grid<G> {
    /// The board on which `path`, the cells from the start to the goal, is the only shortest game.
    ///
    /// The cells must be distinct, and the ray from each through the next must hold no later one.
    /// Every other cell copies the earliest ray that covers it.
    ///
    /// ```
    /// use boardmath::arrow::ArrowError;
    /// use boardmath::prelude::*;
    ///
    /// let board = ArrowBoard::from_path(3, &[[0, 0], [0, 2], [2, 2], [1, 1]])?;
    /// assert_eq!(board.length(), Some(3));
    ///
    /// let detour = ArrowBoard::from_path(3, &[[0, 0], [0, 1], [0, 2], [1, 1]]);
    /// assert!(matches!(detour, Err(ArrowError::Shortcut { turn: 1, .. })));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell is off the board, the path has the wrong ends or returns to the start, two cells in a
    /// row are not in line, or a move opens a shortcut; and as [`Shape::new`].
    pub fn from_path(size: usize, path: &[G::Cell]) -> Result<Self, ArrowError> {
        Path::new(Shape::new(size)?, path.to_vec())?.board()
    }
}

impl<G: Geometry<Cell = [usize; 2]>> Grid<G> {
    /// The spiral, whose length is 2n − 1 at size n, in the plane and on the torus alike.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(ArrowBoard::spiral(3)?.to_string(), "→ → ↓\n→ → ↓\n↑ ← ←");
    /// assert_eq!(TorusBoard::spiral(51)?.length(), Some(101));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn spiral(size: usize) -> Result<Self, ArrowError> {
        let shape = Shape::<Plane>::new(size)?;
        Ok(Path::new(shape, spiral(size))?.board()?.into_geometry())
    }
}

impl ArrowBoard {
    /// A long board, always the same for one size, within a few seconds.
    ///
    /// It is a longest board up to size 9, and never shorter than the
    /// [`staircases`](Self::staircases). Its length is observed to pass 1.8·n^1.5 at each size n
    /// from 7 to 201, and 1.5·n^1.5 up to 2,047. The [guide](crate::guide::long_boards) has the
    /// methods.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(ArrowBoard::long(9)?.length(), Some(57));
    /// assert!(ArrowBoard::long(51)?.length() > Some(900));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn long(size: usize) -> Result<Self, ArrowError> {
        let shape = Shape::new(size)?;
        Path::new(shape, long_plane_path(shape)?)?.board()
    }

    /// The longest board of its size in an explicit family whose length is about 0.77·n^1.5 at
    /// size n ([Theorem 3](crate::guide::proofs#theorem-3-staircases)). Below size 85 that family
    /// is shorter than the [`spiral`](Self::spiral), or empty, so this gives the spiral.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(ArrowBoard::staircases(1001)?.length(), Some(17_706));
    /// assert_eq!(ArrowBoard::staircases(33)?, ArrowBoard::spiral(33)?);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn staircases(size: usize) -> Result<Self, ArrowError> {
        let shape = Shape::new(size)?;
        Path::new(shape, Staircases::longest_path(size))?.board()
    }
}

impl TorusBoard {
    /// A longest board of its size, in time linear in the cells. The length is 6 at size 3, and
    /// 4n − 7 at every larger size n ([Theorem 4](crate::guide::proofs#theorem-4-the-torus)).
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(TorusBoard::longest(7)?.length(), Some(21));
    /// assert_eq!(TorusBoard::longest(1001)?.length(), Some(4 * 1001 - 7));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn longest(size: usize) -> Result<Self, ArrowError> {
        let shape = Shape::new(size)?;
        Path::new(shape, octagons(size))?.board()
    }

    /// A long board, as in the plane and the cube. On the torus it is the
    /// [`longest`](Self::longest).
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(TorusBoard::long(31)?.length(), Some(4 * 31 - 7));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn long(size: usize) -> Result<Self, ArrowError> {
        Self::longest(size)
    }
}

impl CubeBoard {
    /// A long cube, always the same for one size, within a few seconds. It is a longest one at
    /// sizes 3 and 5. The [guide](crate::guide::long_boards) has the lengths and the methods.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(CubeBoard::long(5)?.length(), Some(121));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn long(size: usize) -> Result<Self, ArrowError> {
        let shape = Shape::new(size)?;
        let path = if size < SMALLEST_STACKED_CUBE {
            searched_path(shape, LARGEST_SEARCHED_CUBE)?
        } else {
            stacked(size, &long_plane_path(Shape::new(size - 2)?)?)
        };
        Path::new(shape, path)?.board()
    }
}

fn long_plane_path(shape: Shape<Plane>) -> Result<Vec<[usize; 2]>, ArrowError> {
    let size = shape.size();
    let mut path = Staircases::longest_path(size);
    if size >= SMALLEST_ZIGZAGGED {
        path = longer(zigzag_path(shape), path);
    }
    if size <= LARGEST_SEARCHED_PLANE {
        path = longer(searched_path(shape, size)?, path);
    }
    Ok(path)
}

/// The record of this size, or else the better of a smaller record and a short search at a size up
/// to `largest`, each inside the rings that it needs.
fn searched_path<const D: usize>(
    shape: Shape<Flat<D>>,
    largest: usize,
) -> Result<Vec<[usize; D]>, ArrowError> {
    let size = shape.size();
    let in_rings = |path: &[_], inner_size: usize| padded(path, (size - inner_size) / 2);
    let record = match Record::<Flat<D>>::up_to(size)? {
        Some(record) if record.size == size => return Ok(record.path),
        smaller => smaller.map_or_else(Vec::new, |record| in_rings(&record.path, record.size)),
    };
    let searched = size.min(largest);
    let budget = EFFORT / (searched * Direction::<D>::COUNT) as u64;
    let found = long_path(Shape::<Flat<D>>::new(searched)?, budget, 0);
    Ok(longer(in_rings(&found, searched), record))
}

fn longer<C>(first: Vec<C>, second: Vec<C>) -> Vec<C> {
    if second.len() > first.len() { second } else { first }
}
