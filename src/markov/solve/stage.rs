//! One block with the method chosen for it, and the method to fall back on.

use super::anchors::Anchored;
use super::arithmetic::{DoubledFloats, Floats, SUM_ERROR};
use super::block::{Block, Side};
use super::certificate::{Certified, certify};
use super::cost::{self, Outline};
use super::multifrontal::FrontFactors;
use super::ordering::Ordering;
use super::row_factors::RowFactors;
use super::rows::Fill;
use super::sweeps::Sweeps;
use super::{Need, elimination_error};
use crate::markov::{Method, Solver};
use crate::threads::Shared;

/// An iteration may take this many times the sweeps that were expected of it.
const PATIENCE: usize = 12;

/// What kind of components a stage holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    ManySmall,
    OneLarge,
}

#[derive(Debug)]
pub(super) struct Stage {
    block: Block<'static>,
    solver: Solver,
    chosen: Option<Prepared>,
    /// For when an iteration fails.
    fallback: Shared<Option<Prepared>>,
}

#[derive(Debug)]
enum Prepared {
    /// The second factors are for when the first round too much, and cannot be certified.
    Rows(RowFactors<f64>, Shared<Option<RowFactors<(f64, f64)>>>),
    Dense(FrontFactors),
    Fronts(FrontFactors),
    Iteration {
        sweeps: Sweeps,
        budget: usize,
    },
    Anchored(Box<Anchored>),
    #[cfg(feature = "lapack")]
    Lapack(super::lapack::DenseLu),
}

/// A stage's part of a solution.
pub(super) struct Part {
    pub(super) values: Vec<f64>,
    pub(super) error: f64,
    pub(super) certified: bool,
    pub(super) method: Method,
}

impl Stage {
    pub(super) fn new(block: Block<'static>, shape: Shape, solver: Solver) -> Self {
        let chosen = match (solver, shape) {
            (Solver::Iteration, _) => iteration(&block, PATIENCE * Outline::new(&block).sweeps()),
            #[cfg(feature = "lapack")]
            (Solver::Lapack, _) => super::lapack::DenseLu::new(&block).map(Prepared::Lapack),
            (_, Shape::ManySmall) => rows(&block, Fill::ANY),
            (_, Shape::OneLarge) => {
                rows(&block, Fill::narrow(block.len())).or_else(|| match solver {
                    Solver::Elimination => elimination(&block, f64::MAX),
                    _ => cheapest(&block),
                })
            }
        };
        Self { block, solver, chosen, fallback: Shared::new() }
    }

    /// The most states of small components to put in one stage. LAPACK gets each alone, as its
    /// pivoting would leave noise where the solution is exactly 0.
    pub(super) fn longest_run(solver: Solver) -> usize {
        match solver {
            #[cfg(feature = "lapack")]
            Solver::Lapack => 0,
            _ => 1 << 16,
        }
    }

    /// The allowance for an elimination's rounding; 0 for a method that proves its own error.
    pub(super) fn rounding(&self) -> f64 {
        self.chosen.as_ref().map_or(0.0, |chosen| chosen.rounding(&self.block))
    }

    /// `None` if no method gives a result that can be trusted in `f64`.
    pub(super) fn solve(&self, side: Side, load: &[f64], need: Need, verify: bool) -> Option<Part> {
        let solve = |prepared: &Prepared| prepared.solve(&self.block, side, load, need, verify);
        let known = self.fallback.get();
        if let Some(Some(fallback)) = known
            && let Some(part) = solve(fallback)
        {
            return Some(part);
        }
        let chosen = self.chosen.as_ref()?;
        solve(chosen)
            .or_else(|| match chosen {
                Prepared::Iteration { budget, .. } if known.is_none() => {
                    solve(self.fallback.get_or_init(|| self.prepare_fallback(*budget)).as_ref()?)
                }
                _ => None,
            })
            .or_else(|| self.last_resort(side, load, need))
    }

    fn prepare_fallback(&self, budget: usize) -> Option<Prepared> {
        let block = &self.block;
        let anchored = || Anchored::new(block, budget).map(Box::new).map(Prepared::Anchored);
        if self.solver == Solver::Iteration {
            return anchored();
        }
        // Ordering a large tangle takes long, only to show that it cannot be eliminated.
        let expected =
            cost::dense_elimination(block).min(Outline::new(block).sparse_elimination(block));
        let is_tangled = expected > 10.0 * budget as f64 * cost::sweep(block) + 1e8;
        is_tangled.then(anchored).flatten().or_else(|| elimination(block, f64::MAX))
    }

    /// A long iteration, or an elimination that anchors were preferred to.
    fn last_resort(&self, side: Side, load: &[f64], need: Need) -> Option<Part> {
        let block = &self.block;
        let eliminated = match self.fallback.get()? {
            Some(Prepared::Anchored(_)) if self.solver == Solver::Auto => {
                elimination(block, f64::MAX)
            }
            _ => None,
        };
        let prepared = eliminated.or_else(|| iteration(block, usize::MAX))?;
        prepared.solve(block, side, load, need, false)
    }
}

fn cheapest(block: &Block) -> Option<Prepared> {
    let dense = cost::dense_elimination(block);
    if dense <= cost::shortest_iteration(block) {
        return elimination(block, f64::MAX);
    }
    let outline = Outline::new(block);
    let iterating = outline.sweeps() as f64 * cost::sweep(block);
    // Factors answer later questions for little, and need no luck.
    let worth = 2.0 * iterating;
    let is_promising = dense.min(outline.sparse_elimination(block)) <= worth;
    let eliminated = is_promising.then(|| elimination(block, worth)).flatten();
    eliminated.or_else(|| iteration(block, PATIENCE * outline.sweeps()))
}

fn rows(block: &Block, fill: Fill) -> Option<Prepared> {
    RowFactors::new(&Floats, block, |weight| weight, fill)
        .map(|factors| Prepared::Rows(factors, Shared::new()))
}

/// Dense or sparse, whichever is cheaper, if that is within `worth`.
fn elimination(block: &Block, worth: f64) -> Option<Prepared> {
    let dense = cost::dense_elimination(block);
    let ordering = (dense > cost::ordering(block)).then(|| Ordering::new(block)).flatten();
    match ordering.filter(|ordering| cost::sparse_elimination(ordering) < dense.min(worth)) {
        Some(ordering) => FrontFactors::sparse(block, ordering.states).map(Prepared::Fronts),
        None if dense <= worth => FrontFactors::dense(block).map(Prepared::Dense),
        None => None,
    }
}

fn iteration(block: &Block, budget: usize) -> Option<Prepared> {
    let budget = budget.min(cost::most_sweeps(block));
    Some(Prepared::Iteration { sweeps: Sweeps::new(block)?, budget })
}

impl Prepared {
    fn rounding(&self, block: &Block) -> f64 {
        match self {
            Self::Rows(..) => elimination_error(block.len(), block.matrix.transition_count()),
            Self::Dense(_) | Self::Fronts(_) => elimination_error(block.len(), 0),
            _ => 0.0,
        }
    }

    fn solve(
        &self,
        block: &Block,
        side: Side,
        load: &[f64],
        need: Need,
        verify: bool,
    ) -> Option<Part> {
        let proved = |method, solution: Option<Certified>| {
            solution.map(|Certified { values, error }| Part {
                values,
                error,
                certified: true,
                method,
            })
        };
        let eliminated = |method, substitute: &dyn Fn(&mut [f64])| {
            let solve = |load: &[f64]| {
                let mut x = load.to_vec();
                substitute(&mut x);
                x
            };
            let verified =
                verify.then(|| certify(block, side, load, need.tolerance, |b, _| Some(solve(b))));
            proved(method, verified.flatten()).or_else(|| {
                let error = self.rounding(block);
                Some(Part { values: solve(load), error, certified: false, method })
            })
        };
        match self {
            Self::Rows(factors, doubled) => {
                let part =
                    eliminated(Method::RowElimination, &|x| factors.solve(&Floats, side, x))?;
                if !verify || part.certified {
                    return Some(part);
                }
                let doubled = doubled.get_or_init(|| {
                    RowFactors::new(&DoubledFloats, block, |weight| (weight, 0.0), Fill::ANY)
                });
                let mut x: Vec<_> = load.iter().map(|&load| (load, 0.0)).collect();
                doubled.as_ref()?.solve(&DoubledFloats, side, &mut x);
                Some(Part {
                    values: x.into_iter().map(|x| x.0).collect(),
                    error: SUM_ERROR,
                    ..part
                })
            }
            Self::Dense(factors) => {
                eliminated(Method::DenseElimination, &|x| factors.solve(side, x))
            }
            Self::Fronts(factors) => eliminated(Method::Multifrontal, &|x| factors.solve(side, x)),
            Self::Iteration { sweeps, budget } => {
                proved(Method::Iteration, sweeps.solve(block, side, load, need.tolerance, *budget))
            }
            #[cfg(feature = "lapack")]
            Self::Lapack(lu) => proved(Method::Lapack, lu.solve(block, side, load, need.tolerance)),
            Self::Anchored(anchored) => {
                proved(Method::AnchoredIteration, anchored.solve(side, load, need.tolerance))
            }
        }
    }
}
