//! Multiplies a vector by a sparse matrix, step after step, with a proved error bound.

use std::sync::Arc;

use super::block::Block;
use super::chances::Chances;
use super::instants::{Instants, Update};
use super::scaled::{NEGLIGIBLE, flushed};
use crate::linear::Side;
use crate::markov::model::TransitionMatrix;
use crate::numeric::sum;
use crate::threads;

/// The most work that one question may spend on stepping a distribution, counted in transitions
/// followed.
pub(crate) const MAX_STEPPING_WORK: u64 = 30_000_000_000;

/// Rows in a block: few enough that its part of a vector stays in the nearest cache.
const BLOCK_ROWS: usize = 1024;

/// The relative error that steps may gather. The rest of 1e-9 is left for reading the result.
const ERROR_BUDGET: f64 = 9e-10;

/// Few chains can take an entry from negligible to subnormal in this many steps.
const STEPS_PER_FLUSH: u64 = 8;

/// Less work than this in a step does not repay waking other threads.
const PARALLEL_WORK: u64 = 400_000;

#[derive(Debug, Clone)]
pub(crate) struct Stepper {
    blocks: Vec<Block>,
    /// For each block, the blocks of the vector that it reads.
    inputs: Vec<Vec<u32>>,
    /// What passes through instant states: before the product of a distribution, or after that of
    /// values.
    batches: Vec<Batch>,
    side: Side,
    /// How many entries a vector has, and how many with the slots of instant states.
    timed: usize,
    slots: usize,
    /// The most relative error that a step adds to any entry. Nothing is subtracted, so the errors of
    /// successive steps merely add.
    step_error: f64,
}

/// Some updates, with the blocks that they read and those that they write.
#[derive(Debug, Clone)]
struct Batch {
    updates: Vec<Update>,
    inputs: Vec<u32>,
    outputs: Vec<u32>,
}

impl Batch {
    fn new(updates: &[Update]) -> Self {
        let blocks = |slot: fn(&Update) -> u32| {
            let mut blocks: Vec<u32> =
                updates.iter().map(|u| slot(u) / BLOCK_ROWS as u32).collect();
            blocks.dedup();
            blocks.sort_unstable();
            blocks.dedup();
            blocks
        };
        Self { updates: updates.to_vec(), inputs: blocks(|u| u.from), outputs: blocks(|u| u.to) }
    }

    /// Returns the work done.
    fn apply(&self, Blocked { entries, totals }: &mut Blocked) -> u64 {
        if self.inputs.iter().all(|&input| totals[input as usize] == 0.0) {
            return self.inputs.len() as u64;
        }
        let mut has_written = false;
        for &Update { from, to, factor } in &self.updates {
            let value = entries[from as usize];
            if value >= NEGLIGIBLE {
                entries[to as usize] += factor * value;
                has_written = true;
            }
        }
        // From here on, a total only says whether its block is empty.
        self.outputs
            .iter()
            .filter(|_| has_written)
            .for_each(|&output| totals[output as usize] = 1.0);
        self.updates.len() as u64
    }
}

impl Stepper {
    /// It steps a distribution forward if `side` is transposed, and otherwise values back.
    pub(super) fn new(matrix: &TransitionMatrix, instants: &Instants, side: Side) -> Self {
        let matrix = &Chances::new(matrix, instants, side);
        let mut updates = instants.updates.clone();
        if side == Side::Plain {
            updates.reverse();
            updates.iter_mut().for_each(|update| std::mem::swap(&mut update.from, &mut update.to));
        }
        let batches = updates.chunks(BLOCK_ROWS).map(Batch::new).collect();
        let (mut blocks, mut inputs) = (Vec::new(), Vec::new());
        let mut last_reader = vec![usize::MAX; matrix.size().div_ceil(BLOCK_ROWS)];
        for first in (0..matrix.size()).step_by(BLOCK_ROWS) {
            let rows = first..matrix.size().min(first + BLOCK_ROWS);
            let columns = rows.clone().flat_map(|row| matrix.row(row).0);
            let read = columns.map(|column| column / BLOCK_ROWS as u32).filter(|&input| {
                std::mem::replace(&mut last_reader[input as usize], first) != first
            });
            inputs.push(read.collect());
            blocks.push(Block::new(matrix, rows));
        }
        let roundings = blocks.iter().map(|block| block.roundings).max().unwrap_or(0);
        let step_error =
            (roundings + matrix.roundings + instants.roundings) as f64 * f64::EPSILON / 2.0;
        Self {
            blocks,
            inputs,
            batches,
            side,
            timed: instants.timed,
            slots: matrix.size(),
            step_error,
        }
    }

    /// How many steps are proved to keep every entry within the promised error.
    pub(crate) fn horizon(&self) -> u64 {
        (ERROR_BUDGET / self.step_error) as u64
    }

    pub(crate) fn step(self: &Arc<Self>, vector: Vec<f64>) -> Vec<f64> {
        let mut trajectory = self.start(vector);
        trajectory.advance();
        trajectory.vector().to_vec()
    }

    pub(crate) fn start(self: &Arc<Self>, mut vector: Vec<f64>) -> Trajectory {
        vector.resize(self.slots, 0.0);
        let totals = vector.chunks(BLOCK_ROWS).map(sum).collect();
        let spare =
            Blocked { entries: vec![0.0; vector.len()], totals: vec![0.0; self.blocks.len()] };
        let now = Blocked { entries: vector, totals };
        Trajectory { stepper: Arc::clone(self), now, spare, steps: 0, work: 0, last_work: 0 }
    }

    /// Computes one block of the next vector with its total, and returns the work done.
    fn fill(
        &self,
        block: usize,
        now: &Blocked,
        flush: bool,
        entries: &mut [f64],
        total: &mut f64,
    ) -> u64 {
        if *total != 0.0 {
            entries.fill(0.0);
            *total = 0.0;
        }
        // On a long track, most of the vector is zero at any one time.
        let inputs = &self.inputs[block];
        if inputs.iter().all(|&input| now.totals[input as usize] == 0.0) {
            return 8 + inputs.len() as u64;
        }
        self.blocks[block].add_product(&now.entries, entries);
        if flush {
            entries.iter_mut().for_each(|entry| *entry = flushed(*entry));
        }
        *total = sum(entries);
        self.blocks[block].work
    }
}

/// A vector with the total of each block.
#[derive(Debug, Clone)]
struct Blocked {
    entries: Vec<f64>,
    totals: Vec<f64>,
}

/// A vector on its way through the steps.
#[derive(Debug, Clone)]
pub(crate) struct Trajectory {
    stepper: Arc<Stepper>,
    now: Blocked,
    spare: Blocked,
    steps: u64,
    work: u64,
    last_work: u64,
}

impl Trajectory {
    pub(crate) fn advance(&mut self) {
        self.pass_instants(Side::Transposed);
        self.last_work = self.fill_spare();
        std::mem::swap(&mut self.now, &mut self.spare);
        self.pass_instants(Side::Plain);
        self.steps += 1;
        self.work += self.last_work;
    }

    fn pass_instants(&mut self, side: Side) {
        if self.stepper.side == side {
            self.work +=
                self.stepper.batches.iter().map(|batch| batch.apply(&mut self.now)).sum::<u64>();
        }
    }

    fn fill_spare(&mut self) -> u64 {
        let flush = self.steps.is_multiple_of(STEPS_PER_FLUSH);
        let fill =
            |(block, (entries, total))| self.stepper.fill(block, &self.now, flush, entries, total);
        let Blocked { entries, totals } = &mut self.spare;
        let blocks = entries.chunks_mut(BLOCK_ROWS).zip(totals).enumerate();
        if self.last_work >= PARALLEL_WORK {
            return threads::map(blocks, fill).into_iter().sum();
        }
        blocks.map(fill).sum()
    }

    pub(crate) fn vector(&self) -> &[f64] {
        &self.now.entries[..self.stepper.timed]
    }

    /// The sum of the first `count` entries.
    pub(crate) fn total(&self, count: usize) -> f64 {
        let whole_blocks = count / BLOCK_ROWS;
        sum(&self.now.totals[..whole_blocks])
            + sum(&self.now.entries[whole_blocks * BLOCK_ROWS..count])
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    /// Roughly the multiplications so far.
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    /// The work of the latest step.
    pub(crate) fn last_work(&self) -> u64 {
        self.last_work
    }

    /// The relative error of every entry.
    pub(crate) fn error(&self) -> f64 {
        (self.steps + 1) as f64 * self.stepper.step_error
    }

    pub(crate) fn step_error(&self) -> f64 {
        self.stepper.step_error
    }

    /// Whether another step would keep the promised accuracy.
    pub(crate) fn is_within_horizon(&self) -> bool {
        self.steps < self.stepper.horizon()
    }
}
