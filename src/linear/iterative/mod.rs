//! Iteration, whose results count only with a certificate.

mod anchors;
mod bicgstab;
mod columns;
mod flows;
mod hierarchy;
mod multilevel;
mod occupancy;
mod runs;
mod segment;
mod sweeps;

pub(super) use anchors::Anchored;
pub(super) use columns::ColumnSweeps;
pub(super) use multilevel::{Fitted, Multilevel};
pub(super) use sweeps::Sweeps;
