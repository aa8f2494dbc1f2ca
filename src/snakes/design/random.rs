//! Random boards that are sure to be won.

use rand::Rng;
use rand::distr::Distribution;
use rand::seq::SliceRandom;

use super::free_cells::free_cells;
use crate::random::seeded_rng;
use crate::snakes::{SnakesBoard, SnakesError};

/// How many boards are tried before winnable ones count as too rare, and how many moves those
/// boards may have in all.
const MAX_TRIES: usize = 2_000;
const MAX_TRIED_MOVES: usize = 200_000_000;

/// How many times as long sampling keeps trying.
const PATIENCE: usize = 100;

/// Boards made by adding random ladders and snakes to a given one, whose rules and jumps they keep.
///
/// A new jump touches no other jump, no cell with a rule, and neither the start nor the goal. All
/// such boards that have no [trap cells](SnakesBoard::trap_cells) are equally likely.
///
/// ```
/// use boardmath::rand::{SeedableRng, distr::Distribution, rngs::Xoshiro256PlusPlus};
/// use boardmath::{prelude::*, snakes::WinnableBoards};
///
/// let blank = SnakesBoard::builder(100, Overshoot::Stay).build()?;
/// let boards = WinnableBoards::new(&blank, 9, 10)?;
/// let board = boards.sample(&mut Xoshiro256PlusPlus::seed_from_u64(7));
/// assert_eq!(board.jumps().len(), 19);
/// assert!(hitting_time(&board)?.is_finite());
/// assert_eq!(board, boards.seeded(7));
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct WinnableBoards {
    layouts: Layouts,
    tries: usize,
    /// Proof that the search can succeed, and the answer to a generator that repeats itself.
    example: SnakesBoard,
}

impl WinnableBoards {
    /// Boards with this many more `ladders` and `snakes` than `base`.
    ///
    /// # Errors
    /// If there are too few free cells, or boards that are sure to be won are too rare to find.
    pub fn new(base: &SnakesBoard, ladders: usize, snakes: usize) -> Result<Self, SnakesError> {
        let is_free = free_cells(base);
        let free: Vec<usize> = (0..is_free.len()).filter(|&cell| is_free[cell]).collect();
        let jumps = ladders.saturating_add(snakes);
        if jumps > free.len() / 2 {
            return Err(SnakesError::NoRoom { jumps, free_cells: free.len() });
        }
        let moves = base.position_count().saturating_mul(base.die().faces().len());
        let tries = (MAX_TRIED_MOVES / moves).clamp(3, MAX_TRIES);
        let layouts = Layouts { base: base.clone(), free, ladders, jumps };
        let example = layouts.winnable(tries, &mut seeded_rng(0));
        let example = example.ok_or(SnakesError::NoWinnableBoard { tries })?;
        Ok(Self { layouts, tries, example })
    }

    /// One board, the same for a seed on every platform.
    pub fn seeded(&self, seed: u64) -> SnakesBoard {
        self.sample(&mut seeded_rng(seed))
    }
}

impl Distribution<SnakesBoard> for WinnableBoards {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> SnakesBoard {
        self.layouts.winnable(PATIENCE * self.tries, rng).unwrap_or_else(|| self.example.clone())
    }
}

#[derive(Debug, Clone)]
struct Layouts {
    base: SnakesBoard,
    free: Vec<usize>,
    ladders: usize,
    jumps: usize,
}

impl Layouts {
    fn winnable<R: Rng + ?Sized>(&self, tries: usize, rng: &mut R) -> Option<SnakesBoard> {
        let mut free = self.free.clone();
        (0..tries).find_map(|_| {
            let (ends, _) = free.partial_shuffle(rng, 2 * self.jumps);
            let added = ends.chunks_exact(2).enumerate().map(|(index, pair)| {
                let (low, high) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
                if index < self.ladders { (low, high) } else { (high, low) }
            });
            let jumps = self.base.jumps().iter().copied().chain(added);
            let board = self.base.to_builder().jumps(jumps).build().ok()?;
            board.trap_cells().ok()?.is_empty().then_some(board)
        })
    }
}
