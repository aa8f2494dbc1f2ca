//! Seeded simulation of paths and hitting times.

mod alias;
mod simulator;

pub use simulator::{MAX_SIMULATED_GAMES, MAX_SIMULATED_STEPS, Simulator};
