//! The distance of every cell.

use super::sweep::Layers;
use crate::arrow::{Board, Geometry, Shape};

const UNREACHED: u32 = u32::MAX;

/// A number of moves for each cell, from [`Board::distances_from_start`] or
/// [`Board::distances_to_goal`].
///
/// ```
/// use boardmath::prelude::*;
///
/// let board: ArrowBoard = "→↑↙\n↑↑↑\n↑↑↑".parse()?;
/// assert_eq!(board.distances_from_start().get([2, 0]), Some(2));
/// assert_eq!(board.distances_to_goal().get([0, 1]), None);
/// assert_eq!(board.distances_to_goal().iter().count(), 8);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Distances<G: Geometry> {
    shape: Shape<G>,
    moves: Vec<u32>,
}

impl<G: Geometry> Distances<G> {
    fn new(shape: Shape<G>, layers: &Layers) -> Self {
        let mut moves = vec![UNREACHED; shape.cell_count()];
        for (distance, layer) in (0..).zip(layers.iter()) {
            for &index in layer {
                moves[index as usize] = distance;
            }
        }
        Self { shape, moves }
    }

    /// The fewest moves for `cell`, or `None` if there is no route or the cell is off the board.
    #[inline]
    pub fn get(&self, cell: G::Cell) -> Option<usize> {
        let moves = self.shape.contains(cell).then(|| self.moves[self.shape.index_of(cell)])?;
        (moves != UNREACHED).then_some(moves as usize)
    }

    /// The cells that have a route, row by row, each with its fewest moves.
    pub fn iter(&self) -> impl Iterator<Item = (G::Cell, usize)> {
        self.shape.cells().filter_map(|cell| Some((cell, self.get(cell)?)))
    }
}

pub(in crate::arrow) fn distances_from_start<B: Board + ?Sized>(
    board: &B,
) -> Distances<B::Geometry> {
    Distances::new(board.shape(), &Layers::within(board, usize::MAX))
}

pub(in crate::arrow) fn distances_to_goal<B: Board + ?Sized>(board: &B) -> Distances<B::Geometry> {
    Distances::new(board.shape(), &Layers::from_goal(board))
}
