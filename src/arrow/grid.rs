//! The built-in board, in any geometry.

use std::hash::{Hash, Hasher};

use rand::Rng;

use super::hash::{Hashed, board_key, random_word, uniform_arrow};
use super::{Arrow, ArrowError, Board, Flat, Geometry, Plane, Shape, Torus, search};

/// The ordinary board: an odd square of compass arrows, played from the top left to the centre.
///
/// ```
/// use boardmath::prelude::*;
///
/// let mut board: ArrowBoard = "E SE E\nE E SW\nN E W".parse()?;
/// assert_eq!(board.to_string(), "→ ↘ →\n→ → ↙\n↑ → ←");
/// assert_eq!(board.length(), Some(7));
///
/// board.set([0, 0], Direction::SE)?;
/// assert_eq!(board.length(), Some(1));
/// # Ok::<(), boardmath::Error>(())
/// ```
pub type ArrowBoard = Grid<Plane>;

/// A square board whose opposite edges are glued: an arrow reaches every other cell of its line.
pub type TorusBoard = Grid<Torus>;

/// A cube of arrows with 26 directions. Cells are `[layer, row, column]`.
pub type CubeBoard = Grid<Flat<3>>;

/// A board in `D` dimensions, with 3^D − 1 directions.
pub type FlatBoard<const D: usize> = Grid<Flat<D>>;

/// A board with an arrow on every cell, in any [`Geometry`]. [`ArrowBoard`], [`TorusBoard`],
/// [`CubeBoard`] and [`FlatBoard`] name the usual ones, and [`Board`] holds the questions to ask.
///
/// A random board keeps only a 64-bit key, and works out an arrow when it is read, so drawing one
/// takes constant time. Its first edit stores every cell.
///
/// # Text
/// A board prints as one row a line, in arrows, or in compass names with `{:#}`. Parsing takes
/// both, in any letter case, parted by spaces, tabs, commas or semicolons; arrows need no
/// separator. Empty lines are skipped. A cube is its layers, one after another.
#[derive(Clone)]
pub struct Grid<G: Geometry> {
    shape: Shape<G>,
    arrows: Arrows<G>,
}

#[derive(Clone)]
enum Arrows<G: Geometry> {
    Stored(Vec<Arrow<G>>),
    Hashed { key: u64 },
}

impl<G: Geometry> Grid<G> {
    /// A uniformly random board. Most flat ones are unsolvable: in the plane, five start arrows in
    /// eight point off the board.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// match ArrowBoard::random(101).length() {
    ///     Some(moves) => println!("won in {moves} moves"),
    ///     None => println!("unsolvable"),
    /// }
    /// ```
    ///
    /// # Panics
    /// Where [`random_with`](Self::random_with) returns an error.
    #[cfg(feature = "entropy")]
    #[inline]
    #[track_caller]
    pub fn random(size: usize) -> Self {
        match Self::random_with(size, &mut rand::rng()) {
            Ok(board) => board,
            Err(error) => panic!("{error}"),
        }
    }

    /// A uniformly random board from your generator.
    ///
    /// ```
    /// use boardmath::prelude::*;
    /// use boardmath::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
    ///
    /// let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    /// assert_ne!(TorusBoard::random_with(9, &mut rng)?, TorusBoard::random_with(9, &mut rng)?);
    /// assert!(TorusBoard::random_with(8, &mut rng).is_err());
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    #[inline]
    pub fn random_with<R: Rng + ?Sized>(size: usize, rng: &mut R) -> Result<Self, ArrowError> {
        Ok(Self::hashed(Shape::new(size)?, rng.next_u64()))
    }

    /// The random board of a seed, the same on every platform.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(CubeBoard::seeded(21, 7)?, CubeBoard::seeded(21, 7)?);
    /// assert!(ArrowBoard::seeded(100, 7).is_err());
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    #[inline]
    pub fn seeded(size: usize, seed: u64) -> Result<Self, ArrowError> {
        Ok(Self::hashed(Shape::new(size)?, board_key(seed, 0)))
    }

    #[inline]
    pub(crate) fn hashed(shape: Shape<G>, key: u64) -> Self {
        Self { shape, arrows: Arrows::Hashed { key } }
    }

    /// A board from its arrows, row by row.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(ArrowBoard::from_cells(3, [Direction::SE; 9])?.length(), Some(1));
    /// assert!(ArrowBoard::from_cells(3, [Direction::SE; 8]).is_err());
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is not exactly one arrow for each cell, and as [`Shape::new`].
    pub fn from_cells(
        size: usize,
        arrows: impl IntoIterator<Item = Arrow<G>>,
    ) -> Result<Self, ArrowError> {
        let shape = Shape::new(size)?;
        let cells = shape.cell_count();
        let arrows: Vec<_> = arrows.into_iter().take(cells + 1).collect();
        match arrows.len() {
            found if found < cells => Err(ArrowError::TooFewArrows { cells, found }),
            found if found > cells => Err(ArrowError::TooManyArrows { cells }),
            _ => Ok(Self { shape, arrows: Arrows::Stored(arrows) }),
        }
    }

    /// The board with `arrow(cell)` on each cell, asked for row by row.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let arrow = |[_, column]: [usize; 2]| if column == 2 { Direction::S } else { Direction::E };
    /// assert_eq!(ArrowBoard::from_fn(5, arrow)?.length(), Some(2));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn from_fn(
        size: usize,
        arrow: impl FnMut(G::Cell) -> Arrow<G>,
    ) -> Result<Self, ArrowError> {
        Ok(Self::filled(Shape::new(size)?, arrow))
    }

    pub(crate) fn filled(shape: Shape<G>, arrow: impl FnMut(G::Cell) -> Arrow<G>) -> Self {
        Self { shape, arrows: Arrows::Stored(shape.cells().map(arrow).collect()) }
    }

    /// Every arrow, row by row.
    pub fn arrows(&self) -> impl ExactSizeIterator<Item = Arrow<G>> + Clone {
        (0..self.shape.cell_count()).map(|index| self.arrow_at(index as u64))
    }

    /// Puts `arrow` on `cell`.
    ///
    /// # Errors
    /// If the cell is off the board.
    pub fn set(&mut self, cell: G::Cell, arrow: Arrow<G>) -> Result<(), ArrowError> {
        let index = self.shape.index_of(self.shape.check(cell)?);
        match &mut self.arrows {
            Arrows::Stored(arrows) => arrows[index] = arrow,
            Arrows::Hashed { .. } => {
                let mut arrows: Vec<_> = self.arrows().collect();
                arrows[index] = arrow;
                self.arrows = Arrows::Stored(arrows);
            }
        }
        Ok(())
    }

    /// The same arrows in another geometry of the same dimension.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let flat: ArrowBoard = "N N N\nW N E\nS S S".parse()?;
    /// assert_eq!(flat.length(), None);
    /// let torus: TorusBoard = flat.into_geometry();
    /// assert_eq!(torus.length(), Some(2));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    pub fn into_geometry<H: Geometry<Cell = G::Cell>>(self) -> Grid<H> {
        let arrows = match self.arrows {
            Arrows::Stored(arrows) => Arrows::Stored(arrows),
            Arrows::Hashed { key } => Arrows::Hashed { key },
        };
        Grid { shape: self.shape.into_geometry(), arrows }
    }

    #[inline(always)]
    pub(crate) fn arrow_at(&self, index: u64) -> Arrow<G> {
        match &self.arrows {
            Arrows::Stored(arrows) => arrows[index as usize],
            Arrows::Hashed { key } => uniform_arrow(random_word(*key, index)),
        }
    }
}

impl<G: Geometry> Board for Grid<G> {
    type Geometry = G;

    #[inline]
    fn shape(&self) -> Shape<G> {
        self.shape
    }

    /// `None` only for a cell that is off the board.
    #[inline(always)]
    fn arrow(&self, cell: G::Cell) -> Option<Arrow<G>> {
        self.shape.contains(cell).then(|| self.arrow_at(self.shape.wide_index_of(cell)))
    }

    #[inline]
    fn length(&self) -> Option<usize> {
        // Asking once how the arrows are held saves asking for every cell.
        match self.arrows {
            Arrows::Stored(_) => search::length(self),
            Arrows::Hashed { key } => Hashed { shape: self.shape, key }.length(),
        }
    }
}

impl<G: Geometry> PartialEq for Grid<G> {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.arrows().eq(other.arrows())
    }
}

impl<G: Geometry> Eq for Grid<G> {}

impl<G: Geometry> Hash for Grid<G> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.size().hash(state);
        self.arrows().for_each(|arrow| arrow.hash(state));
    }
}
