//! The traits, the boards and the headline calls: `use boardmath::prelude::*`.

pub use crate::arrow::BoardGraph;
pub use crate::arrow::{ArrowBoard, Board, CubeBoard, Direction, FlatBoard, Heading, TorusBoard};
pub use crate::markov::{
    Analysis, Chain, Game, TransitionMatrix, hitting_probability, hitting_time, hitting_times,
};
pub use crate::markov::{HittingLaw, LabelledChain, hitting_cdf};
pub use crate::sampling::{RandomBoard, survey};
pub use crate::snakes::{Die, Overshoot, Race, SnakesBoard};
