//! Paths that meet the ray condition, and the boards that they give.

use std::collections::{BTreeSet, HashMap};

use foldhash::fast::FixedState;

use crate::arrow::search::Lines;
use crate::arrow::{Arrow, ArrowError, Geometry, Grid, Shape};

/// Cells from the start to the goal, where the ray from each holds the next and no later one.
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
        let used: BTreeSet<_> = path.arrows.iter().copied().collect();
        let sights = Sights::new(&path, used);
        for (place, (from, arrow)) in path.moves().enumerate() {
            if let Some(later) = sights.last_on_ray(from, arrow).filter(|&last| last > place + 1) {
                let (from, to) = (coordinates(from), coordinates(path.cells[later]));
                return Err(ArrowError::Shortcut { turn: place + 1, from, to });
            }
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
    pub(super) fn board(&self) -> Result<Grid<G>, ArrowError> {
        let shape = self.shape;
        let mut lines = Lines::new(shape);
        let stretches: Vec<_> =
            self.moves().map(|(from, arrow)| (from, arrow, lines.claim(from, arrow))).collect();

        let mut arrows = vec![self.arrows[0]; shape.cell_count()];
        for &(from, arrow, fresh) in stretches.iter().rev() {
            for cell in shape.ray(from, arrow).take(fresh) {
                arrows[shape.index_of(cell)] = arrow;
            }
        }
        for (cell, arrow) in self.moves() {
            arrows[shape.index_of(cell)] = arrow;
        }
        Grid::from_cells(shape.size(), arrows)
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
    /// Answers for rays in these `directions` alone.
    pub(super) fn new(path: &'a Path<G>, directions: impl IntoIterator<Item = Arrow<G>>) -> Self {
        let lines = Lines::new(path.shape);
        let mut on_line: HashMap<_, Vec<_>, _> = HashMap::default();
        for direction in directions {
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
