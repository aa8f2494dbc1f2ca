//! The player who moves at random, as a Markov game.

use super::board::Board;
use super::direction::Heading;
use super::f9::F9Board;
use super::game::Between;
use super::geometry::{Arrow, Geometry};
use super::grid::Grid;
use super::shape::Shape;
use crate::markov::{Chain, Duration, Game};

/// From this many cells along an axis for each direction, relaying along rays takes fewer moves than
/// listing them.
const RELAYED_SIZE_PER_DIRECTION: usize = 12;

macro_rules! random_player {
    ($([$($generics:tt)+] $board:ty),+) => {$(
        /// The player picks uniformly among the legal moves. States are the numbers that
        /// [`Shape::index_of`] gives to cells.
        impl<$($generics)+> Chain for $board {
            fn state_count(&self) -> usize {
                self.shape().cell_count()
            }

            #[inline]
            fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
                let shape = self.shape();
                self.moves(shape.cell_at(state)).map(move |to| (shape.index_of(to), 1.0))
            }

            fn detail(&self) -> Option<impl Chain> {
                Relays::of(self)
            }
        }

        /// See [`Board::random_player`].
        impl<$($generics)+> Game for $board {
            fn start(&self) -> usize {
                let shape = self.shape();
                shape.index_of(shape.start())
            }

            #[inline]
            fn is_goal(&self, state: usize) -> bool {
                let shape = self.shape();
                state == shape.index_of(shape.goal())
            }
        }
    )+};
}

random_player!(
    [G: Geometry] Grid<G>,
    [G: Geometry<Cell = [usize; 2]>] F9Board<G>,
    [B: Board + ?Sized] Between<'_, B>
);

/// The same game in about as many moves for each cell as there are directions, in place of one for
/// each cell of its ray.
///
/// A ray passes cells with the same arrow, which see the rest of it. So it is listed only up to the
/// first of those, and then relayed to an instant state that stands for that cell's ray. A ray that
/// wraps all the way round is cut where the line's first axis does, into a part ahead and one behind.
///
/// The cells come first. Then comes a relay for each cell's part that leads to higher numbers, and
/// one, in reverse order, for the part that leads to lower ones. So nearly all relays lead forward.
struct Relays<'a, B: Board + ?Sized> {
    board: &'a B,
    shape: Shape<B::Geometry>,
    cells: usize,
}

impl<'a, B: Board + ?Sized> Relays<'a, B> {
    fn of(board: &'a B) -> Option<Self> {
        let shape = board.shape();
        let is_large = shape.size() >= RELAYED_SIZE_PER_DIRECTION * Arrow::<B::Geometry>::COUNT;
        is_large.then(|| Self { board, shape, cells: shape.cell_count() })
    }

    fn relay(&self, cell: usize, is_rising: bool) -> usize {
        if is_rising { self.cells + cell } else { 3 * self.cells - 1 - cell }
    }

    /// The direction and the length of one part of the ray from a cell, unless it has none.
    fn part(&self, cell: usize, is_rising: bool) -> Option<(Arrow<B::Geometry>, usize)> {
        let (shape, from) = (self.shape, self.shape.cell_at(cell));
        let arrow = self.board.arrow(from)?;
        let mut axes = Shape::<B::Geometry>::axes().filter(|&axis| arrow.step(axis) != 0);
        let first_axis = axes.clone().next()?;
        let is_ahead = (arrow.step(first_axis) > 0) == is_rising;
        let length = if axes.all(B::Geometry::wraps) {
            if is_rising { shape.size() - 1 - from[first_axis] } else { from[first_axis] }
        } else {
            usize::from(is_ahead) * shape.reach(from, arrow)
        };
        (length > 0).then(|| (if is_ahead { arrow } else { arrow.opposite() }, length))
    }

    fn relayed_ray(&self, cell: usize, is_rising: bool) -> Vec<(usize, f64)> {
        // A relay that nothing leads to must still lead somewhere.
        let Some((direction, length)) = self.part(cell, is_rising) else {
            return vec![(cell, 1.0)];
        };
        let (from, mut moves) = (self.shape.cell_at(cell), Vec::with_capacity(16));
        let arrow = self.board.arrow(from);
        for steps in 1..=length {
            let to = self.shape.advance(from, direction, steps);
            moves.push((self.shape.index_of(to), 1.0));
            if self.board.arrow(to) == arrow {
                moves.push((
                    self.relay(self.shape.index_of(to), is_rising),
                    (length - steps) as f64,
                ));
                break;
            }
        }
        moves
    }
}

impl<B: Board + ?Sized> Chain for Relays<'_, B> {
    fn state_count(&self) -> usize {
        3 * self.cells
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let part =
            |is_rising| Some((self.relay(state, is_rising), self.part(state, is_rising)?.1 as f64));
        match state / self.cells {
            0 => [true, false].into_iter().filter_map(part).collect(),
            1 => self.relayed_ray(state - self.cells, true),
            _ => self.relayed_ray(3 * self.cells - 1 - state, false),
        }
    }

    fn duration(&self, state: usize) -> Duration {
        if state < self.cells { Duration::Step } else { Duration::Instant }
    }
}
