//! Seeded simulation, of a stored chain or straight from a game's rules.

mod alias;
mod continuous;
mod player;
mod playout;
mod rules;
mod sample;
mod simulator;

pub use continuous::ContinuousSimulator;
pub use player::{MAX_SIMULATED_GAMES, MAX_SIMULATED_STEPS};
pub(crate) use playout::{Rules, play_out};
pub use rules::RuleSimulator;
pub use sample::{Playouts, SampledLength};
pub use simulator::Simulator;
