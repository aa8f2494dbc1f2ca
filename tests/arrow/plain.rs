//! The rules of the game, written as plainly as possible.

use std::collections::{BTreeMap, VecDeque};

use boardmath::arrow::{Cell, Geometry};
use boardmath::prelude::*;

/// A geometry from outside the crate: the east edge is glued to the west edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cylinder;

impl Geometry for Cylinder {
    type Cell = [usize; 2];

    fn wraps(axis: usize) -> bool {
        axis == 1
    }
}

/// Walks a ray one cell at a time.
pub fn moves<B: Board>(board: &B, from: Cell<B>) -> Vec<Cell<B>> {
    let Some(arrow) = board.arrow(from) else { return Vec::new() };
    let size = board.size() as isize;
    let (mut cell, mut ray) = (from, Vec::new());
    loop {
        for axis in 0..from.as_ref().len() {
            let moved = cell[axis] as isize + arrow.step(axis);
            if !B::Geometry::wraps(axis) && !(0..size).contains(&moved) {
                return ray;
            }
            cell[axis] = moved.rem_euclid(size) as usize;
        }
        if cell == from {
            return ray;
        }
        ray.push(cell);
    }
}

/// For each cell that `from` leads to, its distance and its number of shortest routes.
pub fn search<B: Board>(board: &B, from: Cell<B>) -> BTreeMap<Cell<B>, (usize, u128)> {
    let mut found = BTreeMap::from([(from, (0, 1))]);
    let mut queue = VecDeque::from([from]);
    while let Some(cell) = queue.pop_front() {
        let (distance, routes) = found[&cell];
        for next in moves(board, cell) {
            let entry = found.entry(next).or_insert_with(|| {
                queue.push_back(next);
                (distance + 1, 0)
            });
            if entry.0 == distance + 1 {
                entry.1 += routes;
            }
        }
    }
    found
}
