//! Where a new jump may start or end.

use crate::snakes::SnakesBoard;

/// For each cell from 0 to the goal, whether it is an ordinary one that no jump touches. As on a
/// printed board, a new jump shares no cell with another.
pub(super) fn free_cells(board: &SnakesBoard) -> Vec<bool> {
    let is_plain = |cell| board.cell_rule(cell).is_none();
    let mut is_free: Vec<bool> = (0..=board.cells()).map(is_plain).collect();
    let jumps = board.jumps().iter().flat_map(|&(from, to)| [from, to]);
    for cell in jumps.chain([0, board.start(), board.cells()]) {
        is_free[cell] = false;
    }
    is_free
}
