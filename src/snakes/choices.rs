//! A board whose player has a choice of dice.

use std::collections::BTreeMap;

use super::error::check_limit;
use super::roll::{Face, Position};
use super::{Die, SnakesBoard, SnakesError};
use crate::decision::{self, Play};

/// The most moves of such a game, which then takes a few gigabytes.
const MOST_MOVES: usize = 50_000_000;

/// The most dice to keep one of.
const MOST_DICE: usize = 100;

/// How a player stands on a board with a choice of dice: a state of [`SnakesBoard::picking_a_die`] and
/// [`SnakesBoard::keeping_one_of`]. Their examples look one up.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Standing {
    /// The cell that the player is on.
    pub cell: usize,
    /// The different rolls that show, in order, if one is yet to be kept.
    pub rolled: Vec<usize>,
    /// How many turns pass until the next roll is made: 1 before a turn, more if some are to be
    /// missed, and 0 within a turn.
    pub turns_to_roll: usize,
    /// How many rolls in a row have given another. It is counted only if the third is penalised.
    pub streak: usize,
}

impl Standing {
    /// On this `cell`, before a turn.
    pub fn on(cell: usize) -> Self {
        Self { cell, rolled: Vec::new(), turns_to_roll: 1, streak: 0 }
    }

    /// The same, once the dice show these `rolls`.
    #[must_use]
    pub fn showing(&self, rolls: impl IntoIterator<Item = usize>) -> Self {
        let mut rolled: Vec<usize> = rolls.into_iter().collect();
        rolled.sort_unstable();
        rolled.dedup();
        Self { rolled, turns_to_roll: 0, ..*self }
    }
}

type Options = decision::Position<Standing, usize>;

impl SnakesBoard {
    /// The game in which the player picks one of `dice` before each roll, in place of the board's own. An
    /// action is a place in that list. All other rules hold, and a step is a turn.
    ///
    /// ```
    /// use boardmath::{decision::Aim, prelude::*, snakes::Standing};
    ///
    /// let dice = [Die::fair(4)?, Die::fair(6)?, Die::fair(20)?];
    /// let best = SnakesBoard::classic().picking_a_die(&dice)?.optimal_time(Aim::Least)?;
    /// assert!(best.value() < 20.0);
    /// assert_eq!(best.choice(&Standing::on(99)), Some(0)); // only a 1 will do
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no dice, or the cells times all their faces pass 50 million.
    pub fn picking_a_die(&self, dice: &[Die]) -> Result<Play<Standing>, SnakesError> {
        if dice.is_empty() {
            return Err(SnakesError::NoDiceToChoose);
        }
        self.check_choices(dice.iter().map(|die| die.faces().len()).sum())?;
        let faces: Vec<_> = dice.iter().map(|die| Face::all(&self.rules, die)).collect();
        self.with_options(|now| {
            faces.iter().enumerate().fold(Options::player(), |options, (die, faces)| {
                options.option(die, faces.iter().map(|&face| (self.after(now, face), face.weight)))
            })
        })
    }

    /// The game in which the player rolls the board's die `count` times, and moves by one of the rolls. An
    /// action is the roll that is kept, or 0 where there is nothing to choose. All other rules hold, and a
    /// step is a turn.
    ///
    /// ```
    /// use boardmath::{decision::Aim, prelude::*, snakes::Standing};
    ///
    /// let best = SnakesBoard::classic().keeping_one_of(2)?.optimal_time(Aim::Least)?;
    /// assert_eq!(format!("{:.1}", best.value()), "14.9");
    /// assert_eq!(best.choice(&Standing::on(26).showing([6, 2])), Some(2)); // the long ladder
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `count` is 0 or above 100, doubles roll again, or the cells times the rolls of all the sets that can
    /// show pass 50 million.
    pub fn keeping_one_of(&self, count: usize) -> Result<Play<Standing>, SnakesError> {
        if count == 0 {
            return Err(SnakesError::NoDiceToChoose);
        } else if self.roll_again_on_doubles() {
            return Err(SnakesError::KeptDoubles);
        }
        check_limit("dice to keep one of", count, MOST_DICE)?;
        let sets = self.sets_of_rolls(count)?;
        self.with_options(|now| {
            let keep = |&pips: &usize| {
                let face = self.faces[self.faces.partition_point(|face| face.pips < pips)];
                (pips, self.after(now, face))
            };
            let throw =
                sets.iter().map(|(rolls, &weight)| (now.showing(rolls.iter().copied()), weight));
            match now.rolled.is_empty() {
                true => Options::player().option(0, throw),
                false => Options::player().options(now.rolled.iter().map(keep)),
            }
        })
    }

    /// Each set of different rolls that `count` rolls can show, with its chance.
    fn sets_of_rolls(&self, count: usize) -> Result<BTreeMap<Vec<usize>, f64>, SnakesError> {
        let mut sets = BTreeMap::from([(Vec::new(), 1.0)]);
        for _ in 0..count {
            let (mut larger, mut moves) = (BTreeMap::new(), 0);
            for ((rolls, chance), face) in
                sets.iter().flat_map(|set| self.faces.iter().map(move |face| (set, face)))
            {
                let rolls =
                    Standing::on(0).showing(rolls.iter().copied().chain([face.pips])).rolled;
                moves += if larger.contains_key(&rolls) { 0 } else { 1 + rolls.len() };
                self.check_choices(moves)?;
                *larger.entry(rolls).or_default() += chance * face.weight / self.total_weight;
            }
            sets = larger;
        }
        Ok(sets)
    }

    fn check_choices(&self, moves_per_cell: usize) -> Result<(), SnakesError> {
        let moves = moves_per_cell.saturating_mul(self.position_count());
        check_limit("moves in a game with a choice of dice", moves, MOST_MOVES).map(drop)
    }

    /// The game in which a player who is about to roll, or has rolled, has these `options`.
    fn with_options(
        &self,
        options: impl Fn(&Standing) -> Options,
    ) -> Result<Play<Standing>, SnakesError> {
        let rules = |now: &Standing| match now.turns_to_roll {
            _ if now.cell == self.cells() => Options::over(true),
            turns @ (0 | 1) => options(now).instant(turns == 0),
            turns => Options::player()
                .options([(0, Standing { turns_to_roll: turns - 1, ..now.clone() })]),
        };
        Ok(Play::explore(Standing::on(self.start()), MOST_MOVES, rules)?)
    }

    fn after(&self, now: &Standing, face: Face) -> Standing {
        let outcome = self.play(Position { cell: now.cell, streak: now.streak }, face);
        let Position { cell, streak } = outcome.to;
        Standing { turns_to_roll: outcome.then.turns(), streak, ..Standing::on(cell) }
    }
}
