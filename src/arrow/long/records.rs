//! The longest boards that the searches have found.

use crate::arrow::{ArrowError, Geometry, Grid};

/// Boards as they print, without the spaces, parted by empty lines.
pub(super) const PLANE: &str = include_str!("records/plane.txt");
pub(super) const TORUS: &str = include_str!("records/torus.txt");

/// The largest board of `records` that is no larger than `size`.
pub(super) fn up_to<G: Geometry>(records: &str, size: usize) -> Result<Grid<G>, ArrowError> {
    let rows: Vec<_> = records.lines().collect();
    let boards = rows.split(|row| row.is_empty()).filter(|board| board.len() <= size);
    boards.max_by_key(|board| board.len()).unwrap_or_default().join("\n").parse()
}
