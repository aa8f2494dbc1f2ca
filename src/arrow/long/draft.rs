//! A path under construction, as the searches see it.

use crate::arrow::{Arrow, ArrowError, Geometry, Heading, Shape};

/// The most cells times directions that a search or a puzzle may span: size 2,047 in the plane and
/// on the torus, and 107 for a cube.
pub const MAX_SEARCH_RAYS: usize = 1 << 25;

/// One way to lengthen a draft. Only the draft that offered it knows what the number means.
pub(super) type Step = u32;

/// What a step would use up.
pub(super) struct Price {
    /// The worth of what it takes, lost for good.
    pub(super) cost: i64,
    /// A discount for the choices that it opens, which holds for this step alone.
    pub(super) discount: i64,
    /// The exclusive or of a random word for each thing taken.
    pub(super) fingerprint: u64,
}

/// A partial path that meets the ray condition. Each step takes at least one thing from a finite
/// stock, of cells or of lines, and the next step starts from one of the things just taken.
pub(super) trait Draft {
    /// The cell type of the board.
    type Cell;

    /// The widest beam that is worth running. A larger budget buys more runs.
    const MOST_WIDTH: u64;

    /// Lists the steps to consider next. Some may prove illegal.
    fn steps(&self, visit: impl FnMut(Step));

    /// The price of a step. `None` if it is illegal, or perhaps if it is above `limit`.
    fn price(&self, step: Step, limit: i64) -> Option<Price>;

    /// How far apart, in the units of a price, two drafts can be and still be equally promising.
    fn uncertainty(&self) -> i64;

    /// Takes a legal step.
    fn advance(&mut self, step: Step);

    /// Takes back the latest step.
    fn retreat(&mut self);

    /// Whether one more move completes the path.
    fn can_finish(&self) -> bool;

    /// The whole path, from start to goal, after `steps` have led to a draft that can finish.
    fn finish(&self, steps: &[Step]) -> Vec<Self::Cell>;
}

/// The path that `steps` give from an empty draft, which is left empty again.
pub(super) fn replay<D: Draft>(draft: &mut D, steps: &[Step]) -> Vec<D::Cell> {
    steps.iter().for_each(|&step| draft.advance(step));
    let path = draft.finish(steps);
    steps.iter().for_each(|_| draft.retreat());
    path
}

/// The shape of a board that is small enough to search.
pub(super) fn searchable<G: Geometry>(size: usize) -> Result<Shape<G>, ArrowError> {
    Shape::with_cell_limit(size, (MAX_SEARCH_RAYS / Arrow::<G>::COUNT) as u64)
}

/// What the steps so far have taken from the stock, in order.
pub(super) struct Taken {
    items: Vec<u32>,
    /// Where the items of each step begin.
    marks: Vec<usize>,
}

impl Taken {
    pub(super) fn new() -> Self {
        Self { items: Vec::new(), marks: Vec::new() }
    }

    pub(super) fn begin_step(&mut self) {
        self.marks.push(self.items.len());
    }

    pub(super) fn push(&mut self, item: u32) {
        self.items.push(item);
    }

    /// The items of the latest step, or those taken before the first.
    pub(super) fn latest(&self) -> &[u32] {
        &self.items[self.marks.last().copied().unwrap_or(0)..]
    }

    /// Forgets the latest step, and yields its items, last first.
    pub(super) fn end_step(&mut self) -> impl Iterator<Item = u32> {
        let mark = self.marks.pop().unwrap_or(self.items.len());
        self.items.drain(mark..).rev()
    }
}
