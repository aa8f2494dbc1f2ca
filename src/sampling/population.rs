//! What a sampler draws from.

use super::Cause;
use crate::arrow::hash::random_word;
use crate::snakes::{SnakesBoard, WinnableBoards};

/// A seeded distribution of boards, or of anything else, for a [`Sampler`](super::Sampler).
///
/// ```
/// use boardmath::prelude::*;
/// use boardmath::rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
/// use boardmath::sampling::{Cause, Population, Sampler};
///
/// /// Boards with one snake, from a random cell back to the first.
/// struct OneSnake {
///     cells: usize,
/// }
///
/// impl Population for OneSnake {
///     type Board = SnakesBoard;
///
///     fn name(&self) -> String {
///         format!("{} cells with one snake", self.cells)
///     }
///
///     fn draw(&self, key: u64) -> Result<SnakesBoard, Cause> {
///         let head = Xoshiro256PlusPlus::seed_from_u64(key).random_range(2..self.cells);
///         Ok(SnakesBoard::builder(self.cells, Overshoot::Win).jumps([(head, 1)]).build()?)
///     }
/// }
///
/// let turns = Sampler::new(OneSnake { cells: 30 }, 42).measure(0..10_000, hitting_time)?;
/// assert_eq!(format!("{:.0}", turns.mean()?.value), "11");
/// # Ok::<(), boardmath::Error>(())
/// ```
pub trait Population: Sync {
    /// What is drawn.
    type Board;

    /// Tells this population from others, so it should hold the parameters. A
    /// [`Summary`](super::Summary) prints it, and merges only with one of the same name.
    fn name(&self) -> String;

    /// The board of a key, which must depend on nothing else. Keys are well-mixed random words:
    /// use their bits, or seed a generator with one.
    ///
    /// # Errors
    /// If the board cannot be made. That ends the run.
    fn draw(&self, key: u64) -> Result<Self::Board, Cause>;
}

impl Population for WinnableBoards {
    type Board = SnakesBoard;

    /// Gives the numbers of cells, ladders and snakes, and a fingerprint of the other rules.
    fn name(&self) -> String {
        let board = self.seeded(0);
        let ladders = board.jumps().iter().filter(|(from, to)| from < to).count();
        let (cells, snakes) = (board.cells(), board.jumps().len() - ladders);
        let rules = fingerprint(&board);
        format!("cells {cells}, ladders {ladders}, snakes {snakes}, rules {rules:08x}")
    }

    fn draw(&self, key: u64) -> Result<SnakesBoard, Cause> {
        Ok(self.seeded(key))
    }
}

/// A hash of a board's jumps and rules. Saved summaries merge only while it stays the same.
fn fingerprint(board: &SnakesBoard) -> u32 {
    let rules = [
        format!("{} {} {}", board.start(), board.overshoot(), board.third_in_a_row()),
        board.chained_jumps().map(|rule| rule.to_string()).unwrap_or_default(),
        format!("{:?} {:?}", board.jumps(), board.die().faces().collect::<Vec<_>>()),
        format!("{:?} {:?}", board.enter_on(), board.roll_again_on()),
        format!("{:?} {:?}", board.roll_again_cells(), board.miss_turn_cells()),
    ];
    rules.concat().bytes().fold(0, |hash, byte| random_word(hash, byte.into())) as u32
}
