//! Carries a distribution forward in time: step by step for short horizons, and by squaring the
//! matrix for long ones.

mod block;
mod chances;
mod distribution;
mod evolution;
mod instants;
mod powers;
mod runs;
mod scaled;
mod stepper;

pub use distribution::{distribution_after, matrix_power, step_matrix, transition_matrix};
pub(crate) use evolution::Evolution;
pub use powers::MAX_SQUARED_STATES;
pub(crate) use powers::{Powers, RUNG_LEAPS};
pub(crate) use scaled::{CERTAIN, unscaled};
pub use stepper::MAX_STEPPING_WORK;
pub(crate) use stepper::Trajectory;
