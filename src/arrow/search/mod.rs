//! The one search behind every board, which never lists the edges.
//!
//! It has two stages. The [`probe`] looks for a short game, reads few cells and needs no memory:
//! it settles a typical board at a cost that does not grow with the size. If that takes too long,
//! the [`sweep`] searches breadth first, in time linear in the cells. The length of a [`tiny`] board
//! comes from a sweep over bits.

mod count;
mod distances;
mod lines;
mod look_ahead;
mod probe;
mod sweep;
mod tiny;

pub(super) use count::shortest_game_count;
pub use distances::Distances;
pub(super) use distances::{distances_from_start, distances_to_goal};
pub(super) use lines::Lines;

use super::{Board, Cell};
use probe::Verdict;
use sweep::Layers;

#[inline]
pub(super) fn length<B: Board + ?Sized>(board: &B) -> Option<usize> {
    let shape = board.shape();
    if tiny::fits(shape) {
        return tiny::length(shape, board);
    }
    match probe::run(board, |_| {}) {
        Verdict::Won { moves } => Some(moves),
        Verdict::Unsolvable => None,
        Verdict::Undecided => Layers::up_to_goal(board).map(|layers| layers.depth()),
    }
}

pub(super) fn shortest_game<B: Board + ?Sized>(board: &B) -> Option<Vec<Cell<B>>> {
    let shape = board.shape();
    let mut game = vec![shape.goal()];
    match probe::run(board, |cell| game.push(cell)) {
        Verdict::Won { .. } => {}
        Verdict::Unsolvable => return None,
        Verdict::Undecided => {
            let mut to = shape.goal();
            for layer in Layers::up_to_goal(board)?.iter().rev().skip(1) {
                let mut cells = layer.iter().map(|&index| shape.cell_at(index as usize));
                to = cells.find(|&from| leads_to(board, from, to))?;
                game.push(to);
            }
        }
    }
    game.reverse();
    Some(game)
}

/// Whether one move goes from `from` to `to`, two cells of the board.
#[inline(always)]
fn leads_to<B: Board + ?Sized>(board: &B, from: Cell<B>, to: Cell<B>) -> bool {
    board.arrow(from).is_some_and(|arrow| board.shape().aims_at(from, arrow, to))
}
