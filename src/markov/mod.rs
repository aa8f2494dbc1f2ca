//! Finite Markov chains: how long until a goal is hit, and how likely that is.
//!
//! ```
//! use boardmath::prelude::*;
//!
//! // Roll a die until it shows a six.
//! let die = TransitionMatrix::from_weights(2, [(0, 0, 5.0), (0, 1, 1.0)])?;
//! let game = die.walk(0, [1])?; // the start, and the goals
//! assert!((hitting_time(&game)? - 6.0).abs() < 1e-9);
//! assert!((Analysis::new(&game)?.variance()? - 30.0).abs() < 1e-9);
//! assert_eq!(HittingLaw::new(&game)?.quantile(0.5)?, Some(4));
//! # Ok::<(), boardmath::Error>(())
//! ```
//!
//! A [`TransitionMatrix`], a [`LabelledChain`] or a type of your own is a [`Chain`], and with a start
//! and goals a [`Game`]. An [`Analysis`] gives its means and chances, and a [`HittingLaw`] its chances
//! step by step. The [guide](crate::guide::markov_chains) has a tour.

mod analysis;
mod chain;
mod classes;
mod components;
mod error;
mod evolve;
#[cfg(feature = "exact")]
pub mod exact;
mod graph;
mod labelled;
mod law;
mod matrix;
mod reach;
mod refined;
mod report;
mod simulate;
mod solve;
#[cfg(feature = "lapack")]
mod spectrum;
mod storage;
mod structure;
mod sum;
mod walk;

pub use analysis::{
    Analysis, hitting_probability, hitting_time, hitting_times, stationary_distributions,
};
pub use chain::{Chain, Clock, Game};
pub use classes::{Class, Classes};
pub(crate) use components::Components;
pub use error::MarkovError;
pub use evolve::{
    MAX_DENSE_STATES, MAX_SQUARED_STATES, MAX_STEPPING_WORK, distribution_after, matrix_power,
    transition_matrix,
};
#[cfg(feature = "files")]
pub(crate) use graph::distinct_moves;
pub use graph::transition_graph;
pub use labelled::LabelledChain;
pub use law::{HittingLaw, LawPoint, LawSteps, hitting_cdf};
pub(crate) use law::{LEVEL_SLACK, checked_level};
pub use matrix::{MAX_STATES, MAX_TRANSITIONS, TransitionMatrix};
pub(crate) use reach::trap_states;
pub(crate) use refined::Refined;
pub use report::{Method, Report, Solver};
pub use simulate::{MAX_SIMULATED_GAMES, MAX_SIMULATED_STEPS, Simulator};
#[cfg(feature = "lapack")]
pub use spectrum::{MAX_SPECTRUM_STATES, eigenvalues, spectral_gap, tail_decay_rate};
pub use walk::Walk;
