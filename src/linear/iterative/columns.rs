//! Sweeps for the transposed equations.
//!
//! They are the plain sweeps of a mirror of the block: its columns, listed from the last to the first,
//! so that a sweep runs the way that most moves do.

use std::borrow::Cow;

use super::sweeps::Sweeps;
use crate::linear::block::Block;
use crate::linear::certificate::{Allowed, Certified, Equation, certify};
use crate::threads;

#[derive(Debug)]
pub(crate) struct ColumnSweeps {
    /// Its rows have the block's pivots as their totals, so it is no chain. Its last state is pinned.
    mirror: Block<'static>,
    sweeps: Sweeps,
}

impl ColumnSweeps {
    /// `None` if some free state cannot move.
    pub(crate) fn new(block: &Block) -> Option<Self> {
        let (columns, last) = (block.transposed(), block.len() as u32 - 1);
        let order: Vec<u32> = (0..=last).rev().collect();
        let rows = columns.rows.renumbered(&order, |state| last - state as u32);
        let pivots = columns.pivots.iter().rev().map(|pivot| pivot.high).chain([0.0]).collect();
        let pinned = block.pinned.iter().rev().copied().chain([true]).collect();
        let mirror = Block::new(Cow::Owned(rows.with_totals(pivots)), pinned);
        Some(Self { sweeps: Sweeps::new(&mirror)?, mirror })
    }

    /// Solves and proves the result, or gives up. The `budget` of sweeps is for the first round. Once that
    /// has converged the few others will, so each may take twice as many.
    pub(crate) fn solve(&self, equation: Equation, budget: usize) -> Option<Certified> {
        threads::within_pool(self.mirror.pieces() > 1, || {
            let estimate = equation.guess.is_none().then(|| {
                unmirrored(self.sweeps.estimate(&self.mirror, &mirrored(equation.rhs), budget / 2))
            });
            let equation = Equation { guess: equation.guess.or(estimate.as_deref()), ..equation };
            let mut next = budget;
            certify(equation, |rhs, allowed| {
                self.approximate(rhs, allowed, &mut std::mem::replace(&mut next, 2 * budget))
            })
        })
    }

    /// Looks for a solution whose residual is within `allowed`.
    pub(crate) fn approximate(
        &self,
        rhs: &[f64],
        allowed: Allowed,
        budget: &mut usize,
    ) -> Option<Vec<f64>> {
        let shape = mirrored(allowed.shape);
        let allowed = Allowed { shape: &shape, sizes: None, ..allowed };
        self.sweeps.approximate(&self.mirror, &mirrored(rhs), allowed, budget).map(unmirrored)
    }
}

fn mirrored(vector: &[f64]) -> Vec<f64> {
    vector.iter().rev().copied().chain([0.0]).collect()
}

fn unmirrored(mut vector: Vec<f64>) -> Vec<f64> {
    vector.pop();
    vector.reverse();
    vector
}
