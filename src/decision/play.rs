//! A decision process with a start, ends and sides.

use std::sync::Arc;

use super::error::{DecisionError, Fault};
use super::process::{DecisionProcess, Decisions};
use crate::markov::{Label, Labels, MAX_STATES, MarkovError, Unlabelled, check_limit, check_state};

/// A game with choices, ready for questions: from [`DecisionProcess::walk`] or [`Play::explore`].
///
/// `L` is the type of its states' labels and `A` that of its choices, which by default are numbers. Every
/// answer is within a relative 1e-9 of the true optimum, or an absolute 1e-300 if it is smaller than that.
///
/// # Cost
/// A question takes time in proportion to the moves where play cannot go round in circles, and otherwise
/// that of solving a few chains.
///
/// # Errors
/// Any question can end in [`Fault::Unproved`], as it will if good play lasts about 1e18 steps.
#[derive(Debug)]
pub struct Play<L = Unlabelled, A = usize> {
    pub(super) process: DecisionProcess,
    pub(super) labels: Labels<L>,
    pub(super) actions: Actions<A>,
    pub(super) start: usize,
    pub(super) roles: Arc<Vec<Role>>,
    pub(super) discount: f64,
    /// Whether a strategy has mixed some choices.
    pub(super) has_rounded_weights: bool,
}

/// Who chooses in a state, or how play ends there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Player,
    Opponent,
    /// With its worth to the player.
    Goal(f64),
    Avoided,
}

/// What the user calls each choice.
#[derive(Debug)]
pub(super) enum Actions<A> {
    /// From its number among those of its state.
    Numbered(fn(usize) -> A),
    Listed(Arc<Vec<A>>),
    /// In order, each choice with an action that it may stand for and the chance of that, the likeliest first.
    Mixed(Arc<Vec<(u32, A, f64)>>),
}

impl DecisionProcess {
    /// The play that begins in `start` and is won in any of `goals`.
    ///
    /// # Errors
    /// If the start or a goal is not a state of the process.
    pub fn walk(
        &self,
        start: usize,
        goals: impl IntoIterator<Item = usize>,
    ) -> Result<Play, DecisionError> {
        let (start, roles) =
            (check_state(start, self.state_count())?, vec![Role::Player; self.state_count()]);
        Play::new(self.clone(), Labels::none(), Actions::Numbered(|choice| choice), start, roles)
            .ending(goals, 1.0)
    }
}

/// For numbered states.
impl Play {
    /// The play in which the other side chooses in these `states`, with the opposite aim.
    ///
    /// ```
    /// use boardmath::decision::{Aim, DecisionProcess};
    ///
    /// // In state 0 the opponent picks your odds of reaching state 1: even, or 1 to 3.
    /// let odds = [(0, 0, 1, 1.0), (0, 0, 2, 1.0), (0, 1, 1, 1.0), (0, 1, 2, 3.0)];
    /// let play = DecisionProcess::from_weights(3, odds)?.walk(0, [1])?.opponent([0])?;
    /// assert!((play.optimal_probability(Aim::Most)?.value() - 0.25).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If one is not a state of the process.
    pub fn opponent(self, states: impl IntoIterator<Item = usize>) -> Result<Self, DecisionError> {
        self.with_roles(states, |_, role| {
            Ok(if role == Role::Player { Role::Opponent } else { role })
        })
    }

    /// The play that also ends in these `states`, where it is worth so much to the player: 0 for a loss, and
    /// usually a half for a draw.
    ///
    /// ```
    /// use boardmath::decision::{Aim, DecisionProcess};
    ///
    /// // Take a draw (state 2), or gamble on a win (1) against a loss (3) at odds of 2 to 3.
    /// let offer = [(0, 0, 2, 1.0), (0, 1, 1, 2.0), (0, 1, 3, 3.0)];
    /// let play = DecisionProcess::from_weights(4, offer)?.walk(0, [1])?.ending([2], 0.5)?;
    /// assert_eq!(play.optimal_probability(Aim::Most)?.choice(0), Some(0));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If one is not a state of the process, or `worth` is not between 0 and 1.
    #[doc(alias = "draw")]
    pub fn ending(
        self,
        states: impl IntoIterator<Item = usize>,
        worth: f64,
    ) -> Result<Self, DecisionError> {
        self.with_roles(states, |state, _| Role::goal(worth, state))
    }

    fn with_roles(
        mut self,
        states: impl IntoIterator<Item = usize>,
        change: impl Fn(usize, Role) -> Result<Role, DecisionError>,
    ) -> Result<Self, DecisionError> {
        let roles = Arc::make_mut(&mut self.roles);
        for (state, count) in states.into_iter().zip(1..) {
            check_limit("states", count, MAX_STATES)?;
            roles[state] = change(state, roles[check_state(state, roles.len())?])?;
        }
        Ok(self)
    }
}

impl<L: Label, A: Clone> Play<L, A> {
    pub(super) fn new(
        process: DecisionProcess,
        labels: Labels<L>,
        actions: Actions<A>,
        start: usize,
        roles: Vec<Role>,
    ) -> Self {
        Self {
            process,
            labels,
            actions,
            start,
            roles: Arc::new(roles),
            discount: 1.0,
            has_rounded_weights: false,
        }
    }

    /// How many states there are.
    pub fn state_count(&self) -> usize {
        self.roles.len()
    }

    /// The play that misses its goal in the states that `is_avoided` picks, unless they are goals.
    ///
    /// ```
    /// use boardmath::decision::{Aim, DecisionProcess};
    ///
    /// // The short way from 0 to 3 leads through 1, and the long one through 2, which it seldom leaves.
    /// let ways = [(0, 0, 1, 1.0), (0, 1, 2, 1.0), (1, 0, 3, 1.0), (2, 0, 2, 9.0), (2, 0, 3, 1.0)];
    /// let play = DecisionProcess::from_weights(4, ways)?.walk(0, [3])?.avoiding(|state| state == 1);
    /// assert!((play.optimal_time(Aim::Least)?.value() - 11.0).abs() < 1e-8);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "until")]
    pub fn avoiding(mut self, mut is_avoided: impl FnMut(L::Ref<'_>) -> bool) -> Self {
        for (state, role) in Arc::make_mut(&mut self.roles).iter_mut().enumerate() {
            if role.is_in_play() && is_avoided(self.labels.of(state)) {
                *role = Role::Avoided;
            }
        }
        self
    }

    /// The play in which what happens at step `t` counts `factor` to the power `t`. No time or reward is
    /// then infinite for missing the goal, so there need be none.
    ///
    /// ```
    /// use boardmath::decision::{Aim, DecisionProcess};
    ///
    /// // Earn 1 at every step (choice 0), or sell up for 8 (choice 1).
    /// let farm = DecisionProcess::from_weights(2, [(0, 0, 0, 1.0), (0, 1, 1, 1.0)])?.walk(0, [])?;
    /// let best = farm.discounted(0.9)?.optimal_reward(Aim::Most, |_, choice| [1.0, 8.0][choice])?;
    /// assert!((best.value() - 10.0).abs() < 1e-8);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `factor` is not above 0 and at most 1.
    pub fn discounted(&self, factor: f64) -> Result<Self, DecisionError> {
        if !(factor > 0.0 && factor <= 1.0) {
            return Err(MarkovError::BadDiscount { factor }.into());
        }
        Ok(Self { discount: self.discount * factor, ..self.clone() })
    }

    /// The numbers of the choices that can be made in a state.
    #[inline]
    pub(super) fn open(&self, state: usize) -> std::ops::Range<usize> {
        if self.roles[state].is_in_play() { self.process.choices.of(state) } else { 0..0 }
    }

    #[inline]
    pub(super) fn action(&self, state: usize, choice: usize) -> A {
        match &self.actions {
            Actions::Numbered(name) => name(choice - self.process.choices.of(state).start),
            Actions::Listed(actions) => actions[choice].clone(),
            Actions::Mixed(parts) => {
                parts[parts.partition_point(|part| (part.0 as usize) < choice)].1.clone()
            }
        }
    }

    /// Each action that a choice may stand for, with its chance.
    #[inline]
    pub(super) fn mixture(&self, state: usize, choice: usize) -> impl Iterator<Item = (A, f64)> {
        let parts = match &self.actions {
            Actions::Mixed(parts) => {
                &parts[parts.partition_point(|part| (part.0 as usize) < choice)..]
            }
            _ => &[],
        };
        let mixed = parts
            .iter()
            .take_while(move |part| part.0 as usize == choice)
            .map(|part| (part.1.clone(), part.2));
        parts.is_empty().then(|| (self.action(state, choice), 1.0)).into_iter().chain(mixed)
    }

    /// The number of a state, if there is such a state.
    pub(super) fn number(&self, state: L::Ref<'_>) -> Option<usize> {
        L::number(&self.labels, state).filter(|&state| state < self.state_count())
    }

    pub(super) fn name_state(&self, error: DecisionError) -> DecisionError {
        error.labelled(|state| L::name(&self.labels, state))
    }
}

impl Role {
    pub(super) fn goal(worth: f64, state: usize) -> Result<Self, DecisionError> {
        if (0.0..=1.0).contains(&worth) {
            Ok(Self::Goal(worth.abs()))
        } else {
            Err(Fault::BadWorth(worth).at(state))
        }
    }

    #[inline]
    pub(super) fn is_in_play(self) -> bool {
        matches!(self, Self::Player | Self::Opponent)
    }
}

impl<L, A> Clone for Play<L, A> {
    fn clone(&self) -> Self {
        let actions = match &self.actions {
            Actions::Numbered(name) => Actions::Numbered(*name),
            Actions::Listed(actions) => Actions::Listed(Arc::clone(actions)),
            Actions::Mixed(parts) => Actions::Mixed(Arc::clone(parts)),
        };
        Self {
            process: self.process.clone(),
            labels: self.labels.clone(),
            actions,
            roles: Arc::clone(&self.roles),
            ..*self
        }
    }
}
