//! Solves the equations of a sparse chain, and knows no game.
//!
//! A [`System`] cuts the unknowns into stages along their strongly connected components. For each
//! stage, `plan` chooses between the eliminations of `direct` and the sweeps of `iterative`, whose
//! results need a `certificate`. The `shortcut` tries the same methods on all states at once.

mod block;
mod certificate;
mod cost;
mod direct;
mod failure;
mod iterative;
mod plan;
mod prepared;
mod refiner;
mod report;
mod residual;
pub(crate) mod shortcut;
mod sparse;
mod stage;
mod system;

pub(crate) use block::{Block, Side};
#[cfg(feature = "exact")]
pub(crate) use direct::modular;
pub(crate) use direct::{Fill, RowFactors, censored, order_for_rows};
pub(crate) use failure::Failure;
pub use failure::{Attempt, Cause};
pub(crate) use refiner::Refiner;
pub use report::{Method, Report, Solver};
pub(crate) use sparse::{MAX_ENTRIES, RowsBuilder, SparseRows};
pub(crate) use system::{Request, Solution, System, Tolerance};
