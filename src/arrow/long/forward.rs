//! Drafts that grow from the start. Their stock is the cells that no ray has covered.

use super::draft::{Draft, Price, Step, Taken};
use super::exhaustive::{Rules, set_of};
use super::incidence::Incidence;
use super::worth::Worth;
use crate::arrow::hash::random_word;
use crate::arrow::{Arrow, Geometry, Heading, Shape};

/// A step picks a cell of the latest ray and an arrow for it, as `cell * DIRECTIONS + direction`,
/// and takes the uncovered cells of the new ray.
pub(super) struct Forward<G: Geometry> {
    shape: Shape<G>,
    goal: u32,
    incidence: Incidence<G>,
    free: FreeCells,
    covered: Taken,
    /// The direction of each step so far.
    directions: Vec<usize>,
    worth: Worth,
}

/// The uncovered cells of each line, as dancing links: a ray visits only those, and a covered
/// cell keeps the links that put it back.
struct FreeCells {
    /// For each cell and direction, the next uncovered cell. A loop is cut open at one place.
    next: Vec<u32>,
    /// A spare cell that ends every list.
    end: u32,
    /// How many uncovered cells each line has.
    on_line: Vec<u32>,
}

impl FreeCells {
    fn new<G: Geometry>(shape: Shape<G>, incidence: &Incidence<G>) -> Self {
        let (directions, end) = (Arrow::<G>::COUNT, shape.cell_count() as u32);
        let mut next = vec![end; (shape.cell_count() + 1) * directions];
        let lines = 0..incidence.line_count() as u32;
        for line in lines.clone() {
            let cells = incidence.cells_on(line);
            let family = incidence.family_of(line);
            for pair in cells.windows(2) {
                next[pair[0] as usize * directions + family] = pair[1];
                next[pair[1] as usize * directions + directions - 1 - family] = pair[0];
            }
        }
        let on_line = lines.map(|line| incidence.cells_on(line).len() as u32).collect();
        Self { next, end, on_line }
    }

    /// Takes `cell` out of the lists of its `lines`, or puts it back.
    #[inline(always)]
    fn set_free(&mut self, cell: u32, lines: &[u32], free: bool) {
        let directions = 2 * lines.len();
        for (forward, &line) in lines.iter().enumerate() {
            let backward = directions - 1 - forward;
            let ahead = self.next[cell as usize * directions + forward];
            let behind = self.next[cell as usize * directions + backward];
            self.next[behind as usize * directions + forward] = if free { cell } else { ahead };
            self.next[ahead as usize * directions + backward] = if free { cell } else { behind };
            let count = &mut self.on_line[line as usize];
            *count = if free { *count + 1 } else { *count - 1 };
        }
    }
}

/// A place in a walk along the uncovered cells of a ray.
struct Cursor {
    from: u32,
    direction: usize,
    /// On a loop, the cell to go back to for the part of the ray that lies behind it.
    turn_at: Option<u32>,
}

impl<G: Geometry> Forward<G> {
    const DIRECTIONS: usize = Arrow::<G>::COUNT;

    pub(super) fn new(shape: Shape<G>) -> Self {
        let incidence = Incidence::new(shape);
        let mut draft = Self {
            shape,
            goal: shape.index_of(shape.goal()) as u32,
            free: FreeCells::new(shape, &incidence),
            incidence,
            covered: Taken::new(),
            directions: Vec::new(),
            worth: Worth::new(shape),
        };
        draft.cover(shape.index_of(shape.start()) as u32);
        draft
    }

    #[inline(always)]
    fn cover(&mut self, cell: u32) {
        self.free.set_free(cell, self.incidence.lines_through(cell), false);
        self.covered.push(cell);
    }

    #[inline(always)]
    fn loops(direction: usize) -> bool {
        Shape::<G>::loops(Heading::from_index(direction))
    }

    #[inline(always)]
    fn ray(step: Step) -> Cursor {
        let (from, direction) = (step / Self::DIRECTIONS as u32, step as usize % Self::DIRECTIONS);
        Cursor { from, direction, turn_at: Self::loops(direction).then_some(from) }
    }

    #[inline(always)]
    fn next_on(&self, ray: &mut Cursor) -> Option<u32> {
        loop {
            ray.from = self.free.next[ray.from as usize * Self::DIRECTIONS + ray.direction];
            if ray.from != self.free.end {
                return Some(ray.from);
            }
            ray.from = ray.turn_at.take()?;
            ray.direction = Self::DIRECTIONS - 1 - ray.direction;
        }
    }

    /// The rules of an empty draft on a board of at most 128 cells.
    pub(super) fn rules(&self) -> Rules {
        let shape = self.shape;
        let steps_from = |cell: G::Cell| {
            let legal =
                Arrow::<G>::all().filter(|&arrow| !shape.aims_at(cell, arrow, shape.goal()));
            let steps = legal.map(|arrow| {
                let step = shape.index_of(cell) * Self::DIRECTIONS + arrow.index();
                (step as Step, set_of(shape.ray(cell, arrow).map(|to| shape.index_of(to) as u32)))
            });
            steps.filter(|&(_, cells)| cells != 0).collect()
        };
        let (start, goal) = (set_of(self.covered.latest().iter().copied()), set_of([self.goal]));
        let goal_lines = self.incidence.lines_through(self.goal).iter();
        Rules {
            steps: shape.cells().map(steps_from).collect(),
            first: start,
            stock: set_of(0..self.free.end) & !start & !goal,
            finishers: set_of(goal_lines.flat_map(|&line| self.incidence.cells_on(line)).copied()),
        }
    }

    /// A cell of the latest ray that is in line with the goal.
    fn finishing_cell(&self) -> Option<u32> {
        let goal_lines = self.incidence.lines_through(self.goal);
        self.covered.latest().iter().copied().find(|&cell| {
            self.incidence.lines_through(cell).iter().zip(goal_lines).any(|(own, goal)| own == goal)
        })
    }
}

impl<G: Geometry> Draft for Forward<G> {
    type Cell = G::Cell;

    /// Holds the memory of a run near 100 MB.
    const MOST_WIDTH: u64 = 1 << 18;

    #[inline(always)]
    fn steps(&self, mut visit: impl FnMut(Step)) {
        let can_reach_goal = |&line: &u32| self.free.on_line[line as usize] > 1;
        if !self.incidence.lines_through(self.goal).iter().any(can_reach_goal) {
            return;
        }
        // Straight on, everything is covered already. A loop needs only one of its directions.
        let onward = self.directions.last().copied();
        for &cell in self.covered.latest() {
            for direction in 0..Self::DIRECTIONS {
                let repeats_loop = direction >= Self::DIRECTIONS / 2 && Self::loops(direction);
                if Some(direction) != onward && !repeats_loop {
                    visit(cell * Self::DIRECTIONS as u32 + direction as u32);
                }
            }
        }
    }

    #[inline(always)]
    fn price(&self, step: Step, limit: i64) -> Option<Price> {
        let mut ray = Self::ray(step);
        let own_family = ray.direction.min(Self::DIRECTIONS - 1 - ray.direction);
        let limit = limit + self.worth.discount(usize::MAX);
        let (mut cells, mut cost, mut fingerprint) = (0, 0, 0);
        while let Some(cell) = self.next_on(&mut ray) {
            cost += self.worth.of_place(cell);
            for (family, &line) in self.incidence.lines_through(cell).iter().enumerate() {
                let just_taken = if family == own_family { cells } else { 0 };
                cost += self.worth.of_rarity(family, self.free.on_line[line as usize] - just_taken);
            }
            if cost > limit || cell == self.goal {
                return None;
            }
            cells += 1;
            fingerprint ^= random_word(0, cell.into());
        }
        (cells > 0).then(|| Price {
            cost,
            discount: self.worth.discount(cells as usize),
            fingerprint,
        })
    }

    fn uncertainty(&self) -> i64 {
        self.worth.uncertainty()
    }

    #[inline]
    fn advance(&mut self, step: Step) {
        let mut ray = Self::ray(step);
        self.directions.push(ray.direction);
        self.covered.begin_step();
        while let Some(cell) = self.next_on(&mut ray) {
            self.cover(cell);
        }
    }

    #[inline]
    fn retreat(&mut self) {
        self.directions.pop();
        for cell in self.covered.end_step() {
            self.free.set_free(cell, self.incidence.lines_through(cell), true);
        }
    }

    fn can_finish(&self) -> bool {
        self.finishing_cell().is_some()
    }

    fn finish(&self, steps: &[Step]) -> Vec<G::Cell> {
        let cells = steps.iter().map(|&step| Self::ray(step).from);
        let cells = cells.chain(self.finishing_cell()).chain([self.goal]);
        cells.map(|cell| self.shape.cell_at(cell as usize)).collect()
    }
}
