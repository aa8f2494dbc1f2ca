//! The traits, the boards and the headline calls: `use boardmath::prelude::*`.

pub use crate::markov::{Chain, Game, TransitionMatrix};
pub use crate::snakes::{Die, Overshoot, SnakesBoard};
