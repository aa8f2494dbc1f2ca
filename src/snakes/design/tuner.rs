//! A local search for a board of a wanted length.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::WinnableBoards;
use super::free_cells::free_cells;
use crate::markov::Analysis;
use crate::markov::hitting_time;
use crate::random::{SeededRng, seeded_rng};
use crate::snakes::builder::capped;
use crate::snakes::error::check_limit;
use crate::snakes::race::check_players;
use crate::snakes::{Race, SnakesBoard, SnakesError};

/// The most boards that a search may be told to try.
pub const MAX_TUNING_BUDGET: usize = 10_000_000;

/// The default budget is this many boards, but fewer if they would have more cells in all.
const DEFAULT_BOARDS: usize = 20_000;
const DEFAULT_CELLS: usize = 20_000_000;

/// After this many changes in a row are turned down, one that doubles the miss would be taken.
const STALL: f64 = 1_500.0;

/// Early on, after this many in a row are turned down, one that halves the miss would be taken.
const CHOOSINESS: f64 = 20.0;

/// How far a small move takes an end of a jump, and how many cells are drawn to find it a place.
const NUDGE: usize = 4;
const DRAWS: usize = 8;

/// A seeded search for a board whose games have a wanted mean length, and spread.
///
/// It moves the ends of one jump at a time, and stops as soon as it is near enough, so much of the
/// given board survives. The rules stay, snakes stay snakes, and ladders stay ladders. Moved
/// jumps keep to cells of their own, unless the target proves hard: then they may share an end, or
/// end on the goal. Lengths are in rounds, which for one player are turns.
///
/// ```
/// use boardmath::{prelude::*, snakes::Tuner};
///
/// // A quicker classic for three, which keeps the long ladder and the long snake.
/// let tuned = Tuner::new(&SnakesBoard::classic(), 15.0).players(3).keep([28, 87]).search(1)?;
/// assert!((Race::new(&tuned.board, 3)?.rounds().mean() - 15.0).abs() <= 0.1);
/// assert!(tuned.board.jumps().contains(&(28, 84)));
///
/// // From scratch, with the standard deviation too.
/// let blank = SnakesBoard::builder(64, Overshoot::Win).build()?;
/// let tuned = Tuner::new(&blank, 20.0).spread(8.0).add_jumps(6, 6).search(1)?;
/// assert!((tuned.spread - 8.0).abs() <= 0.1);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Tuner {
    board: SnakesBoard,
    mean: f64,
    spread: Option<f64>,
    players: usize,
    tolerance: f64,
    kept: Vec<usize>,
    ladders_and_snakes: (usize, usize),
    budget: usize,
}

/// A board that a [`Tuner`] found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// The board.
    pub board: SnakesBoard,
    /// The mean of its rounds, for the players asked for.
    pub mean: f64,
    /// Their standard deviation.
    pub spread: f64,
}

impl Tuner {
    /// A search from `board` for one whose games last `mean` rounds on average.
    pub fn new(board: &SnakesBoard, mean: f64) -> Self {
        Self {
            board: board.clone(),
            mean,
            spread: None,
            players: 1,
            tolerance: 0.1,
            kept: Vec::new(),
            ladders_and_snakes: (0, 0),
            budget: (DEFAULT_CELLS / board.cells()).clamp(100, DEFAULT_BOARDS),
        }
    }

    /// Sets the wanted standard deviation of the rounds. By default any will do.
    pub fn spread(self, spread: f64) -> Self {
        Self { spread: Some(spread), ..self }
    }

    /// Sets how many play. The default is one.
    pub fn players(self, players: usize) -> Self {
        Self { players, ..self }
    }

    /// Sets how near the mean and the spread must come. The default is 0.1.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets the jumps that must stay as they are, by the cells on which they start.
    pub fn keep(self, jump_starts: impl IntoIterator<Item = usize>) -> Self {
        Self { kept: capped(jump_starts), ..self }
    }

    /// Adds ladders and snakes at random before the search begins, as [`WinnableBoards`] does.
    pub fn add_jumps(self, ladders: usize, snakes: usize) -> Self {
        Self { ladders_and_snakes: (ladders, snakes), ..self }
    }

    /// Sets how many changes may be tried. The default is 20,000, and fewer on boards of more than
    /// 1,000 cells.
    pub fn budget(self, changes: u64) -> Self {
        Self { budget: changes.try_into().unwrap_or(usize::MAX), ..self }
    }

    /// Runs the search. A seed gives one board, unless machines round a close comparison
    /// differently.
    ///
    /// # Errors
    /// - [`SnakesError::TargetMissed`], which holds the closest board, if the budget runs out.
    /// - If a target or the tolerance is not a positive number, a kept cell starts no jump, or the
    ///   budget is past [`MAX_TUNING_BUDGET`].
    /// - As [`Race::new`] and [`WinnableBoards::new`].
    pub fn search(&self, seed: u64) -> Result<Tuned, SnakesError> {
        self.check()?;
        let mut rng = seeded_rng(seed);
        let board = match self.ladders_and_snakes {
            (0, 0) => self.board.clone(),
            (ladders, snakes) => rng.sample(WinnableBoards::new(&self.board, ladders, snakes)?),
        };
        let mut kept = self.kept.clone();
        kept.sort_unstable();

        let mut current = self.measure(board, self.spread.is_some())?;
        let mut best = current.clone();
        let mut turned_down = 0.0;
        for tried in 0..self.budget {
            if self.is_met(&best) {
                break;
            }
            let may_share_ends = tried > self.budget / 4;
            let Some(board) = vary(&current.board, &kept, may_share_ends, &mut rng) else {
                continue;
            };
            // A board too extreme to measure is of no use.
            let Ok(candidate) = self.measure(board, self.spread.is_some()) else { continue };
            if self.is_met(&candidate) || self.miss(&candidate) < self.miss(&best) {
                best = candidate.clone();
            }
            if self.miss(&candidate) <= self.miss(&current) * self.leeway(tried, turned_down) {
                (current, turned_down) = (candidate, 0.0);
            } else {
                turned_down += 1.0;
            }
        }
        let is_met = self.is_met(&best);
        let best = self.measure(best.board, true)?;
        if is_met { Ok(best) } else { Err(SnakesError::TargetMissed { closest: Box::new(best) }) }
    }

    fn check(&self) -> Result<(), SnakesError> {
        check_players(self.players)?;
        check_limit("changes to try", self.budget, MAX_TUNING_BUDGET)?;
        let spread = self.spread.map(|spread| ("spread", spread));
        for (what, value) in
            [("mean", self.mean), ("tolerance", self.tolerance)].into_iter().chain(spread)
        {
            if !(value > 0.0 && value.is_finite()) {
                return Err(SnakesError::BadTarget { what, value });
            }
        }
        match self.kept.iter().find(|&&cell| self.board.jump_index(cell).is_none()) {
            Some(&cell) => Err(SnakesError::NoJump { cell }),
            None => Ok(()),
        }
    }

    /// Without `with_spread`, the spread may be left at 0.
    fn measure(&self, board: SnakesBoard, with_spread: bool) -> Result<Tuned, SnakesError> {
        let (mean, variance) = if self.players > 1 {
            let race = Race::new(&board, self.players)?;
            (race.rounds().mean(), race.rounds().variance())
        } else if with_spread {
            let analysis = Analysis::new(&board)?;
            (analysis.hitting_time()?, analysis.variance()?)
        } else {
            (hitting_time(&board)?, 0.0)
        };
        Ok(Tuned { board, mean, spread: variance.sqrt() })
    }

    /// By what factor a change may multiply the miss. Early on only a great gain will do, which
    /// keeps the changes few. After many refusals a loss will, which leads out of dead ends.
    fn leeway(&self, tried: usize, turned_down: f64) -> f64 {
        let is_choosy = tried < self.budget.min(DEFAULT_BOARDS) / 20;
        let gain = if is_choosy { turned_down / (turned_down + CHOOSINESS) } else { 1.0 };
        gain + (turned_down / STALL).powi(2)
    }

    fn is_met(&self, tuned: &Tuned) -> bool {
        let is_near = |found: f64, wanted: f64| (found - wanted).abs() <= self.tolerance;
        is_near(tuned.mean, self.mean) && self.spread.is_none_or(|s| is_near(tuned.spread, s))
    }

    /// How far a board is from the target, in ratios, since lengths span orders of magnitude.
    fn miss(&self, tuned: &Tuned) -> f64 {
        let spread = self.spread.map_or(0.0, |wanted| (tuned.spread / wanted).ln());
        (tuned.mean / self.mean).ln().hypot(spread)
    }
}

/// The board with one or both ends of one jump moved, unless the move drawn is not allowed.
fn vary(
    board: &SnakesBoard,
    kept: &[usize],
    may_share_ends: bool,
    rng: &mut SeededRng,
) -> Option<SnakesBoard> {
    let mut jumps = board.jumps().to_vec();
    let is_movable = |&index: &usize| kept.binary_search(&jumps[index].0).is_err();
    let movable: Vec<usize> = (0..jumps.len()).filter(is_movable).collect();
    let index = *movable.choose(rng)?;
    let (from, to) = jumps[index];

    let is_free = free_cells(board);
    let can_start = |cell: usize| is_free[cell];
    let can_end =
        |cell: usize| is_free[cell] || (may_share_ends && board.jump_index(cell).is_none());
    let reach = if rng.random_bool(0.4) { NUDGE } else { board.cells() };
    let (moves_start, moves_end) = *[(true, false), (false, true), (true, true)].choose(rng)?;
    let mut near = |cell: usize, is_allowed: &dyn Fn(usize) -> bool| {
        let cells = cell.saturating_sub(reach).max(1)..=board.cells().min(cell + reach);
        (0..DRAWS).map(|_| rng.random_range(cells.clone())).find(|&cell| is_allowed(cell))
    };
    let new_from = if moves_start { near(from, &can_start)? } else { from };
    let new_to = if moves_end { near(to, &can_end)? } else { to };
    if new_from.cmp(&new_to) != from.cmp(&to) {
        return None;
    }
    jumps[index] = (new_from, new_to);
    board.to_builder().jumps(jumps).build().ok()
}
