//! The baseline for arrow boards: random bytes filled in bulk, and a breadth-first search along
//! rays that stops as soon as it sees the centre.

use boardmath::prelude::*;
use boardmath::rand::Rng;

/// Searches boards of one byte a cell in `D` dimensions, flat or with every axis wrapped.
pub struct Plain<const D: usize, const WRAPS: bool> {
    size: usize,
    /// The steps that each byte stands for.
    steps: [[i32; D]; 256],
}

impl<const D: usize, const WRAPS: bool> Plain<D, WRAPS> {
    pub fn new(size: usize) -> Self {
        let steps =
            std::array::from_fn(|byte| Direction::<D>::from_index(byte).steps().map(i32::from));
        Self { size, steps }
    }

    pub fn random_length(&self, rng: &mut impl Rng) -> Option<usize> {
        let mut cells = vec![0; self.size.pow(D as u32)];
        rng.fill_bytes(&mut cells);
        self.length(&cells)
    }

    pub fn length(&self, cells: &[u8]) -> Option<usize> {
        let size = self.size as i32;
        let index_of = |cell: [i32; D]| cell.iter().fold(0, |index, &c| index * size + c) as usize;
        let mut seen = vec![false; cells.len()];
        let mut queue = std::collections::VecDeque::from([([0; D], 0u32)]);
        seen[0] = true;
        while let Some((from, distance)) = queue.pop_front() {
            let steps = self.steps[usize::from(cells[index_of(from)])];
            let mut cell = from;
            for _ in 1..size {
                for (coordinate, step) in cell.iter_mut().zip(steps) {
                    *coordinate += step;
                    if WRAPS && !(0..size).contains(coordinate) {
                        *coordinate -= step * size;
                    }
                }
                if !cell.iter().all(|coordinate| (0..size).contains(coordinate)) {
                    break;
                }
                let index = index_of(cell);
                if index == cells.len() / 2 {
                    return Some(distance as usize + 1);
                }
                if !seen[index] {
                    seen[index] = true;
                    queue.push_back((cell, distance + 1));
                }
            }
        }
        None
    }
}
