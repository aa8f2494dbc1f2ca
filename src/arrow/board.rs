//! What the algorithms ask of a board, and what they give back.

use super::{Arrow, ArrowError, Between, Distances, Geometry, Outcome, Shape, game, search};

/// The cell type of a board: `[row, column]` in two dimensions.
pub type Cell<B> = <<B as Board>::Geometry as Geometry>::Cell;

/// An arrow board. A move goes from a cell to any cell that its arrow points at, and a game is won
/// on reaching the goal.
///
/// Implement [`shape`](Self::shape) and [`arrow`](Self::arrow) to get the rest.
///
/// ```
/// use boardmath::arrow::{Plane, Shape};
/// use boardmath::prelude::*;
///
/// /// The top row points east, the goal's column south, and other cells nowhere.
/// struct Corner(Shape<Plane>);
///
/// impl Board for Corner {
///     type Geometry = Plane;
///
///     fn shape(&self) -> Shape<Plane> {
///         self.0
///     }
///     fn arrow(&self, [row, column]: [usize; 2]) -> Option<Direction> {
///         let leads_down = column == self.0.goal()[1];
///         if leads_down { Some(Direction::S) } else { (row == 0).then_some(Direction::E) }
///     }
/// }
///
/// assert_eq!(Corner(Shape::new(10_001)?).length(), Some(2));
/// # Ok::<(), boardmath::Error>(())
/// ```
pub trait Board {
    /// The space that the board lives in.
    type Geometry: Geometry;

    /// The size, the start and the goal.
    fn shape(&self) -> Shape<Self::Geometry>;

    /// The arrow on a cell, or `None` if it points nowhere. The algorithms ask only about cells on
    /// the board, and every call for one cell must give the same answer.
    fn arrow(&self, cell: Cell<Self>) -> Option<Arrow<Self::Geometry>>;

    /// The number of cells along each axis.
    fn size(&self) -> usize {
        self.shape().size()
    }

    /// The cells that the arrow on `from` points at, nearest first. The goal has moves too, though
    /// a game ends there; a cell off the board has none.
    fn moves(&self, from: Cell<Self>) -> impl ExactSizeIterator<Item = Cell<Self>> + Clone {
        let shape = self.shape();
        let arrow = if shape.contains(from) { self.arrow(from) } else { None };
        game::moves(shape, from, arrow)
    }

    /// The fewest moves that win, or `None` if the board is unsolvable.
    ///
    /// A typical board is settled after a few dozen cells, whatever its size. At worst, time and
    /// memory are linear in the number of cells.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board: ArrowBoard = "E SE E\nE E SW\nN E W".parse()?;
    /// assert_eq!(board.length(), Some(7));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    #[inline]
    fn length(&self) -> Option<usize> {
        search::length(&Between::fixed(self))
    }

    /// Whether some game wins.
    fn is_solvable(&self) -> bool {
        self.length().is_some()
    }

    /// The cells of a shortest winning game, with the start and the goal, or `None` if the board is
    /// unsolvable. It costs as much as [`length`](Self::length).
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board: ArrowBoard = "→↑↙\n↑↑↑\n↑↑↑".parse()?;
    /// assert_eq!(board.shortest_game(), Some(vec![[0, 0], [0, 2], [1, 1]]));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    fn shortest_game(&self) -> Option<Vec<Cell<Self>>> {
        search::shortest_game(&Between::fixed(self))
    }

    /// How many shortest winning games there are: 0 if the board is unsolvable.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board: ArrowBoard = "→↓↙\n↑↑↑\n↑↑↑".parse()?;
    /// assert_eq!(board.shortest_game_count()?, 2);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the count does not fit in a `u128`.
    fn shortest_game_count(&self) -> Result<u128, ArrowError> {
        search::shortest_game_count(&Between::fixed(self))
    }

    /// The fewest moves from the start to each cell, in time linear in the cells. These are
    /// distances in the board's graph, so a route may pass through the goal.
    fn distances_from_start(&self) -> Distances<Self::Geometry> {
        search::distances_from_start(&Between::fixed(self))
    }

    /// The fewest moves from each cell to the goal, in time linear in the cells.
    fn distances_to_goal(&self) -> Distances<Self::Geometry> {
        search::distances_to_goal(&Between::fixed(self))
    }

    /// Judges a game, given as its cells from the start on.
    ///
    /// ```
    /// use boardmath::arrow::{ArrowError, Outcome};
    /// use boardmath::prelude::*;
    ///
    /// let board: ArrowBoard = "→↑↙\n↑↑↑\n↑↑↑".parse()?;
    /// assert_eq!(board.play(&[[0, 0], [0, 2], [1, 1]])?, Outcome::Won);
    /// assert_eq!(board.play(&[[0, 0], [0, 1]])?, Outcome::Lost);
    /// assert_eq!(board.play(&[[0, 0], [0, 2]])?, Outcome::Unfinished);
    /// let cheat = board.play(&[[0, 0], [1, 1]]);
    /// assert!(matches!(cheat, Err(ArrowError::IllegalMove { turn: 1, .. })));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the game does not begin on the start, or at its first illegal move.
    fn play(&self, cells: &[Cell<Self>]) -> Result<Outcome, ArrowError> {
        game::play(self, cells)
    }

    /// The same arrows, played from `start` to `goal`. The centre is then a cell like any other.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board: ArrowBoard = "→↑↙\n↑↑↑\n↑↑↑".parse()?;
    /// assert_eq!(board.between([2, 2], [2, 0])?.length(), Some(2));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If either cell is off the board.
    fn between(
        &self,
        start: Cell<Self>,
        goal: Cell<Self>,
    ) -> Result<Between<'_, Self>, ArrowError> {
        Between::new(self, start, goal)
    }

    /// The board as a Markov [`Game`](crate::markov::Game), for a player who picks uniformly among
    /// the legal moves. The built-in boards are such games as they are.
    ///
    /// On nearly every random flat board that player can reach a dead end, so the mean time is
    /// infinite. Ask for the chance of winning, and for the mean given a win.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = ArrowBoard::solvable(11)?.seeded(1);
    /// assert_eq!(hitting_time(&board)?, f64::INFINITY);
    /// assert!(hitting_probability(&board)? < 1.0);
    /// let moves = Analysis::new(&board.random_player())?.mean_given_hit()?;
    /// assert!(moves.is_finite() && Some(moves as usize) >= board.length());
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    fn random_player(&self) -> Between<'_, Self> {
        Between::fixed(self)
    }
}
