//! Degrees and edge counts, their sharp bounds, and boards that attain those.

use std::collections::HashMap;
use std::iter::once;
use std::ops::RangeInclusive;

use foldhash::fast::FixedState;

use crate::arrow::search::Lines;
use crate::arrow::{Arrow, ArrowError, Board, Geometry, Grid, Heading, Shape};

pub(super) fn in_degrees<B: Board + ?Sized>(board: &B) -> Vec<usize> {
    let shape = board.shape();
    // Of the cells that point one way along one line, the rearmost sees all that the others do.
    let lines = Lines::new(shape);
    let mut rearmost: HashMap<_, _, FixedState> = HashMap::default();
    for cell in shape.cells() {
        let Some(arrow) = board.arrow(cell) else { continue };
        let (rear, _) = rearmost.entry(lines.line_of(cell, arrow)).or_insert((cell, arrow));
        if shape.reach(cell, arrow) > shape.reach(*rear, arrow) {
            *rear = cell;
        }
    }

    // Neighbouring lines, taken one after another, share the cache.
    let mut rearmost = Vec::from_iter(rearmost);
    rearmost.sort_unstable_by_key(|&(line, _)| line);

    let mut degrees = vec![0; shape.cell_count()];
    for (_, (rear, arrow)) in rearmost {
        let line = once(rear).chain(shape.ray(rear, arrow));
        let joins = |cell| usize::from(board.arrow(cell) == Some(arrow));
        if Shape::<B::Geometry>::loops(arrow) {
            let all: usize = line.clone().map(joins).sum();
            line.for_each(|cell| degrees[shape.index_of(cell)] += all.saturating_sub(joins(cell)));
        } else {
            let mut behind = 0;
            for cell in line {
                degrees[shape.index_of(cell)] += behind;
                behind += joins(cell);
            }
        }
    }
    degrees
}

impl<G: Geometry> Shape<G> {
    /// The fewest and the most edges of a board of this shape, which [`Grid::sparsest`] and
    /// [`Grid::densest`] have. In the plane they are n(n − 1)(n − 2)/6 and n(n − 1)(5n + 2)/6.
    ///
    /// ```
    /// use boardmath::arrow::{Plane, Shape};
    ///
    /// assert_eq!(Shape::<Plane>::new(5)?.edge_count_range(), 10..=90);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    pub fn edge_count_range(self) -> RangeInclusive<u64> {
        let extremes = self.extreme_arrows();
        let (mut fewest, mut most) = (0, 0);
        for cell in self.cells() {
            let [shortest, longest] = extremes(cell);
            fewest += self.reach(cell, shortest) as u64;
            most += self.reach(cell, longest) as u64;
        }
        fewest..=most
    }

    /// The most cells that can point at `cell`, as they do on [`Grid::pointing_at`]. In the plane
    /// it is 4(n − 1) − 2d, for a cell d rings from the centre.
    ///
    /// ```
    /// use boardmath::arrow::{Plane, Shape};
    ///
    /// assert_eq!(Shape::<Plane>::new(5)?.max_in_degree([0, 1])?, 4 * 4 - 2 * 2);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the cell is off the board.
    pub fn max_in_degree(self, cell: G::Cell) -> Result<usize, ArrowError> {
        let cell = self.check(cell)?;
        let distinct = Arrow::<G>::all().filter(|&arrow| self.normal_arrow(cell, arrow) == arrow);
        Ok(distinct.map(|arrow| self.reach(cell, arrow)).sum())
    }

    /// For a cell, arrows with the shortest and the longest ray.
    fn extreme_arrows(self) -> impl Fn(G::Cell) -> [Arrow<G>; 2] {
        // A slanting ray is as long as the shortest of its parts along the axes.
        let moving_axes =
            |arrow: Arrow<G>| Self::axes().filter(|&axis| arrow.step(axis) != 0).count();
        let along_axes: Vec<_> =
            Arrow::<G>::all().filter(|&arrow| moving_axes(arrow) == 1).collect();
        move |cell| {
            let by_reach = |arrow: Arrow<G>| (self.reach(cell, arrow), arrow);
            let (mut shortest, mut longest) = (by_reach(along_axes[0]), by_reach(along_axes[0]));
            for &arrow in &along_axes[1..] {
                (shortest, longest) = (shortest.min(by_reach(arrow)), longest.max(by_reach(arrow)));
            }
            [shortest.1, longest.1]
        }
    }
}

impl<G: Geometry> Grid<G> {
    /// A board with the fewest edges: every arrow points at the nearest side.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(ArrowBoard::sparsest(3)?.edge_count(), 1);
    /// assert_eq!(ArrowBoard::densest(3)?.edge_count(), 17);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn sparsest(size: usize) -> Result<Self, ArrowError> {
        let extremes = Shape::<G>::new(size)?.extreme_arrows();
        Self::from_fn(size, |cell| extremes(cell)[0])
    }

    /// A board with the most edges: every arrow points at the farthest side.
    ///
    /// # Errors
    /// As [`Shape::new`]: if `size` is even, below 3 or too large.
    pub fn densest(size: usize) -> Result<Self, ArrowError> {
        let extremes = Shape::<G>::new(size)?.extreme_arrows();
        Self::from_fn(size, |cell| extremes(cell)[1])
    }

    /// A board on which every cell in line with `target` points at it.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(ArrowBoard::pointing_at(3, [1, 1])?.in_degrees()[4], 8);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `target` is off the board, and as [`Shape::new`].
    pub fn pointing_at(size: usize, target: G::Cell) -> Result<Self, ArrowError> {
        let shape = Shape::<G>::new(size)?;
        shape.check(target)?;
        let mut board = Self::filled(shape, |_| Heading::from_index(0));
        for outward in Arrow::<G>::all() {
            shape.ray(target, outward).try_for_each(|cell| board.set(cell, outward.opposite()))?;
        }
        Ok(board)
    }
}
