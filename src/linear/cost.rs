//! Rough running times, in nanoseconds on one core, by which a method is chosen.

use super::block::Block;
use super::direct::Ordering;
use crate::numeric::sum;

/// The most multiplications that an elimination may take: minutes of work.
const MAX_MULTIPLICATIONS: f64 = 4e12;

/// The most entries that factors may have: 4 GB.
const MAX_ENTRIES: f64 = 5e8;

/// The most time that one iteration may take before it is given up.
const MAX_ITERATION: f64 = 3e9;

/// The sweeps that a chain needs if every state is a few moves from every other.
const FEWEST_SWEEPS: usize = 30;

/// What a multilevel iteration typically costs, in sweeps, with its set-up.
pub(super) const MULTILEVEL_SWEEPS: usize = 200;

const SAMPLED_ROWS: usize = 4_096;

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

/// The most cycles that one multilevel iteration may take.
pub(super) fn most_cycles(block: &Block) -> usize {
    most_sweeps(block).min(600)
}

pub(super) fn anchored_iteration(block: &Block) -> f64 {
    10.0 * MULTILEVEL_SWEEPS as f64 * sweep(block) + 1e8
}

/// Each anchor costs an iteration, and a few digits.
pub(super) fn most_anchors(block: &Block) -> usize {
    ((10.0 * MAX_ITERATION / anchored_iteration(block)) as usize).clamp(6, 64)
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
    /// About how often a move leads to an earlier state. A sweep follows the others all the way.
    backward: f64,
}

impl Outline {
    pub(super) fn new(block: &Block) -> Self {
        let mut seen = block.pinned.clone();
        let mut level: Vec<usize> = block.free_states().take(1).collect();
        let mut next = Vec::new();
        let (mut depth, mut width) = (0, 0);
        while !level.is_empty() {
            (depth, width) = (depth + 1, width.max(level.len()));
            for state in level.drain(..) {
                let targets = block.rows.row(state).0.iter().map(|&to| to as usize);
                next.extend(targets.filter(|&to| !std::mem::replace(&mut seen[to], true)));
            }
            std::mem::swap(&mut level, &mut next);
        }
        let back = |state: usize| {
            block.moves(state).filter(|&(to, _)| to < state).map(|(_, weight)| weight).sum::<f64>()
                / block.pivot(state)
        };
        let sample = (0..block.len())
            .step_by((block.len() / SAMPLED_ROWS) | 1)
            .filter(|&state| !block.pinned[state]);
        let sample = sample
            .take(SAMPLED_ROWS * usize::from(depth > FEWEST_SWEEPS))
            .map(back)
            .collect::<Vec<_>>();
        Self {
            depth,
            width,
            backward: if sample.is_empty() { 1.0 } else { sum(&sample) / sample.len() as f64 },
        }
    }

    pub(super) fn sweeps(&self) -> usize {
        FEWEST_SWEEPS + (2.0 * self.depth as f64 * (4.0 * self.backward).min(1.0)) as usize
    }

    pub(super) fn sparse_elimination(&self, block: &Block) -> f64 {
        ordering(block) + PER_MULTIPLICATION * 20.0 * (self.width as f64).powi(3)
    }
}
