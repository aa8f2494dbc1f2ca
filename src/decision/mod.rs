//! Games with choices: the best play, for one player or for two opponents.
//!
//! ```
//! use boardmath::decision::{Aim, DecisionProcess};
//!
//! // In state 0, take two sure steps (choice 0), or try a shortcut that works 3 times in 4 (choice 1).
//! let moves = [(0, 0, 1, 1.0), (1, 0, 2, 1.0), (0, 1, 0, 1.0), (0, 1, 2, 3.0)];
//! let play = DecisionProcess::from_weights(3, moves)?.walk(0, [2])?;
//! let best = play.optimal_time(Aim::Least)?;
//! assert!((best.value() - 4.0 / 3.0).abs() < 1e-9);
//! assert_eq!(best.choice(0), Some(1));
//! # Ok::<(), boardmath::Error>(())
//! ```
//!
//! A [`DecisionProcess`] with a start and goals is a [`Play`], and so are rules over your own states,
//! through [`Play::explore`]. Its questions give an [`Optimal`]: a value, a strategy, and the game that
//! the strategy leaves. The [guide](crate::guide::choices) has a tour.

mod choices;
mod deadline;
mod error;
mod explore;
mod game;
mod optimal;
mod play;
mod process;
mod questions;
mod solve;
mod strategy;

pub use deadline::Schedule;
pub use error::{DecisionError, Fault};
pub use explore::Position;
pub use game::FixedGame;
pub use optimal::Optimal;
pub use play::Play;
pub use process::{DecisionProcess, Decisions};
pub use questions::Aim;
