//! The traits, the boards and the headline calls: `use boardmath::prelude::*`.

pub use crate::arrow::{
    ArrowBoard, Board, BoardGraph, CubeBoard, Direction, FlatBoard, Heading, TorusBoard,
};
pub use crate::markov::{
    Analysis, Chain, Game, HittingLaw, LabelledChain, TransitionMatrix, hitting_cdf,
    hitting_probability, hitting_time, hitting_times,
};
pub use crate::sampling::{RandomBoard, survey};
pub use crate::snakes::{Die, Meeting, Overshoot, Race, SnakesBoard};
