//! Seeded simulation of paths and hitting times.

mod alias;
mod continuous;
mod player;
mod simulator;

pub use continuous::ContinuousSimulator;
pub use player::{MAX_SIMULATED_GAMES, MAX_SIMULATED_STEPS};
pub use simulator::Simulator;
