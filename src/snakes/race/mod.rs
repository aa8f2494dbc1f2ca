//! Several players, who take turns until one of them wins.

mod length;
mod product;
mod seats;
mod simulated;
mod table;

pub use length::RaceLength;
pub use seats::Race;
pub use simulated::{RaceSimulator, SimulatedRace};
pub use table::MAX_PLAYERS;
pub(super) use table::check_players;
