//! A play in which one side follows a strategy of the user's own.

use std::sync::Arc;

use super::choices::Choices;
use super::error::{DecisionError, Fault};
use super::game::FixedGame;
use super::play::{Actions, Play, Role};
use super::process::DecisionProcess;
use crate::markov::Label;

impl<L: Label, A: Clone> Play<L, A> {
    /// The play in which the player has no choice left, but makes each in proportion to its `weight`. So
    /// `|_, _| 1.0` is random play. Any opponent still chooses, and states with one choice are not asked.
    ///
    /// ```
    /// use boardmath::decision::{Aim, DecisionProcess};
    /// use boardmath::prelude::*;
    ///
    /// // Choice 0 finishes, and choice 1 dithers.
    /// let play = DecisionProcess::from_weights(2, [(0, 0, 1, 1.0), (0, 1, 0, 1.0)])?.walk(0, [1])?;
    /// let at_random = play.following(|_, _| 1.0)?;
    /// assert_eq!(hitting_time(&at_random.game()?)?, 2.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a weight is negative, infinite or NaN, or all those of a state are 0.
    #[doc(alias("policy", "heuristic"))]
    pub fn following<'a>(
        &'a self,
        weight: impl FnMut(L::Ref<'a>, A) -> f64,
    ) -> Result<Self, DecisionError> {
        self.fixing(Role::Player, weight).map_err(|error| self.name_state(error))
    }

    /// Like [`following`](Self::following), for the opponent's choices.
    ///
    /// # Errors
    /// As [`following`](Self::following).
    pub fn against<'a>(
        &'a self,
        weight: impl FnMut(L::Ref<'a>, A) -> f64,
    ) -> Result<Self, DecisionError> {
        self.fixing(Role::Opponent, weight).map_err(|error| self.name_state(error))
    }

    /// The game of a play in which nobody has a choice left, with no discount.
    /// [`following`](Self::following) has an example.
    ///
    /// # Errors
    /// If some state still has several choices.
    pub fn game(&self) -> Result<FixedGame<L>, DecisionError> {
        match (0..self.state_count()).find(|&state| self.open(state).len() > 1) {
            Some(state) => Err(self.name_state(Fault::OpenChoice.at(state))),
            None => Ok(FixedGame::new(self, |state| self.open(state).next())),
        }
    }

    fn fixing<'a>(
        &'a self,
        side: Role,
        mut weight: impl FnMut(L::Ref<'a>, A) -> f64,
    ) -> Result<Self, DecisionError> {
        let (all, mut choices, mut actions) = (&self.process.choices, Choices::new(), Vec::new());
        let (mut taken, mut count, mut has_rounded_weights) =
            (Vec::new(), 0, self.has_rounded_weights);
        for state in 0..self.state_count() {
            let is_fixed = self.roles[state] == side && self.open(state).len() > 1;
            for (choice, number) in self.open(state).enumerate() {
                match if is_fixed {
                    weight(self.labels.of(state), self.action(state, number))
                } else {
                    1.0
                } {
                    0.0 => {}
                    weight if weight > 0.0 && weight < f64::INFINITY => {
                        taken.push((number, weight))
                    }
                    weight => return Err(Fault::BadWeight { choice, weight }.at(state)),
                }
            }
            taken.sort_by(|a, b| b.1.total_cmp(&a.1));
            if is_fixed && taken.len() != 1 {
                let most = taken.first().ok_or(Fault::NoChoiceTaken.at(state))?.1;
                let total: f64 = taken.iter().map(|choice| choice.1 / most).sum();
                taken.iter_mut().for_each(|choice| choice.1 = choice.1 / most / total);
                actions.extend(
                    taken.iter().map(|&(number, share)| (count, self.action(state, number), share)),
                );
                let mixed = |(number, share): (usize, f64)| {
                    all.chances(number).map(move |(to, chance)| (to, share * chance))
                };
                choices.add(taken.drain(..).flat_map(mixed), Ok)?;
                (count, has_rounded_weights) = (count + 1, true);
            }
            for (number, _) in taken.drain(..) {
                actions.extend(
                    self.mixture(state, number).map(|(action, share)| (count, action, share)),
                );
                choices.add(all.moves(number), Ok)?;
                count += 1;
            }
            choices.arena.end_state();
        }
        let process = DecisionProcess { choices: Arc::new(choices), ..self.process.clone() };
        Ok(Self {
            process,
            actions: Actions::Mixed(Arc::new(actions)),
            has_rounded_weights,
            ..self.clone()
        })
    }
}
