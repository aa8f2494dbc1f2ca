//! The questions that come down to linear equations.

mod equations;
mod hitting;
mod one_off;
mod reward;
mod variance;
mod visits;

pub(crate) use equations::{Equations, STRICT, Unknowns, finite};
pub use one_off::{hitting_probability, hitting_time, hitting_times};
pub(crate) use reward::Ledger;
