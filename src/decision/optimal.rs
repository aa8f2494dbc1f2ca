//! The best value of a play, and a strategy that attains it.

use std::ops::RangeInclusive;

use super::game::FixedGame;
use super::play::Play;
use super::solve::{Objective, Solution};
use crate::markov::{Label, Unlabelled};

/// The answer to a question about a [`Play`]: the value of each state under best play, and a choice for
/// each that attains it. With an opponent, each side's choices do so against every reply.
///
/// ```
/// use boardmath::decision::{Aim, DecisionProcess};
/// use boardmath::prelude::*;
///
/// // Choice 0 finishes with a chance of 1 in 2, and choice 1 with 1 in 5.
/// let tries = [(0, 0, 0, 1.0), (0, 0, 1, 1.0), (0, 1, 0, 4.0), (0, 1, 1, 1.0)];
/// let best = DecisionProcess::from_weights(2, tries)?.walk(0, [1])?.optimal_time(Aim::Least)?;
/// assert!(best.bounds().contains(&2.0));
/// assert_eq!(format!("{:.1?}", best.regrets(0)), "[(0, 0.0), (1, 0.6)]");
/// assert_eq!(HittingLaw::new(&best.game())?.cdf(2)?, 0.75);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("policy", "scheduler"))]
pub struct Optimal<L = Unlabelled, A = usize> {
    play: Play<L, A>,
    objective: Objective,
    solution: Solution,
}

impl<L: Label, A: Clone> Optimal<L, A> {
    pub(super) fn new(play: Play<L, A>, objective: Objective, solution: Solution) -> Self {
        Self { play, objective, solution }
    }

    /// The value at the start.
    pub fn value(&self) -> f64 {
        self.solution.value(self.play.start)
    }

    /// Proved bounds on the true value at the start, rounding included. The strategy keeps within them.
    pub fn bounds(&self) -> RangeInclusive<f64> {
        let [low, high] = self.solution.bounds[self.play.start];
        low..=high
    }

    /// The value from every state.
    pub fn values(&self) -> L::Vector {
        L::vector(
            &self.play.labels,
            (0..self.play.state_count()).map(|state| self.solution.value(state)).collect(),
        )
    }

    /// What to do in `state`. `None` if there is no such state, or nothing can be done there.
    pub fn choice(&self, state: L::Ref<'_>) -> Option<A> {
        let state = self.play.number(state)?;
        Some(self.play.action(state, self.chosen(state)?))
    }

    /// Each state that offers more than one choice, with the one to make.
    pub fn strategy(&self) -> impl Iterator<Item = (L::Ref<'_>, A)> {
        let states = (0..self.play.state_count()).filter(|&state| self.play.open(state).len() > 1);
        states.filter_map(|state| {
            Some((self.play.labels.of(state), self.play.action(state, self.chosen(state)?)))
        })
    }

    /// Each choice in `state`, with how much worse off the chooser is for making it once and playing best
    /// afterwards. That is right to 1e-9 of the two values compared.
    ///
    /// A choice that costs nothing once may still idle if it is made every time.
    #[doc(alias("advantage", "Q-value", "blunder"))]
    pub fn regrets(&self, state: L::Ref<'_>) -> Vec<(A, f64)> {
        let Some(state) = self.play.number(state) else { return Vec::new() };
        let regret = |choice| {
            let (best, worth) = (
                self.solution.value(state),
                self.objective.worth((state, choice), |to| self.solution.value(to)),
            );
            let loss = if self.objective.maximisers[state] { best - worth } else { worth - best };
            // `max` also discards the NaN of two infinite values.
            (
                self.play.action(state, choice),
                if self.chosen(state) == Some(choice) { 0.0 } else { loss.max(0.0) },
            )
        };
        self.play.open(state).map(regret).collect()
    }

    /// The game that these choices leave, with no discount.
    pub fn game(&self) -> FixedGame<L> {
        FixedGame::new(&self.play, |state| self.chosen(state))
    }

    fn chosen(&self, state: usize) -> Option<usize> {
        (!self.play.open(state).is_empty()).then(|| self.solution.choices[state] as usize)
    }
}
