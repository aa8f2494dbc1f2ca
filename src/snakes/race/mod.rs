//! Several players, who take turns until one of them wins.

mod length;
mod seats;

pub use length::RaceLength;
pub(super) use seats::check_players;
pub use seats::{MAX_PLAYERS, Race};
