//! The first stage of the search: iterative deepening that looks two moves ahead.
//!
//! Only cells on the lines through the goal can win, and a ray crosses those lines in at most four
//! cells unless it runs along one. So whether a cell wins in two moves takes constant time.

use super::leads_to;
use crate::arrow::{Arrow, Board, Cell, Geometry, Heading, MAX_CELLS, Shape};

/// The probe may test one cell in this many, which keeps its cost a fraction of a sweep's.
const CELLS_PER_TEST: usize = 16;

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
    deepen(board, trail)
}

fn deepen<B: Board + ?Sized>(board: &B, trail: impl FnMut(Cell<B>)) -> Verdict {
    let shape = board.shape();
    // A survey's board may be too large to sweep. It is random, so the probe does not fail it.
    let cells = shape.cell_count();
    let budget = if cells > MAX_CELLS { i64::MAX } else { (cells / CELLS_PER_TEST) as i64 };
    let mut probe = Probe { board, shape, budget, trail };
    if probe.wins_in_two(shape.start()) {
        return Verdict::Won { moves: 2 };
    }
    for depth in 1..=MAX_DEPTH {
        if probe.wins_beyond(shape.start(), depth) {
            return Verdict::Won { moves: depth + 2 };
        }
        if probe.budget < 0 {
            break;
        }
    }
    Verdict::Undecided
}

struct Probe<'a, B: Board + ?Sized, T> {
    board: &'a B,
    shape: Shape<B::Geometry>,
    /// How many more cells may be tested.
    budget: i64,
    trail: T,
}

impl<B: Board + ?Sized, T: FnMut(Cell<B>)> Probe<'_, B, T> {
    /// Whether a cell `depth` moves after `from` wins in two more.
    fn wins_beyond(&mut self, from: Cell<B>, depth: usize) -> bool {
        let Some(arrow) = self.board.arrow(from) else { return false };
        for steps in 1..self.shape.reach(from, arrow) + 1 {
            self.budget -= 1;
            if self.budget < 0 {
                return false;
            }
            let next = self.shape.advance(from, arrow, steps);
            let wins = match depth {
                1 => self.wins_in_two(next),
                // An arrow like the last one reaches nothing new.
                _ => self.board.arrow(next) != Some(arrow) && self.wins_beyond(next, depth - 1),
            };
            if wins {
                (self.trail)(from);
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn wins_in_two(&mut self, from: Cell<B>) -> bool {
        let (board, shape) = (self.board, self.shape);
        let Some(arrow) = board.arrow(from) else { return false };
        let reach = shape.reach(from, arrow);
        if reach == 0 {
            return false;
        }
        let wins =
            |steps: &usize| leads_to(board, shape.advance(from, arrow, *steps), shape.goal());
        let winner = match crossings(shape, from, arrow) {
            Some(crossings) => {
                crossings.into_iter().filter(|steps| (1..=reach).contains(steps)).find(wins)
            }
            None => {
                self.budget -= reach as i64;
                (1..reach + 1).find(wins)
            }
        };
        let Some(steps) = winner else { return false };
        (self.trail)(shape.advance(from, arrow, steps));
        (self.trail)(from);
        true
    }
}

/// Numbers of steps that include all at which a ray meets a line through the goal, or `None` if it
/// may run along one.
///
/// On such a line, any two offsets `x` and `y` from the goal satisfy one of `x = 0`, `y = 0`,
/// `x = y` and `x = −y`. Solving these modulo the size serves wrapped and flat axes alike.
#[inline(always)]
fn crossings<G: Geometry>(shape: Shape<G>, from: G::Cell, arrow: Arrow<G>) -> Option<[usize; 4]> {
    let offset =
        |axis: usize| (from[axis] as isize - shape.goal()[axis] as isize, arrow.step(axis));
    let moving = Shape::<G>::axes().find(|&axis| arrow.step(axis) != 0)?;
    let (x, dx) = offset(moving);
    Shape::<G>::axes().filter(|&axis| axis != moving).find_map(|axis| {
        let (y, dy) = offset(axis);
        let solve = |value, slope| steps_to_zero(shape, value, slope);
        Some([solve(x, dx)?, solve(y, dy)?, solve(x - y, dx - dy)?, solve(x + y, dx + dy)?])
    })
}

/// The `steps` that make `value + slope * steps` a multiple of the size: 0 if none does, and `None`
/// if all do. The slope is at most 2 either way, and the size is odd.
#[inline(always)]
fn steps_to_zero<G: Geometry>(shape: Shape<G>, value: isize, slope: isize) -> Option<usize> {
    let size = shape.size();
    let needed = if slope < 0 { value } else { -value };
    let needed = shape.modulo(needed + if needed < 0 { size as isize } else { 0 });
    match slope {
        0 => (needed != 0).then_some(0),
        -1 | 1 => Some(needed),
        _ => Some((needed + size * (needed % 2)) / 2),
    }
}
