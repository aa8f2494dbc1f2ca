//! Long boards: constructions, searches and puzzles.
//!
//! A board of length L exists exactly when some cells p₀ = start, …, p_L = goal meet the *ray
//! condition*: the ray from each holds the next and no later one. So everything here builds a
//! [`Path`], and then a board from it.

mod backward;
mod beam;
mod constructions;
mod draft;
mod exhaustive;
mod forward;
mod incidence;
mod path;
mod puzzle;
mod records;
mod search;
mod worth;

pub use draft::MAX_SEARCH_RAYS;
pub use puzzle::ShortestGames;
pub use search::{MAX_LONGEST_PLANE, MAX_LONGEST_TORUS, MAX_SEARCH_BUDGET};

use super::{ArrowBoard, ArrowError, Board, Geometry, Grid, Plane, Shape, Torus, TorusBoard};
use constructions::{Staircases, padded, spiral};
use draft::searchable;
use path::Path;
use search::long_path;

/// Past this size even the narrowest search takes more than a few seconds.
const LARGEST_SEARCHED: usize = 601;

/// The budget of the search in `long`, times the size, since steps cost more on larger boards.
const EFFORT: u64 = 60_000_000;

impl<G: Geometry> Grid<G> {
    /// The board on which `path`, the cells from the start to the goal, is the only shortest game.
    ///
    /// The ray from each cell through the next must hold no later cell of the path. Every other
    /// cell copies the earliest ray that covers it.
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
    /// It is a longest board up to size 9, and has a length of at least 1.8·n^1.5 at each size n
    /// from 7 to 201. Sizes with a stored record return that at once. Others take the best of a
    /// short search, a smaller board inside rings that add a move each, and the
    /// [`staircases`](Self::staircases).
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
        let record: Option<Self> = match records::up_to(size)? {
            Some(record) if record.size() == size => return Ok(record),
            smaller => smaller,
        };
        let searched = Shape::<Plane>::new(size.min(LARGEST_SEARCHED))?;
        let found = long_path(searched, EFFORT / searched.size() as u64, 0);
        let candidates = [
            record.and_then(|record| {
                Some(padded(&record.shortest_game()?, (size - record.size()) / 2))
            }),
            Some(padded(&found, (size - searched.size()) / 2)),
            Staircases::longest_in(size).map(|member| member.path(size)),
        ];
        let longest = candidates.into_iter().flatten().max_by_key(Vec::len).unwrap_or(found);
        Path::new(shape, longest)?.board()
    }

    /// The longest board of its size in an explicit family whose length grows like n^1.5 / 9,
    /// which shows that the greatest length is not linear in the size n. The
    /// [guide](crate::guide::long_boards) has the proof.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(ArrowBoard::staircases(33)?.length(), Some(24));
    /// assert!(ArrowBoard::staircases(1001)?.length() > Some(3 * 1001));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `size` is below 29, and as [`Shape::new`].
    pub fn staircases(size: usize) -> Result<Self, ArrowError> {
        let shape = Shape::new(size)?;
        let member = Staircases::longest_in(size)
            .ok_or(ArrowError::NoRoomForStaircases { size, least: Staircases::LEAST_SIZE })?;
        Path::new(shape, member.path(size))?.board()
    }
}

impl TorusBoard {
    /// A long torus board, always the same for one size, within a few seconds.
    ///
    /// It is a longest board up to size 31. Up to [`MAX_SEARCH_RAYS`] it comes from a short search,
    /// which is observed to end within a few moves of the bound 4n. Past that it is the spiral.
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
        let size = Shape::<Torus>::new(size)?.size();
        if let Some(record) = records::up_to(size)?.filter(|record| record.size() == size) {
            Ok(record)
        } else if searchable::<Torus>(size).is_ok() {
            Self::search_long(size, EFFORT / size as u64, 0)
        } else {
            Self::spiral(size)
        }
    }
}
