//! Maps that move the cells of a board and turn its arrows.

use crate::arrow::{Arrow, ArrowError, Board, Direction, Geometry, Grid, Heading, Shape};

impl Direction {
    /// The mirror image in the line from north-west to south-east: east and south change places.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(Direction::NE.reflected(), Direction::SW);
    /// assert_eq!(Direction::SE.reflected(), Direction::SE);
    /// ```
    #[must_use]
    pub fn reflected(self) -> Self {
        let [row, column] = self.steps();
        Self::new([column, row]).unwrap_or(self)
    }
}

impl<G: Geometry<Cell = [usize; 2]>> Grid<G> {
    /// R(A), the board as seen in a mirror on its main diagonal. Where rows and columns wrap alike,
    /// as in the plane and on the torus, it is isomorphic to the board.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board: ArrowBoard = "→↑↙\n↑↑↑\n↑↑↑".parse()?;
    /// assert_eq!(board.reflected(), "↓←←\n←←←\n↗←←".parse()?);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    #[must_use]
    pub fn reflected(&self) -> Self {
        let shape = self.shape();
        let mirrored =
            |[row, column]: [usize; 2]| self.arrow_at(shape.wide_index_of([column, row]));
        Self::filled(shape, |cell| mirrored(cell).reflected())
    }
}

/// S(σ, τ), for a permutation σ of the cells and τ of the directions: it gives each cell c the
/// arrow τ(a), where a is the arrow on σ(c).
///
/// ```
/// use boardmath::arrow::{BoardMap, Plane};
/// use boardmath::prelude::*;
///
/// let across = |[row, column]: [usize; 2]| [4 - row, 4 - column];
/// let half_turn = BoardMap::<Plane>::new(5, across, Direction::opposite)?;
/// let board = ArrowBoard::spiral(5)?;
/// let turned = half_turn.apply(&board)?;
/// assert_eq!(turned.edge_count(), board.edge_count());
/// assert_ne!(turned.length(), board.length());
/// assert_eq!(half_turn.inverse().apply(&turned)?, board);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BoardMap<G: Geometry> {
    shape: Shape<G>,
    /// σ, on the numbers of the cells.
    cells: Vec<u32>,
    /// τ, on the indices of the directions.
    directions: Vec<u32>,
}

impl<G: Geometry> BoardMap<G> {
    /// The map of boards of `size` with σ = `cells` and τ = `directions`.
    ///
    /// # Errors
    /// If either is not a permutation, naming what it gives twice or off the board; and as
    /// [`Shape::new`].
    pub fn new(
        size: usize,
        mut cells: impl FnMut(G::Cell) -> G::Cell,
        directions: impl FnMut(Arrow<G>) -> Arrow<G>,
    ) -> Result<Self, ArrowError> {
        let shape = Shape::<G>::new(size)?;
        let directions: Vec<_> =
            Arrow::<G>::all().map(directions).map(|image| image.index() as u32).collect();
        if let Some(index) = first_repeat(&directions) {
            let direction = Arrow::<G>::from_index(index).to_string();
            return Err(ArrowError::RepeatedDirection { direction });
        }
        let image_of = |cell| Ok(shape.index_of(shape.check(cells(cell))?) as u32);
        let cells = shape.cells().map(image_of).collect::<Result<Vec<_>, ArrowError>>()?;
        if let Some(index) = first_repeat(&cells) {
            return Err(ArrowError::RepeatedCell { cell: shape.cell_at(index).as_ref().to_vec() });
        }
        Ok(Self { shape, cells, directions })
    }

    /// The image of `board`.
    ///
    /// # Errors
    /// If the board has another size than the map.
    pub fn apply(&self, board: &Grid<G>) -> Result<Grid<G>, ArrowError> {
        self.shape.check_same_size(board.shape())?;
        Ok(Grid::filled(self.shape, |cell| {
            let arrow = board.arrow_at(self.cells[self.shape.index_of(cell)].into());
            Heading::from_index(self.directions[arrow.index()] as usize)
        }))
    }

    /// S(σ⁻¹, τ⁻¹), which undoes this map.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self {
            shape: self.shape,
            cells: inverted(&self.cells),
            directions: inverted(&self.directions),
        }
    }
}

impl<G: Geometry> Shape<G> {
    pub(in crate::arrow) fn check_same_size(self, other: Self) -> Result<(), ArrowError> {
        let (expected, found) = (self.size(), other.size());
        if expected == found { Ok(()) } else { Err(ArrowError::SizeMismatch { expected, found }) }
    }
}

/// The first value that comes a second time, among values below their count.
fn first_repeat(values: &[u32]) -> Option<usize> {
    let mut seen = vec![false; values.len()];
    values
        .iter()
        .map(|&value| value as usize)
        .find(|&value| std::mem::replace(&mut seen[value], true))
}

fn inverted(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    for (source, &image) in (0..).zip(permutation) {
        inverse[image as usize] = source;
    }
    inverse
}
