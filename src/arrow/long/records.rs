//! The longest square boards that the searches have found.

use super::search::{MAX_LONGEST_PLANE, MAX_LONGEST_TORUS};
use crate::arrow::{ArrowError, Board, Coordinates, Geometry, Grid, Shape};

/// Boards as they print, without the spaces, parted by empty lines.
const PLANE: &str = include_str!("records/plane.txt");
const TORUS: &str = include_str!("records/torus.txt");

/// The shortest game of a stored board.
pub(super) struct Record<G: Geometry> {
    pub(super) path: Vec<G::Cell>,
    /// Whether exhaustive search has shown that no board of its size is longer.
    pub(super) is_longest: bool,
}

impl<G: Geometry> Record<G> {
    pub(super) fn length(&self) -> usize {
        self.path.len() - 1
    }
}

/// The record of exactly this shape, if one is stored.
pub(super) fn of<G: Geometry>(shape: Shape<G>) -> Result<Option<Record<G>>, ArrowError> {
    let proved_up_to = if G::wraps(0) { MAX_LONGEST_TORUS } else { MAX_LONGEST_PLANE };
    let board = up_to::<G>(shape.size())?.filter(|board| board.size() == shape.size());
    let path = board.and_then(|board| board.shortest_game());
    Ok(path.map(|path| Record { path, is_longest: shape.size() <= proved_up_to }))
}

/// The largest stored board that is no larger than `size`, in the plane or on the torus.
pub(super) fn up_to<G: Geometry>(size: usize) -> Result<Option<Grid<G>>, ArrowError> {
    if G::Cell::DIMENSION != 2 || G::wraps(0) != G::wraps(1) {
        return Ok(None);
    }
    let rows: Vec<_> = if G::wraps(0) { TORUS } else { PLANE }.lines().collect();
    let boards = rows.split(|row| row.is_empty()).filter(|board| board.len() <= size);
    boards.max_by_key(|board| board.len()).map(|board| board.join("\n").parse()).transpose()
}
