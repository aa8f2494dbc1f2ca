//! Drafts that grow back from the goal, on a torus. Their stock is the lines that hold no cell of
//! the path.

use super::draft::{Draft, Price, Step, Taken};
use super::incidence::Incidence;
use crate::arrow::hash::random_word;
use crate::arrow::{Geometry, Shape};

/// The price of one line.
const LINE: i64 = 1 << 10;

/// A ray covers its whole line, so a cell can go in front of the path only if they share a line
/// that holds the first cell alone. A step is the number of such a cell, and takes its unused lines.
pub(super) struct Backward<G: Geometry> {
    shape: Shape<G>,
    start: u32,
    incidence: Incidence<G>,
    is_used: Vec<bool>,
    used: Taken,
}

impl<G: Geometry> Backward<G> {
    /// Every axis of `G` must wrap.
    pub(super) fn new(shape: Shape<G>) -> Self {
        let incidence = Incidence::new(shape);
        let is_used = vec![false; incidence.line_count()];
        let start = shape.index_of(shape.start()) as u32;
        let mut draft = Self { shape, start, incidence, is_used, used: Taken::new() };
        draft.use_lines(shape.index_of(shape.goal()) as u32);
        draft
    }

    fn use_lines(&mut self, cell: u32) {
        for &line in self.incidence.lines_through(cell) {
            if !std::mem::replace(&mut self.is_used[line as usize], true) {
                self.used.push(line);
            }
        }
    }

    #[inline(always)]
    fn unused_lines(&self, cell: u32) -> impl Iterator<Item = u32> {
        let lines = self.incidence.lines_through(cell).iter().copied();
        lines.filter(|&line| !self.is_used[line as usize])
    }
}

impl<G: Geometry> Draft for Backward<G> {
    type Cell = G::Cell;

    /// A run is made or lost by its first and last few steps, so many narrow ones do best.
    const MOST_WIDTH: u64 = 32;

    #[inline(always)]
    fn steps(&self, mut visit: impl FnMut(Step)) {
        let start_can_join = self.unused_lines(self.start).next().is_some();
        if start_can_join {
            for &line in self.used.latest() {
                self.incidence.cells_on(line).iter().for_each(|&cell| visit(cell));
            }
        }
    }

    #[inline(always)]
    fn price(&self, cell: Step, limit: i64) -> Option<Price> {
        let cost = LINE * self.unused_lines(cell).count() as i64;
        (cost > 0 && cost <= limit && cell != self.start).then(|| {
            let words = self.unused_lines(cell).map(|line| random_word(0, line.into()));
            Price { cost, discount: 0, fingerprint: words.fold(0, |all, word| all ^ word) }
        })
    }

    fn uncertainty(&self) -> i64 {
        LINE
    }

    fn advance(&mut self, cell: Step) {
        self.used.begin_step();
        self.use_lines(cell);
    }

    fn retreat(&mut self) {
        for line in self.used.end_step() {
            self.is_used[line as usize] = false;
        }
    }

    fn can_finish(&self) -> bool {
        let start_lines = self.incidence.lines_through(self.start);
        self.used.latest().iter().any(|line| start_lines.contains(line))
    }

    fn finish(&self, steps: &[Step]) -> Vec<G::Cell> {
        let between = steps.iter().rev().map(|&cell| self.shape.cell_at(cell as usize));
        [self.shape.start()].into_iter().chain(between).chain([self.shape.goal()]).collect()
    }
}
