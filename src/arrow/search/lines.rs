//! How far each line of a board has been swept, so that no stretch is scanned twice.

use crate::arrow::{Arrow, Coordinates, Geometry, Heading, Shape};

/// For each line and direction, how many cells at the far end have been swept.
pub(in crate::arrow) struct Lines<G: Geometry> {
    shape: Shape<G>,
    /// Empty where rays are so short that scanning them again is cheaper.
    swept: Vec<u32>,
}

impl<G: Geometry> Lines<G> {
    pub(in crate::arrow) fn new(shape: Shape<G>) -> Self {
        let lines_per_direction = (2 * shape.size() as u64).pow(G::Cell::DIMENSION as u32 - 1);
        let lines = lines_per_direction.saturating_mul(Arrow::<G>::COUNT as u64);
        let worthwhile = lines <= 2 * shape.cell_count() as u64;
        Self { shape, swept: vec![0; if worthwhile { lines as usize } else { 0 }] }
    }

    /// Marks a ray as swept, and returns how many of its first cells were not swept before.
    #[inline(always)]
    pub(in crate::arrow) fn claim(&mut self, from: G::Cell, arrow: Arrow<G>) -> usize {
        let reach = self.shape.reach(from, arrow);
        if self.swept.is_empty() {
            return reach;
        }
        let line = self.line_of(from, arrow) as usize;
        let before = self.swept[line] as usize;
        self.swept[line] = before.max(reach) as u32;
        reach.saturating_sub(before)
    }

    /// A number that two rays share exactly when they run the same way along the same line: it
    /// holds the direction, and where the line meets coordinate 0 of a leading axis.
    #[inline(always)]
    pub(in crate::arrow) fn line_of(&self, from: G::Cell, arrow: Arrow<G>) -> u64 {
        let size = self.shape.size();
        // A flat axis leads if one moves, since its coordinate orders the line.
        let rank = |axis: usize| arrow.step(axis).abs() * if G::wraps(axis) { 1 } else { 2 };
        let lead = Shape::<G>::axes()
            .fold(0, |lead, axis| if rank(axis) > rank(lead) { axis } else { lead });
        let mut line = arrow.index() as u64;
        for other in Shape::<G>::axes().skip(1) {
            let axis = other - usize::from(other <= lead);
            let slope = arrow.step(axis) * arrow.step(lead);
            let intercept = from[axis] as isize - slope * from[lead] as isize;
            let place = if G::wraps(axis) {
                self.shape.modulo(intercept)
            } else {
                (intercept + size as isize * isize::from(slope > 0)) as usize
            };
            line = line * 2 * size as u64 + place as u64;
        }
        line
    }
}
