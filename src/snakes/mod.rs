//! Snakes & Ladders, and other races along a track of cells.

mod board;
mod builder;
mod die;
mod error;
mod rules;
mod turn;

pub use board::SnakesBoard;
pub use builder::{MAX_CELLS, SnakesBuilder};
pub use die::{Die, MAX_FACE};
pub use error::SnakesError;
pub use rules::{ChainedJumps, Overshoot};
