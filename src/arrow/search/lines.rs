//! How far each line of a board has been swept, so that no stretch is scanned twice.

use crate::arrow::{Arrow, Coordinates, Geometry, Heading, Shape};

/// For each line and direction, the rearmost cell from which a ray has been swept.
pub(in crate::arrow) struct Lines<G: Geometry> {
    shape: Shape<G>,
    /// One for each direction. Like `swept`, it is empty where rays are so short that scanning them
    /// again is cheaper.
    courses: Vec<Course<G>>,
    /// By line, the greatest [`room`](Place::room) of a swept ray.
    swept: Vec<u32>,
}

impl<G: Geometry> Lines<G> {
    pub(in crate::arrow) fn new(shape: Shape<G>) -> Self {
        let lines = lines_per_direction(shape).saturating_mul(Arrow::<G>::COUNT as u64);
        if lines > 2 * shape.cell_count() as u64 {
            return Self { shape, courses: Vec::new(), swept: Vec::new() };
        }
        let courses = Arrow::<G>::all().map(|arrow| Course::new(shape, arrow)).collect();
        Self { shape, courses, swept: vec![0; lines as usize] }
    }

    /// Marks a ray as swept, and returns how many of its first cells were not swept before.
    #[inline(always)]
    pub(in crate::arrow) fn claim(&mut self, from: G::Cell, arrow: Arrow<G>) -> usize {
        let Some(course) = self.courses.get(arrow.index()) else {
            return self.shape.reach(from, arrow);
        };
        let Place { line, room } = course.place(self.shape, from);
        let swept = &mut self.swept[line as usize];
        if room <= *swept as usize {
            return 0;
        }
        let before = std::mem::replace(swept, room as u32);
        (room - before as usize).min(self.shape.reach(from, arrow))
    }

    /// How many of a ray's first cells were swept by rays that run the other way.
    #[inline(always)]
    pub(super) fn swept_against(&self, from: G::Cell, arrow: Arrow<G>) -> usize {
        let Some(course) = self.courses.get(arrow.opposite().index()) else { return 0 };
        let Place { line, room } = course.place(self.shape, from);
        (self.swept[line as usize] as usize).saturating_sub(room + 1)
    }

    /// A number that two rays share exactly when they run the same way along the same line.
    pub(in crate::arrow) fn line_of(&self, from: G::Cell, arrow: Arrow<G>) -> u64 {
        Course::new(self.shape, arrow).place(self.shape, from).line
    }
}

fn lines_per_direction<G: Geometry>(shape: Shape<G>) -> u64 {
    (2 * shape.size() as u64).pow(G::Cell::DIMENSION as u32 - 1)
}

/// Where a ray begins.
struct Place {
    line: u64,
    /// The steps left along the leading axis, which fall by one with each step of the ray. On a
    /// closed line every cell has the same room.
    room: usize,
}

/// How to number the lines of one direction: by where they meet coordinate 0 of a leading axis.
struct Course<G: Geometry> {
    lead: usize,
    /// The direction, turned so that it runs up the leading axis.
    slopes: Arrow<G>,
    /// What each intercept counts for in the number of a line.
    weights: G::Cell,
    first_line: u64,
    /// The room at coordinate 0 of the leading axis, and how it changes along that axis.
    room: (isize, isize),
}

impl<G: Geometry> Course<G> {
    #[inline]
    fn new(shape: Shape<G>, arrow: Arrow<G>) -> Self {
        // A flat axis leads if one moves, since its coordinate orders the line.
        let rank = |&axis: &usize| (arrow.step(axis) != 0, !G::wraps(axis));
        let lead = Shape::<G>::axes().max_by_key(rank).unwrap_or(0);
        let forward = arrow.step(lead) > 0;
        let last = shape.size() as isize - 1;
        let weight = |axis: usize| (2 * shape.size()).pow((axis - usize::from(axis > lead)) as u32);
        let weights = G::Cell::from_fn(|axis| if axis == lead { 0 } else { weight(axis) });
        let slopes = if forward { arrow } else { arrow.opposite() };
        // A rising line has intercepts down to -size on a flat axis.
        let rising = Shape::<G>::axes().filter(|&axis| slopes.step(axis) > 0 && !G::wraps(axis));
        let shift: u64 = rising.map(|axis| weights[axis] as u64 * shape.size() as u64).sum();
        Self {
            lead,
            slopes,
            weights,
            first_line: arrow.index() as u64 * lines_per_direction(shape) + shift,
            room: match (G::wraps(lead), forward) {
                (true, _) => (last, 0),
                (false, true) => (last, -1),
                (false, false) => (0, 1),
            },
        }
    }

    #[inline(always)]
    fn place(&self, shape: Shape<G>, from: G::Cell) -> Place {
        let along = from[self.lead] as isize;
        let line = Shape::<G>::axes().fold(self.first_line, |line, axis| {
            let intercept = from[axis] as isize - self.slopes.step(axis) * along;
            let intercept =
                if G::wraps(axis) { shape.modulo(intercept) as isize } else { intercept };
            line.wrapping_add_signed(intercept as i64 * self.weights[axis] as i64)
        });
        Place { line, room: (self.room.0 + self.room.1 * along) as usize }
    }
}
