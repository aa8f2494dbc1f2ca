//! A play from rules over the user's own states and actions.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::choices::Choices;
use super::error::{DecisionError, Fault};
use super::play::{Actions, Play, Role};
use super::process::DecisionProcess;
use crate::markov::{LabelSet, Labels, MarkovError, intern};
use crate::memory;

/// The most moves of one position.
const MOST_MOVES: usize = 10_000_000;

/// What the rules say of one state, for [`Play::explore`]: that the game is over, or what can be done.
#[derive(Debug, Clone)]
#[must_use]
pub struct Position<S, A> {
    role: Role,
    is_instant: bool,
    /// Each action, with how many of the moves are its own.
    actions: Vec<(A, usize)>,
    moves: Vec<(S, f64)>,
}

impl<S, A> Position<S, A> {
    /// The player is to move. Add each [`option`](Self::option): with only one there is nothing to choose,
    /// as in a roll of the dice, and with none the game stays here for ever.
    pub fn player() -> Self {
        Self::to_move(true)
    }

    /// Like [`player`](Self::player) if `is_player`. Otherwise the opponent is to move, with the opposite aim.
    pub fn to_move(is_player: bool) -> Self {
        Self {
            actions: Vec::with_capacity(4),
            moves: Vec::with_capacity(8),
            ..Self::of(if is_player { Role::Player } else { Role::Opponent })
        }
    }

    /// The game is over, and the player has won if `has_won`, and otherwise lost.
    pub fn over(has_won: bool) -> Self {
        Self::worth(f64::from(has_won))
    }

    /// The game is over, and is worth a half.
    pub fn drawn() -> Self {
        Self::worth(0.5)
    }

    /// The game is over, and is worth so much to the player, from 0 for a loss to 1 for a win.
    pub fn worth(worth: f64) -> Self {
        Self::of(Role::Goal(worth))
    }

    /// Adds an action, which leads to one of `moves`: each a next state with a weight.
    pub fn option(mut self, action: A, moves: impl IntoIterator<Item = (S, f64)>) -> Self {
        let before = self.moves.len();
        self.moves.extend(moves.into_iter().take(MOST_MOVES + 1 - before));
        self.actions.push((action, self.moves.len() - before));
        self
    }

    /// Adds several actions, each of which is sure of its next state: the ways to use a roll, say.
    pub fn options(self, options: impl IntoIterator<Item = (A, S)>) -> Self {
        options
            .into_iter()
            .take(MOST_MOVES + 1)
            .fold(self, |position, (action, next)| position.option(action, [(next, 1.0)]))
    }

    /// Makes the move from here take no time if `is_instant`, as when it only goes on with a turn.
    pub fn instant(self, is_instant: bool) -> Self {
        Self { is_instant, ..self }
    }

    fn of(role: Role) -> Self {
        Self { role, is_instant: false, actions: Vec::new(), moves: Vec::new() }
    }
}

impl<L: Hash + Eq + Debug, A: Clone> Play<L, A> {
    /// The play through all states that can be reached from `start`. `rules` is called once for each.
    ///
    /// Every end of the game is a goal, so a time is the length of the game, whoever wins. A probability is
    /// the player's chance of winning, with other ends counted at their worth.
    ///
    /// ```
    /// use boardmath::decision::{Aim, Play, Position};
    ///
    /// // Roll a die up to three times, and stop when you like: you win with a chance of a sixth for each
    /// // pip. The state is the rolls left, and the face that shows.
    /// let rules = |&(left, face): &(u8, u8)| match left {
    ///     0 => Position::worth(f64::from(face) / 6.0),
    ///     _ => Position::player()
    ///         .option("roll", (1..=6).map(|face| ((left - 1, face), 1.0)))
    ///         .option("stop", [((0, face), 1.0)]),
    /// };
    /// let best = Play::explore((3, 0), 100, rules)?.optimal_probability(Aim::Most)?;
    /// assert!((best.value() - 7.0 / 9.0).abs() < 1e-9);
    /// assert_eq!((best.choice(&(2, 4)), best.choice(&(1, 4))), (Some("roll"), Some("stop")));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If more than `max_states` states are found, a worth is not between 0 and 1, and as
    /// [`DecisionProcess::from_weights`].
    pub fn explore(
        start: L,
        max_states: usize,
        mut rules: impl FnMut(&L) -> Position<L, A>,
    ) -> Result<Self, DecisionError> {
        let (mut labels, mut choices) = (LabelSet::default(), Choices::new());
        let (mut actions, mut roles, mut is_instant) = (Vec::new(), Vec::new(), Vec::new());
        let find = |labels: &mut LabelSet<L>, label| match intern(labels, label)? {
            state if state < max_states => Ok(state),
            state => Err(Fault::PastLimit(max_states).at(state)),
        };
        let explore = || {
            find(&mut labels, start)?;
            while let Some(label) = labels.get_index(roles.len()) {
                let position = rules(label);
                if position.moves.len() > MOST_MOVES {
                    return Err(MarkovError::TooLarge {
                        what: "moves in one position",
                        limit: MOST_MOVES,
                    }
                    .into());
                }
                let mut moves = position.moves.into_iter();
                for (action, count) in position.actions {
                    choices.add(moves.by_ref().take(count), |next| find(&mut labels, next))?;
                    memory::push(&mut actions, action)?;
                }
                choices.arena.end_state();
                let role = if let Role::Goal(worth) = position.role {
                    Role::goal(worth, roles.len())?
                } else {
                    position.role
                };
                memory::push(&mut roles, role)?;
                memory::push(&mut is_instant, position.is_instant)?;
            }
            Ok(())
        };
        explore().map_err(|error: DecisionError| {
            error.labelled(|state| Some(format!("{:?}", labels.get_index(state)?)))
        })?;
        let process = DecisionProcess { choices: Arc::new(choices), is_instant: Arc::default() };
        let (labels, actions) = (Labels(Arc::new(labels)), Actions::Listed(Arc::new(actions)));
        Ok(Self::new(process.with_instants(|state| is_instant[state]), labels, actions, 0, roles))
    }
}
