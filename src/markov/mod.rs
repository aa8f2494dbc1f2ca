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
mod classes;
mod error;
mod evolve;
#[cfg(feature = "exact")]
pub mod exact;
mod graph;
mod law;
mod long_run;
mod means;
mod model;
mod reward;
mod simulate;
#[cfg(feature = "lapack")]
mod spectrum;

pub use analysis::Analysis;
pub use classes::{Class, Classes};
pub use error::MarkovError;
#[cfg(feature = "plot")]
pub(crate) use evolve::Time;
pub use evolve::{
    MAX_SQUARED_STATES, distribution_after, distribution_at, matrix_power, step_matrix,
    transition_matrix,
};
#[cfg(feature = "files")]
pub(crate) use graph::distinct_moves;
pub use graph::transition_graph;
pub use law::{ContinuousLaw, HittingLaw, LawPoint, LawSteps, hitting_cdf};
pub(crate) use law::{GivenHit, Part, RaceLaw, RaceMoments, checked_level};
#[cfg(feature = "plot")]
pub(crate) use law::{Law, Level};
pub use long_run::{mean_passage_times, mean_return_times, stationary_distributions};
pub use means::{hitting_probability, hitting_time, hitting_times};
pub use model::{
    ByLabel, Chain, Clock, Duration, Game, Label, LabelledChain, Labels, MAX_DENSE_STATES,
    MAX_STATES, MAX_TRANSITIONS, Numbered, TransitionMatrix, Unlabelled, Walk,
};
pub(crate) use model::{
    Durations, LabelSet, Problem, check_limit, check_state, intern, whole_step,
};
#[cfg(feature = "files")]
pub(crate) use model::{forward_chain, matrix_of};
pub use reward::Reward;
pub use simulate::{
    ContinuousSimulator, MAX_SIMULATED_GAMES, MAX_SIMULATED_STEPS, Playouts, RuleSimulator,
    SampledLength, Simulator,
};
pub(crate) use simulate::{Rules, play_out};
#[cfg(feature = "lapack")]
pub use spectrum::{MAX_SPECTRUM_STATES, eigenvalues, spectral_gap, tail_decay_rate};

pub use crate::linear::{Attempt, Cause, Method, Report, Solver};
