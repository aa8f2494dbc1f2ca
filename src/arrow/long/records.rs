//! The longest boards that are known without a search.

use super::constructions::octagons;
use super::search::MAX_LONGEST_PLANE;
use crate::arrow::{ArrowError, Board, Coordinates, Geometry, Grid, Shape};

/// Boards that long searches found, one row a line, parted by empty lines.
const PLANE: &str = include_str!("records/plane.txt");
const CUBE: &str = include_str!("records/cube.txt");

/// The shortest game of such a board.
pub(super) struct Record<G: Geometry> {
    pub(super) size: usize,
    pub(super) path: Vec<G::Cell>,
    /// Whether a proof or the exhaustive search shows that no board of its size is longer.
    pub(super) is_longest: bool,
}

impl<G: Geometry> Record<G> {
    pub(super) fn length(&self) -> usize {
        self.path.len() - 1
    }

    /// The record of the largest size up to `size`, in a geometry that has any.
    pub(super) fn up_to(size: usize) -> Result<Option<Self>, ArrowError> {
        let wrapping = Shape::<G>::axes().filter(|&axis| G::wraps(axis)).count();
        let (text, proved_up_to) = match (G::Cell::DIMENSION, wrapping) {
            (2, 0) => (PLANE, MAX_LONGEST_PLANE),
            (3, 0) => (CUBE, 0),
            (2, 2) => {
                let path =
                    octagons(size).into_iter().map(|cell| G::Cell::from_fn(|axis| cell[axis]));
                return Ok(Some(Self { size, path: path.collect(), is_longest: true }));
            }
            _ => return Ok(None),
        };
        let most_rows = size.pow(G::Cell::DIMENSION as u32 - 1);
        let rows: Vec<_> = text.lines().collect();
        let boards = rows.split(|row| row.is_empty()).filter(|board| board.len() <= most_rows);
        let Some(rows) = boards.max_by_key(|board| board.len()) else { return Ok(None) };
        let board: Grid<G> = rows.join("\n").parse()?;
        let size = board.size();
        Ok(board.shortest_game().map(|path| Self { size, path, is_longest: size <= proved_up_to }))
    }
}
