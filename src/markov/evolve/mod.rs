//! Carries a distribution forward in time: step by step for short horizons, and for long ones by
//! Krylov stages or, in a small chain, by squaring the matrix.

mod arnoldi;
mod block;
mod chances;
mod distribution;
mod evolution;
mod instants;
mod krylov;
mod matrices;
mod powers;
mod resolvent;
mod runs;
mod scaled;
mod smooth;
mod stepper;
mod time;

pub use distribution::{distribution_after, distribution_at};
pub(crate) use evolution::Evolution;
pub(crate) use krylov::{Krylov, Norm};
pub use matrices::{matrix_power, step_matrix, transition_matrix};
pub use powers::MAX_SQUARED_STATES;
pub(crate) use powers::{Powers, RUNG_LEAPS};
pub(crate) use scaled::{CERTAIN, NEGLIGIBLE, unscaled};
pub(crate) use smooth::Smooth;
pub(crate) use stepper::{MAX_STEPPING_WORK, Trajectory};
pub(crate) use time::{Poisson, Time, checked_time};
