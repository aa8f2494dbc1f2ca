//! One block that is solved many times, for right-hand sides of either sign.

use super::block::{Block, Side};
use super::certificate::{Allowed, Equation, Refinement};
use super::failure::Failure;
use super::iterative::Fitted;
use super::plan::{Plan, Shape};
use super::report::Solver;

/// Refinement gains some digits in each round, or none.
const ROUNDS: usize = 4;

/// Vectors have an entry for each state of the block, which is 0 for a pinned one.
#[derive(Debug)]
pub(crate) struct Refiner {
    block: Block<'static>,
    plan: Plan,
    fitted: Option<Fitted>,
}

impl Refiner {
    /// `solves` is about how many will follow, which tells whether factors pay.
    pub(crate) fn new(block: Block<'static>, solves: usize) -> Self {
        Self { block, plan: Plan::new(Shape::OneLarge, Solver::Auto, solves), fitted: None }
    }

    /// For a block with the same moves and other weights. It keeps the method and the ordering.
    pub(crate) fn with_weights(self, block: Block<'static>) -> Self {
        Self { block, plan: self.plan.for_other_weights(), fitted: None }
    }

    /// The plain solution for a right-hand side with no negative entry, to a few digits in every entry.
    pub(crate) fn estimate(&self, rhs: &[f64]) -> Result<Vec<f64>, Failure> {
        Ok(self
            .plan
            .solve(&self.block, Equation::new(&self.block, Side::Plain, rhs, 1e-4), false)?
            .values)
    }

    /// A plain solution whose residual should be within `factor` times `sizes`, with no proof of that.
    pub(crate) fn approximate(
        &mut self,
        rhs: &[f64],
        sizes: &[f64],
        factor: f64,
    ) -> Result<Vec<f64>, Failure> {
        let allowed = Allowed { shape: sizes, factor, sizes: Some(sizes) };
        Ok(self.plan.approximate(&self.block, Side::Plain, rhs, allowed, &mut self.fitted)?.0)
    }

    /// Refines a solution until the `norm` of its residual is within `tolerance`, or stops falling.
    /// Returns it with that norm. A residual of `shape` must have a norm of about 1.
    ///
    /// An elimination is as good as exact for a right-hand side that is off by its rounding. If that
    /// is the smaller, it stands for the residual.
    pub(crate) fn solve(
        &mut self,
        side: Side,
        rhs: &[f64],
        (shape, tolerance): (&[f64], f64),
        norm: impl Fn(&dyn Fn(usize) -> f64) -> f64,
    ) -> Result<(Vec<f64>, f64), Failure> {
        let Self { block, plan, fitted } = self;
        let allowed = Allowed { shape, factor: tolerance / 2.0, sizes: None };
        let (first, _) = plan.approximate(block, side, rhs, allowed, fitted)?;
        let rounding = Some(plan.rounding(block)).filter(|&rounding| rounding > 0.0);
        let mut best = (
            first.clone(),
            rounding.map_or(f64::INFINITY, |error| error * norm(&|state| rhs[state].abs())),
        );
        let (mut refinement, mut step, mut last) =
            (Refinement::new(block, side, rhs), first, f64::INFINITY);
        for round in 1..=if best.1 > tolerance { ROUNDS } else { 0 } {
            refinement.add(step, allowed);
            let error = norm(&|state| refinement.residual.bound(state));
            if error < best.1 {
                best = (refinement.high.clone(), error);
            }
            if error <= tolerance || error > last / 16.0 || round == ROUNDS {
                break;
            }
            last = error;
            let Ok(next) =
                plan.approximate(block, side, &refinement.residual.values, allowed, fitted)
            else {
                break;
            };
            step = next.0;
        }
        Ok(best)
    }
}
