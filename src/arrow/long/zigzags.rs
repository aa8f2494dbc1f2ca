//! Long paths on large boards in the plane: zigzags across the board, joined by a greedy search.
//!
//! The zigzags are the staircases of Theorem 3, turned by 45° so that they fill the square. They
//! move along diagonals, and so keep to one colour of the chessboard. Those on one colour run east
//! and those on the other run west, so no move is spent on going back. Within a colour, zigzag
//! (i, j) uses the falling diagonals of class i and the rising ones of class j, modulo the stride,
//! and lies i − j bands below the centre. Played by increasing i + j, none points at a later one.
//!
//! The constants are fitted to the lengths reached.

use super::link::join;
use crate::arrow::{Plane, Shape};

/// The length of a move, per square root of the size.
const STRIDE: f64 = 0.85;

/// The margin that the last zigzag leaves on each side for its links, in strides. It widens from
/// nothing, so that each link finds columns that earlier ones could not use.
const LAST_MARGIN: f64 = 7.5;

/// The width of the search for links, times the size, and the width past which it gains little.
const EFFORT: usize = 24_000;
const MOST_WIDTH: usize = 8;

/// A path of about 1.5·n^1.5 moves, for a size in the hundreds or more.
pub(super) fn zigzag_path(shape: Shape<Plane>) -> Vec<[usize; 2]> {
    let stride = (STRIDE * (shape.size() as f64).sqrt()).round() as usize;
    let width = (EFFORT / shape.size()).clamp(1, MOST_WIDTH);
    join(shape, &plan(shape, stride), stride, width)
}

/// The corners of each zigzag, in the order of play. The last one ends on the goal.
fn plan(shape: Shape<Plane>, stride: usize) -> Vec<Vec<[usize; 2]>> {
    let (size, stride) = (shape.size() as isize, stride as isize);
    let (middle, last) = (size / 2, stride - 1);
    let top = |(i, j): (isize, isize)| middle + (i - j) * (stride + 1);
    let mut classes: Vec<_> = (0..stride).flat_map(|i| (0..stride).map(move |j| (i, j))).collect();
    classes.retain(|&class| (0..size - stride).contains(&top(class)));
    // Down the board and up again by turns, so that each zigzag is next to the one before.
    classes.sort_unstable_by_key(|&(i, j)| (i + j, if (i + j) % 2 == 0 { i } else { j }));

    let mut zigzags = Vec::new();
    for (place, &(i, j)) in classes.iter().enumerate() {
        let done = place as f64 / classes.len() as f64;
        let margin = 1 + (LAST_MARGIN * done * stride as f64) as isize;
        // The last class has an upper corner on the centre.
        let upper_column = middle + stride * (i - j) + 2 * last - (i + j);
        let corners = |shift: isize| {
            let first = margin + (upper_column + shift - margin).rem_euclid(stride);
            (first..size - margin).step_by(stride as usize).map(move |column| {
                let drop = (column - upper_column - shift).rem_euclid(2 * stride);
                [(top((i, j)) + drop) as usize, column as usize]
            })
        };
        let mirrored = |[row, column]: [usize; 2]| [row, shape.size() - 1 - column];
        zigzags.push(corners(1).collect::<Vec<_>>());
        zigzags.push(corners(0).map(mirrored).collect());
    }
    if let Some(last) = zigzags.last_mut() {
        last.retain(|cell| cell[1] > shape.goal()[1]);
        last.push(shape.goal());
    }
    zigzags
}
