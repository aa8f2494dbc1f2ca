//! Changes of an arrow that leave the graph as it is.

use crate::arrow::{Arrow, ArrowError, Board, Geometry, Grid, Heading, Shape};

impl<G: Geometry> Shape<G> {
    /// The first direction whose ray from `cell` holds the same cells as that of `arrow`.
    pub(in crate::arrow) fn normal_arrow(self, cell: G::Cell, arrow: Arrow<G>) -> Arrow<G> {
        if Self::loops(arrow) {
            arrow.min(arrow.opposite())
        } else if self.reach(cell, arrow) == 0 {
            Arrow::<G>::all().find(|&other| self.reach(cell, other) == 0).unwrap_or(arrow)
        } else {
            arrow
        }
    }
}

impl<G: Geometry> Grid<G> {
    /// The other arrows that `cell` could hold without changing the graph. An arrow that points
    /// off the board can turn to any other that does, and one along a loop can turn round.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = ArrowBoard::from_fn(3, |_| Direction::E)?;
    /// assert_eq!(board.trivial_changes([1, 2])?, [Direction::NE, Direction::SE]);
    /// assert_eq!(board.trivial_changes([1, 1])?, []);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the cell is off the board.
    pub fn trivial_changes(&self, cell: G::Cell) -> Result<Vec<Arrow<G>>, ArrowError> {
        let shape = self.shape();
        let own = self.arrow_at(shape.wide_index_of(shape.check(cell)?));
        let normal = shape.normal_arrow(cell, own);
        let same_ray = |&other: &Arrow<G>| shape.normal_arrow(cell, other) == normal;
        Ok(Arrow::<G>::all().filter(|&other| other != own).filter(same_ray).collect())
    }

    /// The board with each arrow replaced by the first, in the order of [`Heading::all`], that
    /// points at the same cells. Two boards have one normal form exactly when
    /// [trivial changes](Self::trivial_changes) turn one into the other.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let first: ArrowBoard = "→→→\n→→→\n→→→".parse()?;
    /// let second: ArrowBoard = "→→↑\n→→→\n→→→".parse()?;
    /// assert_eq!(first.normal_form(), second.normal_form());
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    #[must_use]
    pub fn normal_form(&self) -> Self {
        let shape = self.shape();
        Self::filled(shape, |cell| {
            shape.normal_arrow(cell, self.arrow_at(shape.wide_index_of(cell)))
        })
    }
}
