//! Paths that meet the ray condition, and the boards that they give.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::arrow::search::Lines;
use crate::arrow::{Arrow, ArrowError, Geometry, Grid, Heading, Shape};

/// Cells from the start to the goal, where the ray from each holds the next.
pub(super) struct Path<G: Geometry> {
    shape: Shape<G>,
    cells: Vec<G::Cell>,
    /// The arrow on each cell but the goal.
    arrows: Vec<Arrow<G>>,
}

impl<G: Geometry> Path<G> {
    pub(super) fn new(shape: Shape<G>, cells: Vec<G::Cell>) -> Result<Self, ArrowError> {
        let coordinates = |cell: G::Cell| cell.as_ref().to_vec();
        cells.iter().try_for_each(|&cell| shape.check(cell).map(drop))?;
        if cells.first() != Some(&shape.start()) {
            return Err(ArrowError::WrongStart { start: coordinates(shape.start()) });
        }
        if cells.last() != Some(&shape.goal()) {
            return Err(ArrowError::WrongEnd { goal: coordinates(shape.goal()) });
        }

        let moves = (1..).zip(cells.windows(2));
        let arrows = moves.map(|(turn, pair)| {
            shape.aim(pair[0], pair[1]).ok_or_else(|| ArrowError::NotInLine {
                turn,
                from: coordinates(pair[0]),
                to: coordinates(pair[1]),
            })
        });
        let path = Self { shape, arrows: arrows.collect::<Result<_, _>>()?, cells };

        // Any other cell that came twice would show as a shortcut.
        if path.cells[1..].contains(&shape.start()) {
            return Err(ArrowError::RepeatedCell { cell: coordinates(shape.start()) });
        }
        Ok(path)
    }

    pub(super) fn shape(&self) -> Shape<G> {
        self.shape
    }

    /// Each cell but the goal, with its arrow.
    pub(super) fn moves(&self) -> impl Iterator<Item = (G::Cell, Arrow<G>)> {
        self.cells.iter().copied().zip(self.arrows.iter().copied())
    }

    /// The board where every cell off the path copies the earliest ray that covers it. Such a cell
    /// sees nothing that the ray did not, so it opens no shortcut.
    ///
    /// This checks the ray condition on the way: each cell must be uncovered until its turn.
    pub(super) fn board(&self) -> Result<Grid<G>, ArrowError> {
        let shape = self.shape;
        let mut lines = Lines::new(shape);
        let mut arrows = vec![self.arrows[0]; shape.cell_count()];
        let mut covered = vec![0u64; shape.cell_count().div_ceil(64)];
        // The start keeps its own arrow, whatever points back at it.
        let start = shape.index_of(shape.start());
        covered[start / 64] = 1 << (start % 64);
        for (place, (from, arrow)) in self.moves().enumerate() {
            let next = shape.index_of(self.cells[place + 1]);
            if covered[next / 64] & 1 << (next % 64) != 0 {
                return Err(self.shortcut_to(place + 1));
            }
            arrows[shape.index_of(from)] = arrow;
            for cell in shape.ray(from, arrow).take(lines.claim(from, arrow)) {
                let index = shape.index_of(cell);
                let (word, bit) = (&mut covered[index / 64], 1 << (index % 64));
                if *word & bit == 0 {
                    *word |= bit;
                    arrows[index] = arrow;
                }
            }
        }
        Grid::from_cells(shape.size(), arrows)
    }

    /// The error for a cell that was covered before its turn.
    fn shortcut_to(&self, place: usize) -> ArrowError {
        let to = self.cells[place];
        let misses = |&(from, arrow): &(G::Cell, _)| !self.shape.aims_at(from, arrow, to);
        let first = self.moves().take_while(misses).count();
        let [from, to] = [self.cells[first], to].map(|cell| cell.as_ref().to_vec());
        ArrowError::Shortcut { turn: first + 1, from, to }
    }
}

/// Which cells of a path lie on each line.
pub(super) struct Sights<'a, G: Geometry> {
    path: &'a Path<G>,
    lines: Lines<G>,
    /// Places in the path, in increasing order.
    on_line: HashMap<u64, Vec<usize>, FixedState>,
}

impl<'a, G: Geometry> Sights<'a, G> {
    pub(super) fn new(path: &'a Path<G>) -> Self {
        let lines = Lines::new(path.shape);
        let mut on_line: HashMap<_, Vec<_>, _> = HashMap::default();
        for direction in Arrow::<G>::all() {
            for (place, &cell) in path.cells.iter().enumerate() {
                on_line.entry(lines.line_of(cell, direction)).or_default().push(place);
            }
        }
        Self { path, lines, on_line }
    }

    /// The latest place in the path whose cell is on a ray.
    pub(super) fn last_on_ray(&self, from: G::Cell, arrow: Arrow<G>) -> Option<usize> {
        let places = self.on_line.get(&self.lines.line_of(from, arrow))?;
        let Path { shape, cells, .. } = self.path;
        places.iter().copied().rfind(|&place| shape.aims_at(from, arrow, cells[place]))
    }
}
