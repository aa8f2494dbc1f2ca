//! Finite Markov chains: how long until a goal is hit, and how likely that is.

mod chain;
mod components;
mod error;
mod matrix;
mod walk;

pub use chain::{Chain, Clock, Game};
pub use error::MarkovError;
pub use matrix::{MAX_STATES, MAX_TRANSITIONS, TransitionMatrix};
pub use walk::Walk;
