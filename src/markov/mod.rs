//! Finite Markov chains: how long until a goal is hit, and how likely that is.

mod chain;
mod components;
mod error;
mod evolve;
mod labelled;
mod law;
mod matrix;
mod reach;
mod walk;

pub use chain::{Chain, Clock, Game};
pub use error::MarkovError;
pub use evolve::{
    MAX_DENSE_STATES, MAX_SQUARED_STATES, MAX_STEPPING_WORK, distribution_after, matrix_power,
    transition_matrix,
};
pub use labelled::LabelledChain;
pub use law::{HittingLaw, LawPoint, LawSteps, hitting_cdf};
pub use matrix::{MAX_STATES, MAX_TRANSITIONS, TransitionMatrix};
pub use walk::Walk;
