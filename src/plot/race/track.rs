//! Where the cells lie.

use std::ops::RangeInclusive;

use svg::node::element::Path;
use svg::node::element::path::Data;

use crate::plot::draw::{CELL, Point, Span, stroked, through};
use crate::snakes::SnakesBoard;

#[derive(Clone, Copy)]
pub(super) struct Track {
    /// 0 if players start off the board, on a cell below cell 1.
    first: usize,
    pub(super) last: usize,
    pub(super) columns: usize,
    /// Not counting that of cell 0.
    rows: usize,
}

impl Track {
    pub(super) fn new(board: &SnakesBoard, columns: usize) -> Self {
        let (last, columns) = (board.cells(), columns.min(board.cells()));
        Self { first: board.start().min(1), last, columns, rows: last.div_ceil(columns) }
    }

    pub(super) fn cells(self) -> RangeInclusive<usize> {
        self.first..=self.last
    }

    pub(super) fn columns_and_rows(self) -> [usize; 2] {
        [self.columns, self.rows + 1 - self.first]
    }

    pub(super) fn centre(self, cell: usize) -> Point {
        let Some(before) = cell.checked_sub(1) else {
            return (CELL / 2.0, CELL * (self.rows as f64 + 0.5));
        };
        let (row, place) = (before / self.columns, before % self.columns);
        let column = if row % 2 == 0 { place } else { self.columns - 1 - place };
        (CELL * (column as f64 + 0.5), CELL * ((self.rows - row) as f64 - 0.5))
    }

    /// Jumps join points a little off the centre, which keeps them clear of the lettering.
    pub(super) fn span(self, from: usize, to: usize) -> Span {
        let anchor = |(x, y): Point| (x + 0.14 * CELL, y + 0.03 * CELL);
        Span::new(anchor(self.centre(from)), anchor(self.centre(to)))
    }

    /// A line between each two rows, with a gap where the track turns.
    pub(super) fn walls(self) -> Path {
        let walls =
            (1..self.rows).filter(|_| self.columns > 1).fold(Data::new(), |walls, below| {
                let left = if below % 2 == 1 { 0.0 } else { CELL };
                let (right, y) =
                    (left + CELL * (self.columns - 1) as f64, CELL * (self.rows - below) as f64);
                through(walls, [(left, y), (right, y)])
            });
        stroked(walls, "#6f7885", 4.5)
    }
}
