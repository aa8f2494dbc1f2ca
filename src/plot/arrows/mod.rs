//! Arrow boards: with a shortest game, as a puzzle, and as its solution.

mod grid;
mod puzzle;
mod route;

pub use puzzle::{arrow_puzzle, arrow_solution};
pub use route::arrow_board;
