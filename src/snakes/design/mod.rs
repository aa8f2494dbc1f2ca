//! What a designer asks of a board, and the search for a better one.

mod effects;
mod free_cells;
mod leave_one_out;
mod random;
mod rolls;
mod shortest;
mod tuner;

pub use effects::{JumpEffect, MAX_JUMPS_TIMES_CELLS};
pub use random::WinnableBoards;
pub use shortest::Roll;
pub use tuner::{MAX_TUNING_BUDGET, Tuned, Tuner};
