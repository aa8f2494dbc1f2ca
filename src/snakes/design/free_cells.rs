//! Where a new jump may start or end.

use crate::snakes::SnakesBoard;

/// For each cell from 0 to the goal, whether it is an ordinary one that no jump touches. As on a
/// printed board, a new jump shares no cell with another.
pub(super) fn free_cells(board: &SnakesBoard) -> Vec<bool> {
    let mut is_free = vec![true; board.cells() + 1];
    let jumps = board.jumps().iter().flat_map(|&(from, to)| [from, to]);
    let marked = board.roll_again_cells().iter().chain(board.miss_turn_cells()).copied();
    for cell in jumps.chain(marked).chain([0, board.start(), board.cells()]) {
        is_free[cell] = false;
    }
    is_free
}
