//! A table of numbers with the names on its axes.

use super::moves::Moves;
use super::names::Names;

/// The rows or the columns of a table.
#[derive(Clone, Default)]
pub(super) struct Axis {
    /// Empty if they have none.
    pub names: Names,
    pub len: usize,
}

/// A table's entries by row and column, before those are known as states.
pub(super) struct Grid {
    pub moves: Moves,
    pub rows: Axis,
    pub columns: Axis,
    pub header_line: Option<usize>,
    /// Whether anything stands above the rows' names, as it does not above a generated index.
    pub has_corner: bool,
}
