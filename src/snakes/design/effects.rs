//! What each snake and ladder does to the game.

use super::rolls::Rolls;
use crate::markov::{Analysis, GivenHit, MarkovError, Problem, hitting_probability, hitting_time};
use crate::numeric::Wide;
use crate::snakes::error::check_limit;
use crate::snakes::roll::Outcome;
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
    /// The chance that the game ends if this jump alone is taken away.
    pub end_chance_without: f64,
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
        self.check_effects()?;
        let visits = Analysis::new(&Rolls(self))?.visits()?;
        let uses = self.jump_uses(|state, _, weight| visits[state] * (weight / self.total_weight));
        self.effects(hitting_time(self)?, &uses, |without| without.mean_and_end_chance(false))
    }

    /// Like [`jump_effects`](Self::jump_effects), among the games that end. So the uses and the means
    /// are finite on a board with traps too, unless without a jump no game ends at all.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // With two dice, cell 99 is a trap. Without the ladder to 100, more players end up there.
    /// let board = SnakesBoard::classic().to_builder().die("2d6".parse()?).build()?;
    /// let effects = board.jump_effects_given_end()?;
    /// let ladder = effects.iter().find(|jump| jump.to == 100).expect("80 leads there");
    /// assert!(ladder.change > 0.0 && ladder.change.is_finite());
    /// assert!(ladder.end_chance_without < hitting_probability(&board)?);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no game ends, and as [`jump_effects`](Self::jump_effects).
    pub fn jump_effects_given_end(&self) -> Result<Vec<JumpEffect>, SnakesError> {
        self.check_effects()?;
        let given_end = GivenHit::new(Problem::of_game(&Rolls(self))?)?;
        let moves = given_end.moves()?;
        let uses = self.jump_uses(|state, outcome, weight| {
            (moves(state, self.index_of(outcome.to)) * weight).to_f64()
        });
        let mean = Analysis::new(self)?.mean_given_hit()?;
        self.effects(mean, &uses, |without| without.mean_and_end_chance(true))
    }

    fn check_effects(&self) -> Result<usize, SnakesError> {
        let work = self.jumps().len().saturating_mul(self.cells());
        check_limit("jumps times cells", work, MAX_JUMPS_TIMES_CELLS)
    }

    /// `solve` gives the mean of a board without a jump, and its chance of ending.
    fn effects(
        &self,
        mean: f64,
        uses: &[f64],
        solve: impl Fn(&Self) -> Result<(f64, f64), SnakesError> + Send + Sync,
    ) -> Result<Vec<JumpEffect>, SnakesError> {
        let removals = self.removals_at_once();
        let effect = |(index, &(from, to)): (usize, &(usize, usize))| {
            let (mean_without, change, end_chance_without) = match removals[index] {
                Some(removal) => (removal.mean, removal.change, 1.0),
                None => {
                    let mut rules = self.to_builder();
                    rules.jumps.remove(index);
                    let (without, ends) = solve(&rules.build_variant()?)?;
                    (without, if without == mean { 0.0 } else { without - mean }, ends)
                }
            };
            Ok(JumpEffect { from, to, uses: uses[index], mean_without, change, end_chance_without })
        };
        threads::try_map(self.jumps().iter().enumerate(), effect)
    }

    /// `count` says how often a game makes a roll, from its position, its outcome and its weight.
    fn jump_uses(&self, count: impl Fn(usize, Outcome, f64) -> f64) -> Vec<f64> {
        let mut landings = vec![0.0; self.cells() + 1];
        for state in 0..self.position_count() {
            for (outcome, weight) in self.outcomes(self.position(state)) {
                if let Some(cell) = outcome.landed {
                    landings[cell] += count(state, outcome, weight);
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
        uses
    }

    /// For a variant of a board, on which some turn may go on for ever.
    fn mean_and_end_chance(&self, is_given_end: bool) -> Result<(f64, f64), SnakesError> {
        let is_game = self.check_turns_end().is_ok();
        if is_game {
            let mean = hitting_time(self)?;
            if mean.is_finite() {
                return Ok((mean, 1.0));
            }
        }
        if !is_given_end && !self.trap_cells()?.is_empty() {
            return Ok((f64::INFINITY, hitting_probability(&Rolls(self))?));
        }
        // Rolls are a game even where turns are not.
        let given_end = GivenHit::new(Problem::of_game(&Rolls(self))?)?;
        let moves = match given_end.moves() {
            Err(MarkovError::NeverHit) => return Ok((f64::INFINITY, 0.0)),
            moves => moves?,
        };
        let turns = (0..self.position_count()).flat_map(|state| {
            let turns = |(outcome, weight): (Outcome, f64)| {
                (self.index_of(outcome.to), weight * outcome.then.turns() as f64)
            };
            self.outcomes(self.position(state))
                .map(turns)
                .map(move |(to, turns)| (state, to, turns))
        });
        let mean = turns.map(|(from, to, turns)| moves(from, to) * turns).sum::<Wide>().to_f64();
        let mean = Some(mean).filter(|mean| mean.is_finite()).ok_or(MarkovError::Overflow)?;
        Ok((mean, given_end.chance().to_f64().min(1.0)))
    }
}
