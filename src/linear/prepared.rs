//! A method that is ready to solve one block.

use super::block::{Block, Side};
use super::certificate::{Allowed, Certified, Equation, certify};
use super::direct::{Fill, FrontFactors, RowFactors, elimination_error};
use super::failure::{Attempt, Cause};
use super::iterative::{Anchored, ColumnSweeps, Fitted, Multilevel, Sweeps};
use super::report::Method;
use crate::numeric::{Doubled, SUM_ERROR};
use crate::threads::Shared;

#[derive(Debug)]
pub(super) enum Prepared {
    /// The second factors are for when the first round too much, and cannot be certified.
    Rows(RowFactors<f64>, Shared<Option<RowFactors<Doubled>>>),
    Fronts(FrontFactors, Method),
    /// Each side is prepared when it is first solved.
    Iteration {
        plain: Shared<Option<Sweeps>>,
        transposed: Shared<Option<ColumnSweeps>>,
        budget: usize,
    },
    Multilevel(Multilevel, usize),
    Anchored(Box<Anchored>),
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

impl Prepared {
    pub(super) fn method(&self) -> Method {
        match self {
            Self::Rows(..) => Method::RowElimination,
            Self::Fronts(_, method) => *method,
            Self::Iteration { .. } => Method::Iteration,
            Self::Anchored(anchored) if anchored.has_anchors() => Method::AnchoredIteration,
            Self::Multilevel(..) | Self::Anchored(_) => Method::Multilevel,
            #[cfg(feature = "lapack")]
            Self::Lapack(_) => Method::Lapack,
        }
    }

    /// The allowance for an elimination's rounding; 0 for a method that proves its own error.
    pub(super) fn rounding(&self, block: &Block) -> f64 {
        match self {
            Self::Rows(..) => elimination_error(block.len(), block.rows.entry_count()),
            Self::Fronts(..) => elimination_error(block.len(), 0),
            _ => 0.0,
        }
    }

    /// With `verify`, an elimination is refined to a certificate if it can be.
    pub(super) fn solve(&self, equation: Equation, verify: bool) -> Result<Part, Attempt> {
        let (Equation { block, side, rhs, tolerance, .. }, method) = (equation, self.method());
        let (failed, rounding) = (|cause| Attempt { method, cause }, self.rounding(block));
        let certified = match self {
            Self::Iteration { plain, budget, .. } if side == Side::Plain => {
                let sweeps = plain.get_or_init(|| Sweeps::new(block)).as_ref();
                sweeps.ok_or(failed(Cause::OutOfRange))?.solve(equation, *budget)
            }
            Self::Iteration { transposed, budget, .. } => {
                let sweeps = transposed.get_or_init(|| ColumnSweeps::new(block)).as_ref();
                sweeps.ok_or(failed(Cause::OutOfRange))?.solve(equation, *budget)
            }
            Self::Multilevel(levels, budget) => levels.solve(equation, *budget),
            Self::Anchored(anchored) => anchored.solve(side, rhs, tolerance),
            _ if verify || rounding == 0.0 => {
                certify(equation, |rhs, _| self.substitute(side, rhs))
            }
            _ => None,
        };
        if let Some(Certified { values, error }) = certified {
            return Ok(Part { values, error, certified: true, method });
        }
        let (values, error) = match self {
            Self::Rows(_, doubled) if verify => {
                let doubled = doubled.get_or_init(|| RowFactors::new(block, Fill::ANY)).as_ref();
                let mut x: Vec<Doubled> = rhs.iter().map(|&entry| entry.into()).collect();
                doubled.ok_or(failed(Cause::OutOfRange))?.solve(side, &mut x);
                (x.into_iter().map(|x| x.high).collect(), SUM_ERROR)
            }
            _ => {
                let values = self.substitute(side, rhs).filter(|_| rounding > 0.0);
                (values.ok_or(failed(Cause::NoConvergence))?, rounding)
            }
        };
        Ok(Part { values, error, certified: false, method })
    }

    /// For a right-hand side of either sign. The residual should be within `allowed`.
    pub(super) fn approximate(
        &self,
        block: &Block,
        side: Side,
        rhs: &[f64],
        allowed: Allowed,
        fitted: &mut Option<Fitted>,
    ) -> Option<Vec<f64>> {
        match self {
            Self::Iteration { plain, budget, .. } if side == Side::Plain => plain
                .get_or_init(|| Sweeps::new(block))
                .as_ref()?
                .approximate(block, rhs, allowed, &mut { *budget }),
            Self::Iteration { transposed, budget, .. } => {
                let sweeps = transposed.get_or_init(|| ColumnSweeps::new(block)).as_ref()?;
                sweeps.approximate(rhs, allowed, &mut { *budget })
            }
            Self::Multilevel(levels, budget) => {
                levels.approximate(side, rhs, allowed, fitted, &mut { *budget })
            }
            Self::Anchored(anchored) => {
                let part = |sign: f64| {
                    let rhs: Vec<f64> = rhs.iter().map(|entry| (sign * entry).max(0.0)).collect();
                    let is_zero = rhs.iter().all(|&entry| entry == 0.0);
                    if is_zero {
                        Some(rhs)
                    } else {
                        Some(anchored.solve(side, &rhs, 1e-12)?.values)
                    }
                };
                Some(
                    part(1.0)?
                        .into_iter()
                        .zip(part(-1.0)?)
                        .map(|(gain, loss)| gain - loss)
                        .collect(),
                )
            }
            _ => self.substitute(side, rhs),
        }
    }

    /// The solution from factors, if this method has any.
    fn substitute(&self, side: Side, rhs: &[f64]) -> Option<Vec<f64>> {
        let mut x = rhs.to_vec();
        match self {
            Self::Rows(factors, _) => factors.solve(side, &mut x),
            Self::Fronts(factors, _) => factors.solve(side, &mut x),
            #[cfg(feature = "lapack")]
            Self::Lapack(factors) => return factors.solve(side, rhs),
            _ => return None,
        }
        Some(x)
    }
}
