//! The choice of a method for one block, and of the methods to fall back on.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::block::Block;
use super::certificate::{Certified, Equation, certify};
use super::cost::{self, Outline};
use super::direct::{Fill, FrontFactors, Ordering, RowFactors, elimination_error, order_for_rows};
use super::failure::{Attempt, Cause, Failure};
use super::iterative::{Anchored, Sweeps};
use super::report::{Method, Solver};
use super::sparse::SparseRows;
use crate::memory;
use crate::numeric::{Doubled, SUM_ERROR, Wide};
use crate::threads::Shared;

/// An iteration may take this many times the sweeps that were expected of it.
const PATIENCE: usize = 12;

/// The most multiplications of an elimination in wide floats: about half a minute.
const MAX_WIDE_WORK: f64 = 3e9;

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
    /// Iteration, for a multiple of the sweeps that it should need.
    Iteration,
    /// Anchored iteration, if elimination is far dearer than that.
    AnchorsIfTangled,
    Anchors,
    /// Dense or multifrontal elimination, up to the limits.
    Elimination,
    /// Iteration, up to the limits.
    LongIteration,
    #[cfg(feature = "lapack")]
    Lapack,
}

/// What to try, in order. Where `f64` runs out of range, [`wide_elimination`] follows.
fn ladder(solver: Solver, shape: Shape) -> &'static [Step] {
    use Step::*;
    match (solver, shape) {
        (Solver::Auto | Solver::Elimination, Shape::ManySmall) => &[Rows],
        (Solver::Auto, Shape::OneLarge) => {
            &[NarrowRows, CheapElimination, Iteration, AnchorsIfTangled, Elimination, LongIteration]
        }
        (Solver::Elimination, Shape::OneLarge) => &[NarrowRows, Elimination],
        (Solver::Iteration, _) => &[Iteration, Anchors, LongIteration],
        #[cfg(feature = "lapack")]
        (Solver::Lapack, _) => &[Lapack],
    }
}

/// The last resort of the solvers that may eliminate: all of `states` at once, with an exponent that
/// cannot run out. It gives the order of the factors too.
pub(super) fn wide_elimination(
    rows: &SparseRows,
    states: &[u32],
    solver: Solver,
) -> Option<Result<(Vec<u32>, RowFactors<Wide>), Cause>> {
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
    steps: Vec<(Step, Shared<Result<Box<Prepared>, Refusal>>)>,
    /// The step that last succeeded, which is tried first.
    current: AtomicUsize,
    outline: Shared<Outline>,
    ordering: Shared<Option<Ordering>>,
}

/// Why a step has nothing to offer: it failed, or it was passed over as not worth trying.
type Refusal = Option<Attempt>;

#[derive(Debug)]
enum Prepared {
    /// The second factors are for when the first round too much, and cannot be certified.
    Rows(RowFactors<f64>, Shared<Option<RowFactors<Doubled>>>),
    Fronts(FrontFactors, Method),
    Iteration {
        sweeps: Sweeps,
        budget: usize,
    },
    Anchored(Anchored),
    #[cfg(feature = "lapack")]
    Lapack(super::direct::DenseLu),
}

/// A block's solution.
pub(super) struct Part {
    pub(super) values: Vec<f64>,
    pub(super) error: f64,
    pub(super) certified: bool,
    pub(super) method: Method,
}

impl Plan {
    pub(super) fn new(shape: Shape, solver: Solver) -> Self {
        let steps = ladder(solver, shape).iter().map(|&step| (step, Shared::new())).collect();
        Self { steps, current: 0.into(), outline: Shared::new(), ordering: Shared::new() }
    }

    /// The allowance for the rounding of the first method; 0 for one that proves its own error.
    pub(super) fn rounding(&self, block: &Block<'static>) -> f64 {
        let first = self.order().find_map(|index| self.prepared(block, index).ok());
        first.map_or(0.0, |prepared| prepared.rounding(block))
    }

    /// Goes down the ladder. With `verify`, an elimination is refined to a certificate if it can be.
    pub(super) fn solve(
        &self,
        block: &Block<'static>,
        equation: Equation,
        verify: bool,
    ) -> Result<Part, Failure> {
        let mut failure = Failure { states: block.len() - 1, attempts: Vec::new() };
        for index in self.order() {
            let prepared = self.prepared(block, index);
            match prepared.and_then(|prepared| prepared.solve(equation, verify).map_err(Some)) {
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
        let budget = || (PATIENCE * outline().sweeps()).min(cost::most_sweeps(block));
        let dense = cost::dense_elimination(block);
        let eliminating = || dense.min(outline().sparse_elimination(block));
        let rows = |fill| Some(Prepared::Rows(RowFactors::new(block, fill)?, Shared::new()));
        match step {
            Step::Rows => rows(Fill::ANY).ok_or(failed(Method::RowElimination, Cause::OutOfRange)),
            Step::NarrowRows => rows(Fill::narrow(block.len())).ok_or(None),
            Step::CheapElimination if dense <= cost::shortest_iteration(block) => {
                self.elimination(block, f64::MAX)
            }
            Step::CheapElimination => {
                let worth = 2.0 * outline().sweeps() as f64 * cost::sweep(block);
                if eliminating() <= worth { self.elimination(block, worth) } else { Err(None) }
            }
            Step::Iteration => iteration(block, budget()),
            Step::AnchorsIfTangled
                if eliminating() <= 10.0 * budget() as f64 * cost::sweep(block) + 1e8 =>
            {
                Err(None)
            }
            Step::AnchorsIfTangled | Step::Anchors => (Anchored::new(block, budget()))
                .map(Prepared::Anchored)
                .ok_or(failed(Method::AnchoredIteration, Cause::NoConvergence)),
            Step::Elimination => self.elimination(block, f64::MAX),
            Step::LongIteration => iteration(block, cost::most_sweeps(block)),
            #[cfg(feature = "lapack")]
            Step::Lapack if dense.is_infinite() => Err(failed(Method::Lapack, Cause::TooMuchFill)),
            #[cfg(feature = "lapack")]
            Step::Lapack => (super::direct::DenseLu::new(block).map(Prepared::Lapack))
                .ok_or(failed(Method::Lapack, Cause::Rounding)),
        }
    }

    /// Dense or sparse, whichever is cheaper, if that is within `worth`.
    fn elimination(&self, block: &Block, worth: f64) -> Result<Prepared, Refusal> {
        let dense = cost::dense_elimination(block);
        let ordering = (dense > cost::ordering(block))
            .then(|| self.ordering.get_or_init(|| Ordering::new(block)).as_ref())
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

fn iteration(block: &Block, budget: usize) -> Result<Prepared, Refusal> {
    let sweeps = Sweeps::new(block).ok_or(failed(Method::Iteration, Cause::OutOfRange))?;
    Ok(Prepared::Iteration { sweeps, budget })
}

impl Prepared {
    fn rounding(&self, block: &Block) -> f64 {
        match self {
            Self::Rows(..) => elimination_error(block.len(), block.rows.entry_count()),
            Self::Fronts(..) => elimination_error(block.len(), 0),
            _ => 0.0,
        }
    }

    fn solve(&self, equation: Equation, verify: bool) -> Result<Part, Attempt> {
        let Equation { block, side, rhs, tolerance, .. } = equation;
        let proved = |method, solution: Option<Certified>| {
            let Certified { values, error } =
                solution.ok_or(Attempt { method, cause: Cause::NoConvergence })?;
            Ok(Part { values, error, certified: true, method })
        };
        let eliminated = |method, substitute: &dyn Fn(&mut [f64])| {
            let solve = |rhs: &[f64]| {
                let mut x = rhs.to_vec();
                substitute(&mut x);
                x
            };
            let verified = verify.then(|| certify(equation, |rhs, _| Some(solve(rhs))));
            proved(method, verified.flatten()).unwrap_or_else(|_| Part {
                values: solve(rhs),
                error: self.rounding(block),
                certified: false,
                method,
            })
        };
        match self {
            Self::Rows(factors, doubled) => {
                let method = Method::RowElimination;
                let part = eliminated(method, &|x| factors.solve(side, x));
                if !verify || part.certified {
                    return Ok(part);
                }
                let doubled = doubled.get_or_init(|| RowFactors::new(block, Fill::ANY)).as_ref();
                let mut x: Vec<Doubled> = rhs.iter().map(|&entry| entry.into()).collect();
                doubled.ok_or(Attempt { method, cause: Cause::OutOfRange })?.solve(side, &mut x);
                Ok(Part {
                    values: x.into_iter().map(|x| x.high).collect(),
                    error: SUM_ERROR,
                    ..part
                })
            }
            Self::Fronts(factors, method) => Ok(eliminated(*method, &|x| factors.solve(side, x))),
            Self::Iteration { sweeps, budget } => {
                proved(Method::Iteration, sweeps.solve(equation, *budget))
            }
            Self::Anchored(anchored) => {
                proved(Method::AnchoredIteration, anchored.solve(side, rhs, tolerance))
            }
            #[cfg(feature = "lapack")]
            Self::Lapack(lu) => proved(Method::Lapack, certify(equation, |b, _| lu.solve(side, b))),
        }
    }
}
