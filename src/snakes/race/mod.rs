//! Several players, who take turns until one of them wins.

mod length;
mod product;
mod seats;
mod simulated;
mod table;

pub use length::RaceLength;
pub(super) use seats::check_players;
pub use seats::{MAX_PLAYERS, Race};
pub use simulated::{RaceSimulator, SimulatedRace};
