//! A local search for a board of a wanted length.

mod layout;
mod search;

use rand::RngExt;

use self::layout::Changes;
use self::search::Search;
use super::WinnableBoards;
use crate::random::seeded_rng;
use crate::snakes::builder::capped;
use crate::snakes::error::check_limit;
use crate::snakes::race::check_players;
use crate::snakes::{Meeting, SnakesBoard, SnakesError};

/// The most boards that a search may be told to try.
pub const MAX_TUNING_BUDGET: usize = 10_000_000;

/// The default budget is this many boards, but fewer if they would have more cells in all.
const DEFAULT_BOARDS: usize = 20_000;
const DEFAULT_CELLS: usize = 20_000_000;

/// How many times a place is sought for a new jump that is too short, or flat.
const RESHAPINGS: usize = 100;

/// A seeded search for a board whose games have a wanted mean length, and spread.
///
/// It moves as few jumps as it can: it tries one, then two and so on, and at last tries to put some
/// back. The search is local, so that is not proved to be the fewest. The rules stay, snakes stay
/// snakes, and ladders stay ladders. Lengths are in rounds, which for one player are turns.
///
/// A jump that it moves or adds spans at least three cells, and does not lie flat in one row. It keeps
/// to cells of its own, unless the target proves hard: then it may share its end, or end on the goal.
///
/// ```
/// use boardmath::{prelude::*, snakes::Tuner};
///
/// // A quicker classic for three, which keeps the long ladder and the long snake.
/// let tuned = Tuner::new(&SnakesBoard::classic(), 15.0).players(3).keep([28, 87]).search(1)?;
/// assert!((Race::new(&tuned.board, 3)?.rounds().mean() - 15.0).abs() <= 0.1);
/// assert!(tuned.board.jumps().contains(&(28, 84)) && tuned.moved.len() <= 3);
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
    meeting: Meeting,
    tolerance: f64,
    kept: Vec<usize>,
    max_moved: usize,
    shortest_jump: usize,
    columns: usize,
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
    /// The jumps of the given board that were moved, each as it was and as it is.
    pub moved: Vec<[(usize, usize); 2]>,
}

impl Tuner {
    /// A search from `board` for one whose games last `mean` rounds on average.
    pub fn new(board: &SnakesBoard, mean: f64) -> Self {
        Self {
            board: board.clone(),
            mean,
            spread: None,
            players: 1,
            meeting: Meeting::Share,
            tolerance: 0.1,
            kept: Vec::new(),
            max_moved: usize::MAX,
            shortest_jump: 3,
            columns: board.usual_columns(),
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

    /// Sets what happens when players meet. By default they share a cell. With any other rule, a search
    /// works out several [whole races](crate::snakes::Race::with_meeting), and some 60 at most.
    pub fn meeting(self, meeting: Meeting) -> Self {
        Self { meeting, ..self }
    }

    /// Sets how near the mean and the spread must come. The default is 0.1.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets the jumps that must stay as they are, by the cells on which they start.
    pub fn keep(self, jump_starts: impl IntoIterator<Item = usize>) -> Self {
        Self { kept: capped(jump_starts), ..self }
    }

    /// Sets how many of the given board's jumps may be moved. By default all may.
    pub fn max_moved(self, jumps: usize) -> Self {
        Self { max_moved: jumps, ..self }
    }

    /// Sets how many cells a moved or added jump must span. The default is 3.
    pub fn shortest_jump(self, cells: usize) -> Self {
        Self { shortest_jump: cells, ..self }
    }

    /// Sets how many columns the board will be printed in, which decides the jumps that would lie
    /// flat. The default is that of its pictures. With one column, no jump is flat.
    pub fn columns(self, columns: usize) -> Self {
        Self { columns, ..self }
    }

    /// Adds ladders and snakes at random before the search begins. Moving those counts as no change.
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
    /// - If a target, the tolerance or the columns are not a positive number, a kept cell starts no
    ///   jump, new jumps find no place, or the budget is past [`MAX_TUNING_BUDGET`].
    /// - As [`Race::with_meeting`](crate::snakes::Race::with_meeting) and [`WinnableBoards::new`].
    pub fn search(&self, seed: u64) -> Result<Tuned, SnakesError> {
        self.search_with_progress(seed, |_| {})
    }

    /// Like [`search`](Self::search), and calls `report` as it goes with the share of the budget that
    /// is spent. Most searches end early.
    ///
    /// # Errors
    /// As [`search`](Self::search).
    pub fn search_with_progress(
        &self,
        seed: u64,
        report: impl FnMut(f64),
    ) -> Result<Tuned, SnakesError> {
        self.check()?;
        let (mut rng, mut layout) = (seeded_rng(seed), self.board.jumps().to_vec());
        if let (ladders, snakes) = self.ladders_and_snakes
            && (ladders, snakes) != (0, 0)
        {
            let board = rng.sample(WinnableBoards::new(&self.board, ladders, snakes)?);
            layout.extend(
                board.jumps().iter().filter(|jump| self.board.jump_index(jump.0).is_none()),
            );
        }
        let changes = Changes::new(self, layout.len());
        for added in self.board.jumps().len()..layout.len() {
            if !changes.is_shapely(layout[added]) {
                let anywhere = |_| changes.placed(&layout, added, [usize::MAX; 2], &mut rng);
                let no_place =
                    SnakesError::NoPlace { shortest: self.shortest_jump, columns: self.columns };
                layout[added] = (0..RESHAPINGS).find_map(anywhere).ok_or(no_place)?;
            }
        }
        Search::new(self, changes, rng, report).run(layout)
    }

    fn check(&self) -> Result<(), SnakesError> {
        check_players(self.players)?;
        check_limit("changes to try", self.budget, MAX_TUNING_BUDGET)?;
        let spread = self.spread.map(|spread| ("spread", spread));
        for (what, value) in
            [("mean", self.mean), ("tolerance", self.tolerance), ("columns", self.columns as f64)]
                .into_iter()
                .chain(spread)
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

    fn do_players_meet(&self) -> bool {
        self.meeting.has_effect(&self.board, self.players)
    }

    fn is_met(&self, tuned: &Tuned) -> bool {
        let is_near = |found: f64, wanted: f64| (found - wanted).abs() <= self.tolerance;
        is_near(tuned.mean, self.mean) && self.spread.is_none_or(|s| is_near(tuned.spread, s))
    }
}
