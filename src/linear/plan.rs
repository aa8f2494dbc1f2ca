//! The choice of a method for one block, and of the methods to fall back on.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::block::{Block, Side};
use super::certificate::{Allowed, Equation};
use super::cost::{self, Outline};
use super::direct::{Fill, FrontFactors, Ordering, RowFactors, order_for_rows};
use super::failure::{Attempt, Cause, Failure};
use super::iterative::{Anchored, Fitted, Multilevel};
use super::prepared::{Part, Prepared};
use super::report::{Method, Solver};
use super::sparse::SparseRows;
use crate::memory;
use crate::numeric::Wide;
use crate::threads::Shared;

/// An iteration may take this many times the sweeps that were expected of it.
const PATIENCE: usize = 4;

/// About the memory that a hierarchy takes for each state and each move.
const BYTES_FOR_LEVELS: usize = 128;

/// The most multiplications of an elimination in wide floats: about half a minute.
const MAX_WIDE_WORK: f64 = 3e9;

/// Below this allowance for rounding, a second method would gain too little.
const SMALL_ROUNDING: f64 = 2e-11;

/// What kind of components a block holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    ManySmall,
    OneLarge,
}

/// One thing to try.
#[derive(Debug, Clone, Copy)]
enum Step {
    /// Row elimination, however much it fills in.
    Rows,
    /// Row elimination, as long as the rows stay short.
    NarrowRows,
    /// Dense or multifrontal elimination, if it should cost at most twice what iteration does. Its
    /// factors are reused, and it cannot fail to converge.
    CheapElimination,
    /// Iteration on one level, if the block takes few moves to cross. It gets a multiple of the sweeps
    /// that it should need.
    Iteration,
    /// As `CheapElimination`, against the higher cost of the next step.
    ModerateElimination,
    Multilevel,
    /// Multilevel iteration with an anchor in each well, unless elimination costs no more than that.
    AnchorsIfTangled,
    Anchors,
    /// Dense or multifrontal elimination, up to the limits.
    Elimination,
    /// Iteration on one level, up to the limits.
    LongIteration,
    #[cfg(feature = "lapack")]
    Lapack,
}

/// What to try, in order. Where `f64` runs out of range, [`wide_elimination`] follows.
fn ladder(solver: Solver, shape: Shape) -> &'static [Step] {
    use Step::*;
    match (solver, shape) {
        (Solver::Auto | Solver::Elimination, Shape::ManySmall) => &[Rows],
        (Solver::Auto, Shape::OneLarge) => &[
            NarrowRows,
            CheapElimination,
            Iteration,
            ModerateElimination,
            Multilevel,
            AnchorsIfTangled,
            Elimination,
            LongIteration,
        ],
        (Solver::Elimination, Shape::OneLarge) => &[NarrowRows, Elimination],
        (Solver::Iteration, _) => &[Iteration, Multilevel, Anchors, LongIteration],
        #[cfg(feature = "lapack")]
        (Solver::Lapack, _) => &[Lapack],
    }
}

/// The order of the states, and their factors.
pub(super) type WideFactors = Result<(Vec<u32>, RowFactors<Wide>), Cause>;

/// The last resort of the solvers that may eliminate: all of `states` at once, with an exponent that
/// cannot run out.
pub(super) fn wide_elimination(
    rows: &SparseRows,
    states: &[u32],
    solver: Solver,
) -> Option<WideFactors> {
    matches!(solver, Solver::Auto | Solver::Elimination).then(|| {
        let affordable = order_for_rows(rows, states).filter(|order| order.1 <= MAX_WIDE_WORK);
        let (order, _) = affordable.ok_or(Cause::TooMuchFill)?;
        let factors = RowFactors::new(&Block::of_states(rows, &order), Fill::ANY);
        Ok((order, factors.ok_or(Cause::OutOfRange)?))
    })
}

/// The most states of small components to put in one block. LAPACK gets each alone, as its pivoting
/// would leave noise where the solution is exactly 0.
pub(super) fn longest_run(solver: Solver) -> usize {
    match solver {
        #[cfg(feature = "lapack")]
        Solver::Lapack => 0,
        _ => 1 << 16,
    }
}

/// A block's ladder of methods, each prepared when it is first reached.
#[derive(Debug)]
pub(super) struct Plan {
    steps: Vec<(Step, Shared<Preparation>)>,
    /// For a certificate that elimination cannot give, if the solver may use both.
    anchored: Option<Shared<Option<Prepared>>>,
    /// The step that last succeeded, which is tried first.
    current: AtomicUsize,
    /// About how many solves will follow.
    solves: usize,
    outline: Shared<Outline>,
    ordering: Shared<Option<Ordering>>,
}

type Preparation = Result<Box<Prepared>, Refusal>;

/// Why a step has nothing to offer: it failed, or it was passed over as not worth trying.
type Refusal = Option<Attempt>;

impl Plan {
    pub(super) fn new(shape: Shape, solver: Solver, solves: usize) -> Self {
        let steps = ladder(solver, shape).iter().map(|&step| (step, Shared::new())).collect();
        let anchored = (solver == Solver::Auto).then(Shared::new);
        Self {
            steps,
            anchored,
            current: 0.into(),
            solves,
            outline: Shared::new(),
            ordering: Shared::new(),
        }
    }

    /// For a block with the same moves, whose search and ordering need not be repeated.
    pub(super) fn for_other_weights(self) -> Self {
        Self {
            steps: self.steps.into_iter().map(|(step, _)| (step, Shared::new())).collect(),
            anchored: self.anchored.map(|_| Shared::new()),
            ..self
        }
    }

    /// The allowance for the rounding of the first method; 0 for one that proves its own error.
    pub(super) fn rounding(&self, block: &Block<'static>) -> f64 {
        let first = self.order().find_map(|index| self.prepared(block, index).ok());
        first.map_or(0.0, |prepared| prepared.rounding(block))
    }

    /// With `verify`, an elimination is refined to a certificate if it can be. A stiff block is beyond
    /// refinement, so if it is large, anchored iteration is asked for the certificate.
    pub(super) fn solve(
        &self,
        block: &Block<'static>,
        equation: Equation,
        verify: bool,
    ) -> Result<Part, Failure> {
        let part = self.climb_down(block, |prepared| prepared.solve(equation, verify))?;
        let is_doubtful = verify && !part.certified && part.error > SMALL_ROUNDING;
        let anchored = self.anchored.as_ref().filter(|_| is_doubtful).and_then(|cell| {
            let anchored = cell.get_or_init(|| self.prepare(block, Step::Anchors).ok()).as_ref()?;
            anchored.solve(equation, verify).ok()
        });
        Ok(anchored.unwrap_or(part))
    }

    /// A solution for a right-hand side of either sign, whose residual should be within `allowed`.
    pub(super) fn approximate(
        &self,
        block: &Block<'static>,
        side: Side,
        rhs: &[f64],
        allowed: Allowed,
        fitted: &mut Option<Fitted>,
    ) -> Result<(Vec<f64>, Method), Failure> {
        self.climb_down(block, |prepared| {
            let (x, method) =
                (prepared.approximate(block, side, rhs, allowed, fitted), prepared.method());
            fitted.take_if(|_| x.is_none());
            Ok((x.ok_or(Attempt { method, cause: Cause::NoConvergence })?, method))
        })
    }

    /// Tries one step after another, from the one that last succeeded.
    fn climb_down<T>(
        &self,
        block: &Block<'static>,
        mut attempt: impl FnMut(&Prepared) -> Result<T, Attempt>,
    ) -> Result<T, Failure> {
        let mut failure = Failure { states: block.len() - 1, attempts: Vec::new() };
        for index in self.order() {
            let prepared = self.prepared(block, index);
            match prepared.and_then(|prepared| attempt(prepared).map_err(Some)) {
                Ok(part) => {
                    self.current.store(index, Relaxed);
                    return Ok(part);
                }
                Err(None) => {}
                Err(Some(attempt)) => {
                    failure.add(attempt);
                    // No other method in `f64` would do better.
                    if attempt.cause == Cause::OutOfRange {
                        break;
                    }
                }
            }
        }
        Err(failure)
    }

    fn order(&self) -> impl Iterator<Item = usize> {
        let current = self.current.load(Relaxed);
        (current..self.steps.len()).chain(0..current)
    }

    fn prepared(&self, block: &Block<'static>, index: usize) -> Result<&Prepared, Refusal> {
        let (step, cell) = &self.steps[index];
        cell.get_or_init(|| self.prepare(block, *step).map(Box::new)).as_deref().map_err(|e| *e)
    }

    fn prepare(&self, block: &Block<'static>, step: Step) -> Result<Prepared, Refusal> {
        let outline = || self.outline.get_or_init(|| Outline::new(block));
        let iteration = |budget| Prepared::Iteration {
            plain: Shared::new(),
            transposed: Shared::new(),
            budget,
        };
        let dense = cost::dense_elimination(block);
        let rows = |fill| Some(Prepared::Rows(RowFactors::new(block, fill)?, Shared::new()));
        let elimination_against = |sweeps: usize| {
            let worth = ((1 + self.solves) * sweeps) as f64 * cost::sweep(block);
            if self.costs_at_most(block, worth) {
                self.elimination(block, worth)
            } else {
                Err(None)
            }
        };
        match step {
            Step::Rows => rows(Fill::ANY).ok_or(failed(Method::RowElimination, Cause::OutOfRange)),
            Step::NarrowRows => rows(Fill::narrow(block.len())).ok_or(None),
            Step::CheapElimination if dense <= cost::shortest_iteration(block) => {
                self.elimination(block, f64::MAX)
            }
            Step::CheapElimination => {
                elimination_against(outline().sweeps().min(cost::MULTILEVEL_SWEEPS))
            }
            Step::ModerateElimination => elimination_against(cost::MULTILEVEL_SWEEPS),
            Step::Iteration if outline().sweeps() > cost::MULTILEVEL_SWEEPS => Err(None),
            Step::Iteration => Ok(iteration(PATIENCE * outline().sweeps())),
            Step::Multilevel => {
                memory::check(block.len() + block.rows.entry_count(), BYTES_FOR_LEVELS)
                    .map_err(|_| failed(Method::Multilevel, Cause::OutOfMemory))?;
                let levels =
                    Multilevel::new(block).ok_or(failed(Method::Multilevel, Cause::OutOfRange))?;
                Ok(Prepared::Multilevel(levels, cost::most_cycles(block)))
            }
            Step::AnchorsIfTangled
                if self.costs_at_most(block, cost::anchored_iteration(block)) =>
            {
                Err(None)
            }
            Step::AnchorsIfTangled | Step::Anchors => {
                Anchored::new(block, cost::most_anchors(block), cost::most_cycles(block))
                    .map(|anchored| Prepared::Anchored(Box::new(anchored)))
                    .ok_or(failed(Method::AnchoredIteration, Cause::NoConvergence))
            }
            Step::Elimination => self.elimination(block, f64::MAX),
            Step::LongIteration => Ok(iteration(cost::most_sweeps(block))),
            #[cfg(feature = "lapack")]
            Step::Lapack if dense.is_infinite() => Err(failed(Method::Lapack, Cause::TooMuchFill)),
            #[cfg(feature = "lapack")]
            Step::Lapack => (super::direct::DenseLu::new(block).map(Prepared::Lapack))
                .ok_or(failed(Method::Lapack, Cause::Rounding)),
        }
    }

    /// Whether an elimination would. The outline is asked first, since ordering a tangle takes long.
    fn costs_at_most(&self, block: &Block, worth: f64) -> bool {
        let outline = self.outline.get_or_init(|| Outline::new(block));
        cost::dense_elimination(block) <= worth
            || outline.sparse_elimination(block) <= worth
                && self
                    .ordering(block)
                    .is_some_and(|ordering| cost::sparse_elimination(ordering) < worth)
    }

    fn ordering(&self, block: &Block) -> Option<&Ordering> {
        self.ordering.get_or_init(|| Ordering::new(block)).as_ref()
    }

    /// Dense or sparse, whichever is cheaper, if that is within `worth`.
    fn elimination(&self, block: &Block, worth: f64) -> Result<Prepared, Refusal> {
        let dense = cost::dense_elimination(block);
        let ordering = (dense > cost::ordering(block))
            .then(|| self.ordering(block))
            .flatten()
            .filter(|ordering| cost::sparse_elimination(ordering) < dense.min(worth));
        let (method, entries) = match ordering {
            Some(ordering) => (Method::Multifrontal, 1.5 * ordering.entries),
            None if dense <= worth => (Method::DenseElimination, (block.len() as f64).powi(2)),
            None => return Err(failed(Method::Multifrontal, Cause::TooMuchFill)),
        };
        memory::check(entries as usize, size_of::<f64>())
            .map_err(|_| failed(method, Cause::OutOfMemory))?;
        let factors = match ordering {
            Some(ordering) => FrontFactors::sparse(block, ordering.states.clone()),
            None => FrontFactors::dense(block),
        };
        Ok(Prepared::Fronts(factors.ok_or(failed(method, Cause::OutOfRange))?, method))
    }
}

fn failed(method: Method, cause: Cause) -> Refusal {
    Some(Attempt { method, cause })
}
