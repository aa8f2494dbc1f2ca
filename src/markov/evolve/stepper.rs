//! Multiplies a vector by a sparse matrix, step after step, with a proved error bound.

use super::block::Block;
use super::{Chances, flushed, sum};
use crate::threads;

/// Rows in a block: few enough that its part of a vector stays in the nearest cache.
const BLOCK_ROWS: usize = 1024;

/// The relative error that steps may gather. The rest of 1e-9 is left for reading the result.
const ERROR_BUDGET: f64 = 9e-10;

/// Few chains can take an entry from negligible to subnormal in this many steps.
const STEPS_PER_FLUSH: u64 = 8;

/// Less work than this in a step does not repay waking other threads.
const PARALLEL_WORK: u64 = 400_000;

#[derive(Debug, Clone)]
pub(in crate::markov) struct Stepper {
    blocks: Vec<Block>,
    /// For each block, the blocks of the vector that it reads.
    inputs: Vec<Vec<u32>>,
    step_error: f64,
}

impl Stepper {
    pub(in crate::markov) fn new(matrix: &Chances) -> Self {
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
        let step_error = (roundings + matrix.roundings) as f64 * f64::EPSILON / 2.0;
        Self { blocks, inputs, step_error }
    }

    /// The most relative error that a step adds to any entry. Nothing is subtracted, so the errors
    /// of successive steps merely add.
    pub(in crate::markov) fn step_error(&self) -> f64 {
        self.step_error
    }

    /// How many steps are proved to keep every entry within the promised error.
    pub(in crate::markov) fn horizon(&self) -> u64 {
        (ERROR_BUDGET / self.step_error) as u64
    }

    pub(in crate::markov) fn start(&self, vector: Vec<f64>) -> Orbit<'_> {
        let totals = vector.chunks(BLOCK_ROWS).map(sum).collect();
        let spare =
            Blocked { entries: vec![0.0; vector.len()], totals: vec![0.0; self.blocks.len()] };
        let now = Blocked { entries: vector, totals };
        Orbit { stepper: self, now, spare, steps: 0, work: 0, last_work: 0 }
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
pub(in crate::markov) struct Orbit<'a> {
    stepper: &'a Stepper,
    now: Blocked,
    spare: Blocked,
    steps: u64,
    work: u64,
    last_work: u64,
}

impl Orbit<'_> {
    pub(in crate::markov) fn advance(&mut self) {
        self.last_work = self.fill_spare();
        std::mem::swap(&mut self.now, &mut self.spare);
        self.steps += 1;
        self.work += self.last_work;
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

    pub(in crate::markov) fn vector(&self) -> &[f64] {
        &self.now.entries
    }

    /// The sum of the first `count` entries.
    pub(in crate::markov) fn total(&self, count: usize) -> f64 {
        let whole_blocks = count / BLOCK_ROWS;
        sum(&self.now.totals[..whole_blocks])
            + sum(&self.now.entries[whole_blocks * BLOCK_ROWS..count])
    }

    pub(in crate::markov) fn steps(&self) -> u64 {
        self.steps
    }

    /// Roughly the multiplications so far.
    pub(in crate::markov) fn work(&self) -> u64 {
        self.work
    }

    /// Whether another step would keep the promised accuracy.
    pub(in crate::markov) fn is_within_horizon(&self) -> bool {
        self.steps < self.stepper.horizon()
    }
}
