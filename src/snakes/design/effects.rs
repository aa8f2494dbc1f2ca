//! What each snake and ladder does to the game.

use super::rolls::Rolls;
use crate::markov::Analysis;
use crate::markov::hitting_time;
use crate::snakes::error::check_limit;
use crate::snakes::{ChainedJumps, SnakesBoard, SnakesError};
use crate::threads;

/// The most that jumps times cells may be for [`SnakesBoard::jump_effects`].
pub const MAX_JUMPS_TIMES_CELLS: usize = 2_000_000_000;

/// What one jump does to the game of one player.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct JumpEffect {
    /// Where the jump starts.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// How many times a game takes it on average.
    pub uses: f64,
    /// The mean number of turns if this jump alone is taken away.
    pub mean_without: f64,
    /// That mean less the board's own, or 0 if both are infinite. It is as accurate as the larger
    /// of the two.
    pub change: f64,
}

impl SnakesBoard {
    /// How often each jump is used, and what taking it away would do to the mean, in the order of
    /// [`jumps`](Self::jumps).
    ///
    /// The means keep the accuracy of [`hitting_time`](crate::markov::hitting_time) on stiff boards
    /// too. Some thousands of jumps share one elimination. With more, or with traps, the board is
    /// solved afresh without each jump.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // One snake helps: it gives another try at the ladder on 51.
    /// let effects = SnakesBoard::classic().jump_effects()?;
    /// let helpful = effects.iter().filter(|jump| jump.to < jump.from && jump.change > 0.0);
    /// assert_eq!(helpful.map(|jump| jump.from).collect::<Vec<_>>(), [56]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the board is past [`MAX_JUMPS_TIMES_CELLS`], and as
    /// [`hitting_time`](crate::markov::hitting_time).
    pub fn jump_effects(&self) -> Result<Vec<JumpEffect>, SnakesError> {
        let work = self.jumps().len().saturating_mul(self.cells());
        check_limit("jumps times cells", work, MAX_JUMPS_TIMES_CELLS)?;
        let (mean, uses) = (hitting_time(self)?, self.jump_uses()?);
        let removals = self.removals_at_once();
        let effect = |(index, &(from, to)): (usize, &(usize, usize))| {
            let (mean_without, change) = match removals[index] {
                Some(removal) => (removal.mean, removal.change),
                None => {
                    let without = self.mean_without(index)?;
                    (without, if without == mean { 0.0 } else { without - mean })
                }
            };
            Ok(JumpEffect { from, to, uses: uses[index], mean_without, change })
        };
        threads::try_map(self.jumps().iter().enumerate(), effect)
    }

    fn jump_uses(&self) -> Result<Vec<f64>, SnakesError> {
        let visits = Analysis::new(&Rolls(self))?.visits()?;
        let total = self.total_weight;
        let mut landings = vec![0.0; self.cells() + 1];
        for (state, &visits) in visits.iter().enumerate() {
            for (outcome, weight) in self.outcomes(self.position(state)) {
                if let Some(cell) = outcome.landed {
                    landings[cell] += visits * (weight / total);
                }
            }
        }
        let follows = self.chained_jumps() == Some(ChainedJumps::Follow);
        let next = |&index: &usize| self.jump_index(self.jumps()[index].1).filter(|_| follows);
        let mut uses = vec![0.0; self.jumps().len()];
        for (first, &(from, _)) in self.jumps().iter().enumerate() {
            for index in std::iter::successors(Some(first), next) {
                uses[index] += landings[from];
            }
        }
        Ok(uses)
    }

    fn mean_without(&self, jump: usize) -> Result<f64, SnakesError> {
        let mut rules = self.to_builder();
        rules.jumps.remove(jump);
        let board = rules.build_variant()?;
        if board.check_turns_end().is_ok() {
            return Ok(hitting_time(&board)?);
        }
        // Some turn may now go on for ever, so the board is no game. Its rolls still are.
        let rolls = Analysis::new(&Rolls(&board))?;
        let turns = |state| {
            let outcomes = board.outcomes(board.position(state));
            outcomes.map(|(outcome, weight)| weight * outcome.then.turns() as f64).sum::<f64>()
        };
        if !board.trap_cells()?.is_empty() {
            return Ok(f64::INFINITY);
        }
        Ok(rolls.total_reward(|state| turns(state) / board.total_weight)?)
    }
}
