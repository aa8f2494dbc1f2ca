//! The search on boards whose cells fit the bits of one integer: a whole ray is swept at once.

use crate::arrow::{Arrow, Board, Coordinates, Geometry, Heading, Shape};
use crate::threads::Shared;

/// A set of cells, one bit for each.
type Cells = u128;

const MAX_AXES: usize = 4;
const MAX_SIZE: usize = 11;

/// Every ray of a shape. It holds nothing of any board's arrows.
struct Rays {
    coordinates: Vec<[u8; MAX_AXES]>,
    /// By cell, then by direction.
    rays: Vec<Cells>,
}

impl Rays {
    #[inline]
    fn of<G: Geometry>(shape: Shape<G>) -> &'static Self {
        /// By size, then by a 1 followed by one bit for each axis, set if it wraps.
        static KNOWN: [[Shared<Rays>; 2 << MAX_AXES]; MAX_SIZE / 2] =
            [const { [const { Shared::new() }; 2 << MAX_AXES] }; MAX_SIZE / 2];
        let geometry =
            Shape::<G>::axes().fold(1, |bits, axis| 2 * bits + usize::from(G::wraps(axis)));
        KNOWN[shape.size() / 2 - 1][geometry].get_or_init(|| Self::new(shape))
    }

    fn new<G: Geometry>(shape: Shape<G>) -> Self {
        let narrow = |cell: G::Cell| {
            std::array::from_fn(|axis| cell.as_ref().get(axis).map_or(0, |&value| value as u8))
        };
        let ray = move |cell, arrow| shape.ray(cell, arrow).fold(0, |ray, to| ray | bit(shape, to));
        let rays = |cell| Arrow::<G>::all().map(move |arrow| ray(cell, arrow));
        Self {
            coordinates: shape.cells().map(narrow).collect(),
            rays: shape.cells().flat_map(rays).collect(),
        }
    }
}

#[inline]
fn bit<G: Geometry>(shape: Shape<G>, cell: G::Cell) -> Cells {
    Cells::checked_shl(1, shape.index_of(cell) as u32).unwrap_or(0)
}

#[inline]
pub(super) fn fits<G: Geometry>(shape: Shape<G>) -> bool {
    shape.size() <= MAX_SIZE && shape.cell_count() <= Cells::BITS as usize
}

/// The length of a board that [`fits`].
pub(super) fn length<G: Geometry>(
    shape: Shape<G>,
    board: &(impl Board<Geometry = G> + ?Sized),
) -> Option<usize> {
    let Rays { coordinates, rays } = Rays::of(shape);
    let goal = bit(shape, shape.goal());
    let (mut frontier, mut seen, mut moves) = (bit(shape, shape.start()), 0, 0);
    while frontier & goal == 0 {
        seen |= frontier;
        let mut reached = 0;
        while frontier != 0 {
            let index = frontier.trailing_zeros() as usize;
            frontier &= frontier - 1;
            let cell = G::Cell::from_fn(|axis| coordinates[index][axis].into());
            if let Some(arrow) = board.arrow(cell) {
                reached |= rays[index * Arrow::<G>::COUNT + arrow.index()];
            }
        }
        frontier = reached & !seen;
        if frontier == 0 {
            return None;
        }
        moves += 1;
    }
    Some(moves)
}
