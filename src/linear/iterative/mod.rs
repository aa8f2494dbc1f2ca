//! Iteration, whose results count only with a certificate.

mod anchors;
mod bicgstab;
mod runs;
mod segment;
mod sweeps;

pub(super) use anchors::Anchored;
pub(super) use sweeps::Sweeps;
