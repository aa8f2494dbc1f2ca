//! Generalised boards: square matrices over the field of nine elements.

use std::fmt;
use std::str::FromStr;

use ndarray::{Array2, Zip};

use super::F9;
use crate::arrow::{ArrowError, Board, Direction, Geometry, Grid, Plane, Shape};

/// The largest size for [`F9Board::product`], whose time grows like the cube of the size.
pub const MAX_PRODUCT_SIZE: usize = 4095;

/// A generalised board: a matrix over [`F9`], whose zero cells point nowhere. Sums and products are
/// again boards, with every question of [`Board`].
///
/// ```
/// use boardmath::arrow::{F9, F9Board};
/// use boardmath::prelude::*;
///
/// let spiral = F9Board::from(&ArrowBoard::spiral(3)?);
/// let identity = F9Board::from_fn(3, |[row, column]| if row == column { F9::ONE } else { F9::ZERO })?;
/// assert_eq!(spiral.product(&identity)?, spiral);
///
/// let sum = spiral.sum(&identity)?.sum(&identity)?;
/// assert_eq!(sum.to_string(), "0 → ↓\n→ 0 ↓\n↑ ← →");
/// assert_eq!((spiral.length(), sum.length()), (Some(5), None));
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct F9Board<G: Geometry<Cell = [usize; 2]> = Plane> {
    shape: Shape<G>,
    entries: Array2<F9>,
}

impl<G: Geometry<Cell = [usize; 2]>> F9Board<G> {
    /// The board with `entry(cell)` on each cell.
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn from_fn(size: usize, entry: impl FnMut([usize; 2]) -> F9) -> Result<Self, ArrowError> {
        Ok(Self::filled(Shape::new(size)?, entry))
    }

    fn filled(shape: Shape<G>, mut entry: impl FnMut([usize; 2]) -> F9) -> Self {
        let entries = Array2::from_shape_fn([shape.size(); 2], |cell| entry(cell.into()));
        Self { shape, entries }
    }

    /// The matrix, indexed by `[row, column]`.
    pub fn entries(&self) -> &Array2<F9> {
        &self.entries
    }

    /// Puts `entry` on `cell`.
    ///
    /// # Errors
    /// If the cell is off the board.
    pub fn set(&mut self, cell: [usize; 2], entry: F9) -> Result<(), ArrowError> {
        self.entries[self.shape.check(cell)?] = entry;
        Ok(())
    }

    /// A + B, cell by cell.
    ///
    /// # Errors
    /// If the sizes differ.
    pub fn sum(&self, other: &Self) -> Result<Self, ArrowError> {
        self.shape.check_same_size(other.shape)?;
        Ok(Self { shape: self.shape, entries: &self.entries + &other.entries })
    }

    /// The matrix product AB.
    ///
    /// # Errors
    /// If the sizes differ or are past [`MAX_PRODUCT_SIZE`].
    pub fn product(&self, other: &Self) -> Result<Self, ArrowError> {
        self.shape.check_same_size(other.shape)?;
        Shape::<G>::with_cell_limit(self.size(), MAX_PRODUCT_SIZE.pow(2) as u64)?;
        // (A + Bx)(C + Dx) from three real products. Every sum is a whole number far below 2²⁴,
        // so `f32` is exact, and brings ndarray's fast product.
        let ([a, b], [c, d]) = (self.coefficients(), other.coefficients());
        let (ac, bd, all) = (a.dot(&c), b.dot(&d), (a + b).dot(&(c + d)));
        let entry =
            |&ac: &f32, &bd: &f32, &all: &f32| F9::new((ac - bd) as i32, (all - ac - bd) as i32);
        Ok(Self {
            shape: self.shape,
            entries: Zip::from(&ac).and(&bd).and(&all).map_collect(entry),
        })
    }

    fn coefficients(&self) -> [Array2<f32>; 2] {
        [0, 1].map(|power| self.entries.mapv(|entry| entry.coefficients()[power] as f32))
    }
}

impl<G: Geometry<Cell = [usize; 2]>> Board for F9Board<G> {
    type Geometry = G;

    #[inline]
    fn shape(&self) -> Shape<G> {
        self.shape
    }

    #[inline]
    fn arrow(&self, cell: [usize; 2]) -> Option<Direction> {
        self.entries.get(cell)?.direction()
    }
}

impl<G: Geometry<Cell = [usize; 2]>> From<&Grid<G>> for F9Board<G> {
    fn from(board: &Grid<G>) -> Self {
        Self::filled(board.shape(), |cell| board.arrow(cell).map_or(F9::ZERO, F9::from))
    }
}

/// Fails at the first zero.
impl<G: Geometry<Cell = [usize; 2]>> TryFrom<&F9Board<G>> for Grid<G> {
    type Error = ArrowError;

    fn try_from(board: &F9Board<G>) -> Result<Self, ArrowError> {
        let arrow =
            |cell| board.arrow(cell).ok_or_else(|| ArrowError::ZeroCell { cell: cell.to_vec() });
        let arrows = board.shape.cells().map(arrow).collect::<Result<Vec<_>, _>>()?;
        Self::from_cells(board.size(), arrows)
    }
}

/// Parses as a [`Grid`] does, with `0` on the cells that point nowhere.
impl<G: Geometry<Cell = [usize; 2]>> FromStr for F9Board<G> {
    type Err = ArrowError;

    fn from_str(text: &str) -> Result<Self, ArrowError> {
        // Read with each zero as east, and again as west: only the zeros tell the two apart.
        let read =
            |zero| text.replace('0', zero).parse::<Grid<G>>().map(|board| Self::from(&board));
        let mut board = read("→")?;
        board.entries.zip_mut_with(&read("←")?.entries, |entry, other| {
            if entry != other {
                *entry = F9::ZERO;
            }
        });
        Ok(board)
    }
}

/// Prints as a [`Grid`] does, with `0` on the cells that point nowhere.
impl<G: Geometry<Cell = [usize; 2]>> fmt::Display for F9Board<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in self.shape.cells() {
            f.write_str(match cell {
                [0, 0] => "",
                [_, 0] => "\n",
                _ => " ",
            })?;
            match self.arrow(cell) {
                Some(arrow) => fmt::Display::fmt(&arrow, f)?,
                None => f.pad("0")?,
            }
        }
        Ok(())
    }
}
