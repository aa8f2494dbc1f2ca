//! Some consecutive unknowns of a system, which are solved together.

use std::ops::Range;

use super::block::{Block, Side};
use super::certificate::{Equation, SMALLEST_CERTIFIED};
use super::direct::{Link, lost_to_underflow};
use super::failure::Failure;
use super::plan::{Plan, Shape};
use super::prepared::Part;
use super::report::Solver;
use super::sparse::SparseRows;
use crate::numeric::largest;
use crate::threads::Shared;

#[derive(Debug)]
pub(super) struct Stage {
    block: Block<'static>,
    /// Its moves into later stages: from its own numbering, to that of the system.
    pub(super) onward: Vec<Link>,
    plan: Plan,
    longest_stay: Shared<Result<f64, Failure>>,
}

impl Stage {
    /// The stage of `states[range]`, where `position` gives each state's place in `states`.
    pub(super) fn new(
        rows: &SparseRows,
        (states, position): (&[u32], &[u32]),
        range: Range<usize>,
        shape: Shape,
        solver: Solver,
    ) -> Self {
        let members = &states[range.clone()];
        let block = Block::extract(rows, members, |to| position[to] as usize - range.start);
        let (later, mut onward) = (range.end..states.len(), Vec::new());
        for (&state, from) in members.iter().zip(0..).filter(|_| !later.is_empty()) {
            let moves = rows.moves(state as usize);
            let links = moves.map(|(to, weight)| Link { from, to: position[to], weight });
            onward.extend(links.filter(|link| later.contains(&(link.to as usize))));
        }
        Self { block, onward, plan: Plan::new(shape, solver, 1), longest_stay: Shared::new() }
    }

    /// The total weight of each of its rows.
    pub(super) fn totals(&self) -> &[f64] {
        &self.block.rows.totals()[..self.block.len() - 1]
    }

    /// The allowance for an elimination's rounding; 0 for a method that proves its own error.
    pub(super) fn rounding(&self) -> f64 {
        self.plan.rounding(&self.block)
    }

    /// Vectors have one more entry than the stage has states, which is 0.
    pub(super) fn solve(
        &self,
        side: Side,
        (rhs, guess): (&[f64], Option<&[f64]>),
        tolerance: f64,
        verify: bool,
    ) -> Result<Part, Failure> {
        let equation = Equation { guess, ..Equation::new(&self.block, side, rhs, tolerance) };
        self.plan.solve(&self.block, equation, verify)
    }

    /// The absolute error that underflow may have added to each entry of a solution.
    pub(super) fn absolute_error(
        &self,
        side: Side,
        rhs: &[f64],
        part: &Part,
    ) -> Result<f64, Failure> {
        if part.certified {
            return Ok(part.error * SMALLEST_CERTIFIED);
        }
        let size = largest(part.values.iter().copied());
        // A right-hand side that is positive everywhere bounds the stay at once, which saves a solve.
        let moves_per_unit = largest(self.totals().iter().zip(rhs).map(|(total, rhs)| total / rhs));
        let longest_stay = match moves_per_unit * size {
            stay if side == Side::Plain && stay < 1e100 => stay,
            _ => self.longest_stay()?,
        };
        Ok(lost_to_underflow(self.totals(), longest_stay, size))
    }

    /// The most moves that a walk is expected to make in the stage.
    pub(super) fn longest_stay(&self) -> Result<f64, Failure> {
        let solve = || self.solve(Side::Plain, (self.block.rows.totals(), None), 1e-2, false);
        self.longest_stay.get_or_init(|| Ok(largest(solve()?.values))).clone()
    }
}
