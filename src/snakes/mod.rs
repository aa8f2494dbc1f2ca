//! Snakes & Ladders, and other races along a track of cells.
//!
//! ```
//! use boardmath::prelude::*;
//!
//! let board = SnakesBoard::classic().to_builder().overshoot(Overshoot::Bounce).build()?;
//! assert_eq!(format!("{:.1}", hitting_time(&board)?), "43.3");
//! # Ok::<(), boardmath::Error>(())
//! ```
//!
//! A [`SnakesBoard`] is a game for one player, so all of [`markov`](crate::markov) applies to it.
//! A [`Race`] seats several, who may meet, and a [`RaceSimulator`] plays races that are too large for
//! that. [`WinnableBoards`] draws boards at random, and a [`Tuner`] searches for
//! one of a wanted length. The [guide](crate::guide::race_games) has the rules and a tour.

mod board;
mod builder;
mod cells;
mod choices;
mod design;
mod die;
mod error;
mod race;
mod roll;
mod rules;
#[cfg(feature = "serde")]
mod saved;
mod turn;
mod words;

pub use board::SnakesBoard;
pub use builder::{MAX_CELLS, SnakesBuilder};
#[cfg(feature = "plot")]
pub(crate) use cells::CellRule;
pub use choices::Standing;
pub use design::{
    JumpEffect, MAX_JUMPS_TIMES_CELLS, MAX_TUNING_BUDGET, Roll, Tuned, Tuner, WinnableBoards,
};
pub use die::{Die, MAX_FACE, MAX_FACE_PAIRS, Throw};
pub use error::SnakesError;
pub use race::{MAX_PLAYERS, Race, RaceLength, RaceSimulator, SimulatedRace};
pub use roll::MAX_ROLLS_PER_TURN;
pub use rules::{ChainedJumps, Meeting, Overshoot, ThirdInARow};
