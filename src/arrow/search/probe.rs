//! The first stage of the search: iterative deepening that looks two moves ahead.

use super::look_ahead::steps_to_winner;
use crate::arrow::{Arrow, Board, Cell, Geometry, MAX_CELLS, Shape};

/// Deeper games are left to the sweep, since the probe walks every route to a cell anew.
const MAX_DEPTH: usize = 8;

pub(super) enum Verdict {
    Won { moves: usize },
    Unsolvable,
    Undecided,
}

/// Looks for a shortest game. On a win, `trail` gets its cells but the goal, last first.
#[inline(always)]
pub(super) fn run<B: Board + ?Sized>(board: &B, mut trail: impl FnMut(Cell<B>)) -> Verdict {
    let shape = board.shape();
    let start = shape.start();
    if start == shape.goal() {
        return Verdict::Won { moves: 0 };
    }
    let Some(arrow) = board.arrow(start).filter(|&arrow| shape.reach(start, arrow) > 0) else {
        return Verdict::Unsolvable;
    };
    if shape.aims_at(start, arrow, shape.goal()) {
        trail(start);
        return Verdict::Won { moves: 1 };
    }
    deepen(board, arrow, trail)
}

fn deepen<B: Board + ?Sized>(
    board: &B,
    arrow: Arrow<B::Geometry>,
    trail: impl FnMut(Cell<B>),
) -> Verdict {
    let shape = board.shape();
    let mut probe = Probe { budget: budget(shape), trail };
    if probe.wins_in_two(board, shape.start(), arrow) {
        return Verdict::Won { moves: 2 };
    }
    for depth in 1..=MAX_DEPTH {
        if probe.wins_beyond(board, shape.start(), arrow, depth) {
            return Verdict::Won { moves: depth + 2 };
        }
        if probe.budget < 0 {
            break;
        }
    }
    Verdict::Undecided
}

/// How many cells the probe may test: two faces of the board, or one cell in 64 if that is more,
/// which keeps its cost a fraction of a sweep's.
#[inline]
fn budget<G: Geometry>(shape: Shape<G>) -> i64 {
    let face = Shape::<G>::axes().skip(1).fold(1, |face, _| face * shape.size() as i64);
    match shape.cell_count() {
        cells @ ..=MAX_CELLS => (2 * face).max(cells as i64 / 64),
        // Only a survey's board is too large to sweep. It is random, so the probe settles it.
        _ => i64::MAX,
    }
}

struct Probe<T> {
    /// How many more cells may be tested.
    budget: i64,
    trail: T,
}

impl<T> Probe<T> {
    /// Whether a cell `depth` moves after `from`, which holds `arrow`, wins in two more.
    fn wins_beyond<B>(
        &mut self,
        board: &B,
        from: Cell<B>,
        arrow: Arrow<B::Geometry>,
        depth: usize,
    ) -> bool
    where
        B: Board + ?Sized,
        T: FnMut(Cell<B>),
    {
        let shape = board.shape();
        let reach = shape.reach(from, arrow);
        // Arrows are read one cell early, so that the processor learns sooner which way to branch.
        let read = |steps: usize| board.arrow(shape.advance(from, arrow, steps.min(reach)));
        let mut upcoming = read(1);
        for steps in 1..reach + 1 {
            self.budget -= 1;
            if self.budget < 0 {
                return false;
            }
            let next = shape.advance(from, arrow, steps);
            let Some(turn) = std::mem::replace(&mut upcoming, read(steps + 1)) else { continue };
            let wins = match depth {
                1 => self.wins_in_two(board, next, turn),
                // An arrow like the last one reaches nothing new.
                _ => turn != arrow && self.wins_beyond(board, next, turn, depth - 1),
            };
            if wins {
                (self.trail)(from);
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn wins_in_two<B>(&mut self, board: &B, from: Cell<B>, arrow: Arrow<B::Geometry>) -> bool
    where
        B: Board + ?Sized,
        T: FnMut(Cell<B>),
    {
        let steps = steps_to_winner(board, from, arrow, &mut self.budget);
        if steps > 0 {
            (self.trail)(board.shape().advance(from, arrow, steps));
            (self.trail)(from);
        }
        steps > 0
    }
}
