//! The second stage of the search: breadth first, scanning each cell at most once per direction.

use std::ops::Range;

use super::lines::Lines;
use crate::arrow::{Arrow, Board, Geometry, Heading, Shape};

/// The numbers of the cells at each distance from where a search began.
pub(super) struct Layers {
    cells: Vec<u32>,
    /// Layer `k` is `cells[bounds[k]..bounds[k + 1]]`.
    bounds: Vec<u32>,
}

impl Layers {
    /// The layers from the start up to the goal's, which may be cut short; `None` if the board is
    /// unsolvable.
    #[inline(never)]
    pub(super) fn up_to_goal<B: Board + ?Sized>(board: &B) -> Option<Self> {
        let goal = board.shape().index_of(board.shape().goal());
        let sweep = Sweep::forward(board, |sweep| sweep.seen[goal]);
        sweep.seen[goal].then_some(sweep.layers)
    }

    /// Every cell that the start leads to within `moves` moves.
    pub(super) fn within<B: Board + ?Sized>(board: &B, moves: usize) -> Self {
        Sweep::forward(board, |sweep| sweep.layers.depth() >= moves).layers
    }

    /// Every cell that leads to the goal.
    pub(super) fn from_goal<B: Board + ?Sized>(board: &B) -> Self {
        let shape = board.shape();
        let sweep = Sweep::run(
            shape,
            shape.goal(),
            |_| false,
            |sweep, cell| {
                for arrow in Arrow::<B::Geometry>::all() {
                    let unswept = sweep.lines.claim(cell, arrow.opposite());
                    sweep.scan(cell, arrow.opposite(), 0..unswept, |from| {
                        board.arrow(from) == Some(arrow)
                    });
                }
            },
        );
        sweep.layers
    }

    /// The distance of the last layer.
    pub(super) fn depth(&self) -> usize {
        self.bounds.len() - 2
    }

    pub(super) fn cells(&self) -> &[u32] {
        &self.cells
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        self.bounds.windows(2).map(|bounds| &self.cells[bounds[0] as usize..bounds[1] as usize])
    }
}

struct Sweep<G: Geometry> {
    shape: Shape<G>,
    lines: Lines<G>,
    seen: Vec<bool>,
    /// Its cells are the queue, with room for every cell and one more.
    layers: Layers,
    queued: usize,
}

impl<G: Geometry> Sweep<G> {
    fn forward<B: Board<Geometry = G> + ?Sized>(
        board: &B,
        is_done: impl Fn(&Self) -> bool,
    ) -> Self {
        let shape = board.shape();
        Self::run(shape, shape.start(), is_done, |sweep, cell| {
            if let Some(arrow) = board.arrow(cell) {
                let unswept = sweep.lines.claim(cell, arrow);
                if unswept > 0 {
                    let swept = sweep.lines.swept_against(cell, arrow);
                    sweep.scan(cell, arrow, swept..unswept, |_| true);
                }
            }
        })
    }

    /// Calls `expand` on each cell in order of distance from `origin`, until `is_done`.
    #[inline(always)]
    fn run(
        shape: Shape<G>,
        origin: G::Cell,
        is_done: impl Fn(&Self) -> bool,
        mut expand: impl FnMut(&mut Self, G::Cell),
    ) -> Self {
        let layers = Layers { cells: vec![0; shape.cell_count() + 1], bounds: vec![0] };
        let seen = vec![false; shape.cell_count()];
        let mut sweep = Self { shape, lines: Lines::new(shape), seen, layers, queued: 1 };
        sweep.layers.cells[0] = shape.index_of(origin) as u32;
        sweep.seen[shape.index_of(origin)] = true;

        let mut layer = 0..1;
        while !layer.is_empty() {
            sweep.layers.bounds.push(layer.end as u32);
            for place in layer.clone() {
                if is_done(&sweep) {
                    break;
                }
                let cell = shape.cell_at(sweep.layers.cells[place] as usize);
                expand(&mut sweep, cell);
            }
            layer = layer.end..sweep.queued;
        }
        sweep.layers.cells.truncate(sweep.queued);
        sweep
    }

    /// Queues the unseen cells in a stretch of a ray that `accept` lets in.
    #[inline(always)]
    fn scan(
        &mut self,
        from: G::Cell,
        arrow: Arrow<G>,
        stretch: Range<usize>,
        accept: impl Fn(G::Cell) -> bool,
    ) {
        let (shape, seen, queue) = (self.shape, &mut self.seen[..], &mut self.layers.cells[..]);
        let mut queued = self.queued;
        for steps in stretch.start + 1..stretch.end + 1 {
            let cell = shape.advance(from, arrow, steps);
            let index = shape.index_of(cell);
            // Always write, and keep the entry only if it is new: no branch to mispredict.
            let accepted = accept(cell);
            queue[queued] = index as u32;
            queued += usize::from(accepted & !seen[index]);
            seen[index] |= accepted;
        }
        self.queued = queued;
    }
}
