//! The lines of a board, each from end to end.

use std::iter::once;

use super::{Arrow, Geometry, Heading, Shape};

impl<G: Geometry> Shape<G> {
    /// Whether the lines in `direction` close up, so that a ray holds all the rest of its line.
    #[inline(always)]
    pub(super) fn loops(direction: Arrow<G>) -> bool {
        // The first test is a constant, which lets flat boards skip the second.
        Self::axes().any(G::wraps)
            && Self::axes().all(|axis| G::wraps(axis) || direction.step(axis) == 0)
    }

    /// An arrow on `from` that points at `to`, if the two cells are in line.
    pub(super) fn aim(self, from: G::Cell, to: G::Cell) -> Option<Arrow<G>> {
        Arrow::<G>::all().find(|&arrow| self.aims_at(from, arrow, to))
    }

    /// Every line in `direction`, as the numbers of its cells in that order.
    pub(super) fn lines(
        self,
        direction: Arrow<G>,
    ) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
        let moving = Self::axes().find(|&axis| direction.step(axis) != 0).unwrap_or(0);
        let (loops, backward) = (Self::loops(direction), direction.opposite());
        self.cells()
            .filter(
                move |&cell| {
                    if loops { cell[moving] == 0 } else { self.reach(cell, backward) == 0 }
                },
            )
            .map(move |first| {
                once(first).chain(self.ray(first, direction)).map(move |cell| self.index_of(cell))
            })
    }
}
