//! Rough running times, in nanoseconds on one core, by which a method is chosen.

use super::block::Block;
use super::direct::Ordering;

/// The most multiplications that an elimination may take: minutes of work.
const MAX_MULTIPLICATIONS: f64 = 4e12;

/// The most entries that factors may have: 4 GB.
const MAX_ENTRIES: f64 = 5e8;

/// The most time that one iteration may take before it is given up.
const MAX_ITERATION: f64 = 2e10;

/// The sweeps that a chain needs if every state is a few moves from every other.
const FEWEST_SWEEPS: usize = 30;

const PER_MULTIPLICATION: f64 = 0.05;

pub(super) fn sweep(block: &Block) -> f64 {
    0.5 * block.rows.entry_count() as f64 + 4.0 * block.len() as f64
}

pub(super) fn shortest_iteration(block: &Block) -> f64 {
    FEWEST_SWEEPS as f64 * sweep(block)
}

/// The most sweeps that one iteration may take.
pub(super) fn most_sweeps(block: &Block) -> usize {
    ((MAX_ITERATION / sweep(block)) as usize).clamp(10 * FEWEST_SWEEPS, 1000 + 20 * block.len())
}

/// Infinite if it is past the limits.
pub(super) fn dense_elimination(block: &Block) -> f64 {
    let states = block.len() as f64;
    elimination(states.powi(3) / 3.0, states.powi(2), 2.0)
}

/// Infinite if it is past the limits.
pub(super) fn sparse_elimination(ordering: &Ordering) -> f64 {
    elimination(ordering.multiplications, ordering.entries, 8.0)
}

fn elimination(multiplications: f64, entries: f64, per_entry: f64) -> f64 {
    if multiplications > MAX_MULTIPLICATIONS || entries > MAX_ENTRIES {
        return f64::INFINITY;
    }
    PER_MULTIPLICATION * multiplications + per_entry * entries
}

pub(super) fn ordering(block: &Block) -> f64 {
    100.0 * block.rows.entry_count() as f64
}

/// The outline of a breadth-first search, which foretells both costs: iteration must carry values
/// across its depth, and elimination must cut through its width.
#[derive(Debug)]
pub(super) struct Outline {
    depth: usize,
    width: usize,
}

impl Outline {
    pub(super) fn new(block: &Block) -> Self {
        let mut seen = block.pinned.clone();
        let mut level: Vec<usize> = block.free_states().take(1).collect();
        let mut next = Vec::new();
        let mut outline = Self { depth: 0, width: 0 };
        while !level.is_empty() {
            outline = Self { depth: outline.depth + 1, width: outline.width.max(level.len()) };
            for state in level.drain(..) {
                let targets = block.rows.row(state).0.iter().map(|&to| to as usize);
                next.extend(targets.filter(|&to| !std::mem::replace(&mut seen[to], true)));
            }
            std::mem::swap(&mut level, &mut next);
        }
        outline
    }

    pub(super) fn sweeps(&self) -> usize {
        FEWEST_SWEEPS + 2 * self.depth
    }

    pub(super) fn sparse_elimination(&self, block: &Block) -> f64 {
        ordering(block) + PER_MULTIPLICATION * 5.0 * (self.width as f64).powi(3)
    }
}
