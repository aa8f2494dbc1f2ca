//! What a path in the plane has covered and what it must not cover, kept by line and not by cell.

use crate::arrow::{Direction, Heading, Plane, Shape};

type Cell = [usize; 2];

/// An arrow on a cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ray {
    pub(super) from: Cell,
    pub(super) arrow: Direction,
}

impl Ray {
    /// After how many steps this ray crosses the line of `other`, if it does so in a cell. That cell
    /// may be off the board.
    #[inline(always)]
    pub(super) fn steps_to_line(self, other: Self) -> Option<usize> {
        let gap = other.offset() - Self { from: self.from, ..other }.offset();
        let rate =
            other.arrow.step(0) * self.arrow.step(1) - other.arrow.step(1) * self.arrow.step(0);
        let steps = gap.checked_div(rate)?;
        (steps > 0 && steps * rate == gap).then_some(steps as usize)
    }

    /// A number that is the same all along the line, and grows by one from line to line.
    #[inline(always)]
    fn offset(self) -> isize {
        self.arrow.step(0) * self.from[1] as isize - self.arrow.step(1) * self.from[0] as isize
    }

    /// A number that grows by one with each step along the ray.
    #[inline(always)]
    fn place(self) -> i32 {
        let axis = usize::from(self.arrow.step(0) == 0);
        (self.arrow.step(axis) * self.from[axis] as isize) as i32
    }
}

/// A place on each line, for each of its two directions.
struct Marks {
    size: usize,
    places: Vec<i32>,
}

impl Marks {
    fn new(size: usize, place: i32) -> Self {
        Self { size, places: vec![place; Direction::<2>::COUNT * 4 * size] }
    }

    #[inline(always)]
    fn line(&self, ray: Ray) -> usize {
        ((4 * ray.arrow.index() + 2) * self.size).wrapping_add_signed(ray.offset())
    }

    #[inline(always)]
    fn get(&self, ray: Ray) -> i32 {
        self.places[self.line(ray)]
    }

    #[inline(always)]
    fn replace(&mut self, ray: Ray, place: i32) -> i32 {
        let line = self.line(ray);
        std::mem::replace(&mut self.places[line], place)
    }
}

/// The rays that a path has fired.
pub(super) struct Fired {
    shape: Shape<Plane>,
    /// Where the rearmost ray of each line begins.
    rearmost: Marks,
    /// Each ray, with the mark that it replaced.
    rays: Vec<(Ray, i32)>,
}

impl Fired {
    pub(super) fn new(shape: Shape<Plane>) -> Self {
        Self { shape, rearmost: Marks::new(shape.size(), i32::MAX / 2), rays: Vec::new() }
    }

    /// Fires a ray from a cell that no ray in its direction has covered.
    pub(super) fn push(&mut self, ray: Ray) {
        self.rays.push((ray, self.rearmost.replace(ray, ray.place())));
    }

    /// Takes back the latest ray.
    pub(super) fn pop(&mut self) -> Option<Ray> {
        let (ray, before) = self.rays.pop()?;
        self.rearmost.replace(ray, before);
        Some(ray)
    }

    /// The cells that the rays begin on.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.rays.iter().map(|(ray, _)| ray.from)
    }

    /// How many cells of a ray no fired ray in its direction has covered.
    #[inline(always)]
    pub(super) fn stretch(&self, ray: Ray) -> usize {
        let to_mark = (self.rearmost.get(ray) - ray.place()).max(0) as usize;
        to_mark.min(self.shape.reach(ray.from, ray.arrow))
    }

    #[inline(always)]
    pub(super) fn is_uncovered(&self, from: Cell) -> bool {
        let is_behind = |ray: Ray| ray.place() <= self.rearmost.get(ray);
        Direction::COMPASS
            .iter()
            .fold(from != self.shape.start(), |all, &arrow| all & is_behind(Ray { from, arrow }))
    }

    /// The cells that the latest ray was the first to cover, or the start if there is no ray.
    pub(super) fn next_cells(&mut self) -> Vec<Cell> {
        let Some(ray) = self.pop() else { return vec![self.shape.start()] };
        let stretch = self.shape.ray(ray.from, ray.arrow).take(self.stretch(ray));
        let mut cells = Vec::with_capacity(stretch.len());
        cells.extend(stretch.filter(|&cell| self.is_uncovered(cell)));
        self.push(ray);
        cells
    }
}

/// The cells that a path is yet to visit, at which no ray may point until their turn.
pub(super) struct Reserved {
    /// The place of the foremost such cell on each line.
    foremost: Marks,
    /// For each cell, the next one last, the marks that hold once it is released.
    marks_without: Vec<[i32; 8]>,
}

impl Reserved {
    /// The `cells` come in the order of their visits.
    pub(super) fn new(size: usize, cells: impl DoubleEndedIterator<Item = Cell>) -> Self {
        let mut foremost = Marks::new(size, i32::MIN);
        let marks_without = cells.rev().map(|from| {
            Direction::COMPASS.map(|arrow| {
                let ray = Ray { from, arrow };
                foremost.replace(ray, foremost.get(ray).max(ray.place()))
            })
        });
        Self { marks_without: marks_without.collect(), foremost }
    }

    /// Releases the next cell, which must be `from`.
    pub(super) fn release(&mut self, from: Cell) {
        let marks = self.marks_without.pop().into_iter().flatten();
        for (arrow, mark) in Direction::COMPASS.into_iter().zip(marks) {
            self.foremost.replace(Ray { from, arrow }, mark);
        }
    }

    #[inline(always)]
    pub(super) fn allows(&self, ray: Ray) -> bool {
        self.foremost.get(ray) <= ray.place()
    }
}
