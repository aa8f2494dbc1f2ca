//! The rules of play.

use super::{Arrow, ArrowError, Board, Cell, Geometry, Heading, Shape};

/// How a legal sequence of moves stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It ends on the goal.
    Won,
    /// It ends on another cell, which has no move.
    Lost,
    /// Play can go on.
    Unfinished,
}

/// A board with another start and goal, from [`Board::between`].
#[derive(Debug)]
pub struct Between<'a, B: Board + ?Sized> {
    board: &'a B,
    shape: Shape<B::Geometry>,
}

impl<'a, B: Board + ?Sized> Between<'a, B> {
    pub(super) fn new(board: &'a B, start: Cell<B>, goal: Cell<B>) -> Result<Self, ArrowError> {
        Ok(Self { board, shape: board.shape().between(start, goal)? })
    }

    /// Asks for the shape once, so that a board that changes its answer cannot derail a search.
    pub(crate) fn fixed(board: &'a B) -> Self {
        Self { board, shape: board.shape() }
    }
}

impl<B: Board + ?Sized> Board for Between<'_, B> {
    type Geometry = B::Geometry;

    #[inline]
    fn shape(&self) -> Shape<B::Geometry> {
        self.shape
    }

    #[inline]
    fn arrow(&self, cell: Cell<B>) -> Option<Arrow<B::Geometry>> {
        self.board.arrow(cell)
    }
}

#[inline]
pub(super) fn moves<G: Geometry>(
    shape: Shape<G>,
    from: G::Cell,
    arrow: Option<Arrow<G>>,
) -> impl ExactSizeIterator<Item = G::Cell> + Clone {
    let ray = shape.ray(from, arrow.unwrap_or_else(|| Heading::from_index(0)));
    ray.take(if arrow.is_some() { usize::MAX } else { 0 })
}

pub(super) fn play<B: Board + ?Sized>(board: &B, cells: &[Cell<B>]) -> Result<Outcome, ArrowError> {
    let shape = board.shape();
    let mut from = shape.start();
    if cells.first() != Some(&from) {
        return Err(ArrowError::WrongStart { start: from.as_ref().to_vec() });
    }
    for (turn, &to) in cells.iter().enumerate().skip(1) {
        if from == shape.goal() {
            return Err(ArrowError::MoveAfterWin { turn });
        }
        if !board.arrow(from).is_some_and(|arrow| shape.points_at(from, arrow, to)) {
            let (from, to) = (from.as_ref().to_vec(), to.as_ref().to_vec());
            return Err(ArrowError::IllegalMove { turn, from, to });
        }
        from = to;
    }
    Ok(if from == shape.goal() {
        Outcome::Won
    } else if board.moves(from).len() == 0 {
        Outcome::Lost
    } else {
        Outcome::Unfinished
    })
}
