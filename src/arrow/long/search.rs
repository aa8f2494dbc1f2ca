//! The budgeted and the exhaustive search for long boards.

use super::backward::Backward;
use super::beam::Beam;
use super::draft::{Draft, Step, replay, searchable};
use super::forward::Forward;
use super::path::Path;
use crate::arrow::hash::board_key;
use crate::arrow::{ArrowBoard, ArrowError, Geometry, Grid, Shape};

/// The largest budget of [`Grid::search_long`]: some days of work.
pub const MAX_SEARCH_BUDGET: u64 = 1_000_000_000_000;

/// The largest size for [`ArrowBoard::longest`].
pub const MAX_LONGEST_PLANE: usize = 9;

/// The first run is narrow: it tells how deep a run goes, and so how wide the budget lets one be.
const PILOT_WIDTH: usize = 6;

/// Enough to find a long path, from which the exhaustive search prunes well.
const HEAD_START_BUDGET: u64 = 200_000;

/// Whether drafts should grow back from the goal, which suits boards where every line is a loop.
pub(super) fn grows_backward<G: Geometry>() -> bool {
    Shape::<G>::axes().all(G::wraps)
}

impl<G: Geometry> Grid<G> {
    /// Searches for a long board. One `budget` and `seed` give one board on every platform.
    ///
    /// This is a beam search over paths, on one thread. It examines about `budget` partial paths,
    /// about a million each second at size 101, and always completes one narrow pass. More
    /// budget gives longer boards on the whole, though not every time. In the plane past size 601,
    /// [`ArrowBoard::long`] is quicker and does better than a small budget.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert!(ArrowBoard::search_long(21, 50_000, 1)?.length() > Some(200));
    /// assert_eq!(TorusBoard::search_long(7, 50_000, 1)?.length(), Some(4 * 7 - 7));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `size` is even, below 3 or past [`MAX_SEARCH_RAYS`](super::MAX_SEARCH_RAYS), or `budget`
    /// is past [`MAX_SEARCH_BUDGET`].
    pub fn search_long(size: usize, budget: u64, seed: u64) -> Result<Self, ArrowError> {
        let shape = searchable::<G>(size)?;
        if budget > MAX_SEARCH_BUDGET {
            return Err(ArrowError::BudgetTooLarge { budget, limit: MAX_SEARCH_BUDGET });
        }
        Path::new(shape, long_path(shape, budget, seed))?.board()
    }
}

impl ArrowBoard {
    /// A longest board of its size, proved so by exhaustive search: the lengths are 7, 18, 35 and
    /// 57 at sizes 3, 5, 7 and 9. Size 9 takes about twenty seconds; [`long`](Self::long) has
    /// the same lengths at once.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// assert_eq!(ArrowBoard::longest(5)?.length(), Some(18));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `size` is even, below 3 or past [`MAX_LONGEST_PLANE`].
    pub fn longest(size: usize) -> Result<Self, ArrowError> {
        let shape = Shape::with_cell_limit(size, MAX_LONGEST_PLANE.pow(2) as u64)?;
        let mut draft = Forward::new(shape);
        let mut rules = draft.rules();
        // The two steps from the start, east and south, are mirror images.
        rules.steps[shape.index_of(shape.start())].pop();
        let head_start = spend(&mut draft, HEAD_START_BUDGET, 0);
        Path::new(shape, replay(&mut draft, &rules.longest(head_start)))?.board()
    }
}

pub(super) fn long_path<G: Geometry>(shape: Shape<G>, budget: u64, seed: u64) -> Vec<G::Cell> {
    fn grow<D: Draft>(mut draft: D, budget: u64, seed: u64) -> Vec<D::Cell> {
        let steps = spend(&mut draft, budget, seed);
        replay(&mut draft, &steps)
    }
    if grows_backward::<G>() {
        grow(Backward::new(shape), budget, seed)
    } else {
        grow(Forward::new(shape), budget, seed)
    }
}

/// Runs the widest beams that the budget pays for.
fn spend<D: Draft>(draft: &mut D, mut budget: u64, seed: u64) -> Vec<Step> {
    let (mut best, mut width) = (Vec::new(), PILOT_WIDTH);
    for number in 0.. {
        let key = board_key(seed, number);
        let most_work = if number == 0 { u64::MAX } else { budget + budget / 4 };
        let noise = draft.uncertainty();
        let run = Beam { width, noise, most_steps: usize::MAX, most_work, key }.run(draft);
        budget = budget.saturating_sub(run.work);
        let depth = run.work.div_ceil(width as u64).max(best.len() as u64);
        if run.steps.len() > best.len() {
            best = run.steps;
        }
        // Wider beams go deeper, so the width climbs by stages, each telling the depth anew.
        let affordable = budget / (depth + depth / 16 + 1);
        let stage = if affordable > 256 * width as u64 { affordable / 32 } else { affordable };
        width = stage.min(D::MOST_WIDTH) as usize;
        if run.kept_all || width <= PILOT_WIDTH {
            break;
        }
    }
    best
}
