//! Whether a cell wins in two moves, in constant time.
//!
//! Only cells on the lines through the goal can win, and a ray crosses those lines in at most four
//! cells unless it runs along one.

use std::hint::select_unpredictable;

use crate::arrow::{Arrow, Board, Cell, Geometry, Heading, Shape};

/// A number of steps along the ray from `from` to a cell that points at the goal, or 0 if there is
/// none. Cells that are read one by one are charged to `budget`.
#[inline(always)]
pub(super) fn steps_to_winner<B: Board + ?Sized>(
    board: &B,
    from: Cell<B>,
    arrow: Arrow<B::Geometry>,
    budget: &mut i64,
) -> usize {
    // In two dimensions each direction gets its own copy, in which most of the arithmetic folds away.
    macro_rules! by_direction {
        ($($index:literal)*) => {
            match arrow.index() {
                $($index => look_along(board, from, Heading::from_index($index), budget),)*
                _ => 0,
            }
        };
    }
    if const { Arrow::<B::Geometry>::COUNT == 8 } {
        by_direction!(0 1 2 3 4 5 6 7)
    } else {
        look_along(board, from, arrow, budget)
    }
}

#[inline(always)]
fn look_along<B: Board + ?Sized>(
    board: &B,
    from: Cell<B>,
    arrow: Arrow<B::Geometry>,
    budget: &mut i64,
) -> usize {
    let shape = board.shape();
    let reach = shape.reach(from, arrow);
    if reach == 0 {
        return 0;
    }
    let Some([first, second, third, fourth]) = crossings(shape, from, arrow) else {
        *budget -= reach as i64;
        return scan_for_winner(board, from, arrow);
    };
    let first = if_winner(board, from, arrow, first, reach);
    let second = if_winner(board, from, arrow, second, reach);
    let third = if_winner(board, from, arrow, third, reach);
    let fourth = if_winner(board, from, arrow, fourth, reach);
    first.max(second).max(third).max(fourth)
}

/// `steps` if they lead to a cell of the ray that points at the goal, and otherwise 0.
#[inline(always)]
fn if_winner<B: Board + ?Sized>(
    board: &B,
    from: Cell<B>,
    arrow: Arrow<B::Geometry>,
    steps: usize,
    reach: usize,
) -> usize {
    if steps == 0 || steps > reach {
        return 0;
    }
    let shape = board.shape();
    let wins = super::leads_to(board, shape.advance(from, arrow, steps), shape.goal());
    select_unpredictable(wins, steps, 0)
}

#[cold]
fn scan_for_winner<B: Board + ?Sized>(
    board: &B,
    from: Cell<B>,
    arrow: Arrow<B::Geometry>,
) -> usize {
    let shape = board.shape();
    let winner = shape.ray(from, arrow).position(|cell| super::leads_to(board, cell, shape.goal()));
    winner.map_or(0, |place| place + 1)
}

/// Numbers of steps that include all at which a ray meets a line through the goal, or `None` if it
/// may run along one.
///
/// On such a line, any two offsets `x` and `y` from the goal satisfy one of `x = 0`, `y = 0`,
/// `x = y` and `x = −y`.
#[inline(always)]
fn crossings<G: Geometry>(shape: Shape<G>, from: G::Cell, arrow: Arrow<G>) -> Option<[usize; 4]> {
    let goal = shape.goal();
    let offset = |axis: usize| from[axis] as isize - goal[axis] as isize;
    let (mut x, mut dx, mut x_wraps) = (0, 0, false);
    for axis in Shape::<G>::axes() {
        let moves = arrow.step(axis) != 0;
        (x, dx, x_wraps) = select_unpredictable(
            moves,
            (offset(axis), arrow.step(axis), G::wraps(axis)),
            (x, dx, x_wraps),
        );
    }
    // With `x` along a moving axis, any other axis will do unless an equation holds all the way.
    for axis in Shape::<G>::axes() {
        let (y, dy) = (offset(axis), arrow.step(axis));
        let wraps = x_wraps || G::wraps(axis);
        let crossings = [
            steps_to_zero(shape, wraps, x, dx),
            steps_to_zero(shape, wraps, y, dy),
            steps_to_zero(shape, wraps, x - y, dx - dy),
            steps_to_zero(shape, wraps, x + y, dx + dy),
        ];
        if let [Some(first), Some(second), Some(third), Some(fourth)] = crossings {
            return Some([first, second, third, fourth]);
        }
    }
    None
}

/// The only number of steps that can make `value + slope * steps` zero, modulo the size if it
/// `wraps`, or `None` if every number does. The slope is at most 2 either way, and the size is odd.
#[inline(always)]
fn steps_to_zero<G: Geometry>(
    shape: Shape<G>,
    wraps: bool,
    value: isize,
    slope: isize,
) -> Option<usize> {
    let size = shape.size();
    let needed = if slope < 0 { value } else { -value };
    let needed = match wraps {
        true => shape.modulo(needed + if needed < 0 { size as isize } else { 0 }),
        false => needed as usize,
    };
    let half = if wraps { (needed + size * (needed % 2)) / 2 } else { needed / 2 };
    let steps = select_unpredictable(slope.abs() == 2, half, needed * usize::from(slope != 0));
    ((slope != 0) | (needed != 0)).then_some(steps)
}
