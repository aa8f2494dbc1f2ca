//! The questions about a play, each put as an objective.

use super::deadline::{Schedule, backward_induction};
use super::error::{DecisionError, Fault};
use super::optimal::Optimal;
use super::play::{Play, Role};
use super::process::Decisions;
use super::solve::{Measure, Objective, solve};
use crate::markov::Label;

/// What the player wants of a value. Any opponent wants the opposite.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Aim {
    /// The smallest that can be had.
    #[doc(alias("min", "minimum"))]
    Least,
    /// The greatest that can be had.
    #[doc(alias("max", "maximum"))]
    Most,
}

impl<L: Label, A: Clone> Play<L, A> {
    /// The best chance of reaching a goal, each counted at its worth. Endless play is worth 0.
    /// [`explore`](Play::explore) has an example.
    ///
    /// # Errors
    /// As [any question](Play#errors).
    #[doc(alias("Pmax", "Pmin", "minimax", "value iteration", "policy iteration"))]
    pub fn optimal_probability(&self, aim: Aim) -> Result<Optimal<L, A>, DecisionError> {
        self.optimal(self.chance(aim))
    }

    /// The best mean number of steps to a goal. It is infinite under a strategy that may miss the goals.
    /// The [module](super) has an example.
    ///
    /// # Errors
    /// As [any question](Play#errors).
    #[doc(alias("stochastic shortest path", "Tmin", "Tmax"))]
    pub fn optimal_time(&self, aim: Aim) -> Result<Optimal<L, A>, DecisionError> {
        self.optimal(self.time(aim)?)
    }

    /// The best mean total of a `reward`, which is paid for each choice that is made, until a goal. It is
    /// infinite under a strategy that may miss the goals. [`discounted`](Play::discounted) has an example.
    ///
    /// # Errors
    /// If a reward is negative, infinite or NaN, and as [any question](Play#errors).
    #[doc(alias("cost", "Rmin", "Rmax"))]
    pub fn optimal_reward<'a>(
        &'a self,
        aim: Aim,
        mut reward: impl FnMut(L::Ref<'a>, A) -> f64,
    ) -> Result<Optimal<L, A>, DecisionError> {
        self.optimal(self.cost(aim, 0.0, |state, action| reward(self.labels.of(state), action))?)
    }

    /// The best chance of reaching a goal within so many `steps`. [`Schedule`] has an example.
    ///
    /// # Errors
    /// If there are too many steps to take one by one: some hundred thousand, or fewer in a huge game.
    #[doc(alias("finite horizon", "backward induction"))]
    pub fn optimal_probability_within(
        &self,
        aim: Aim,
        steps: u64,
    ) -> Result<Schedule<L, A>, DecisionError> {
        backward_induction(self, self.chance(aim), steps)
    }

    /// The best mean number of steps until play ends, if it is stopped after so many `steps`.
    ///
    /// # Errors
    /// As [`optimal_probability_within`](Self::optimal_probability_within).
    pub fn optimal_time_within(
        &self,
        aim: Aim,
        steps: u64,
    ) -> Result<Schedule<L, A>, DecisionError> {
        backward_induction(self, self.time(aim)?, steps)
    }

    /// The best mean total of a `reward` until play ends, if it is stopped after so many `steps`.
    ///
    /// # Errors
    /// If a reward is negative, infinite or NaN, and as
    /// [`optimal_probability_within`](Self::optimal_probability_within).
    pub fn optimal_reward_within<'a>(
        &'a self,
        aim: Aim,
        steps: u64,
        mut reward: impl FnMut(L::Ref<'a>, A) -> f64,
    ) -> Result<Schedule<L, A>, DecisionError> {
        let reward = |state, action| reward(self.labels.of(state), action);
        backward_induction(self, self.cost(aim, 0.0, reward)?, steps)
    }

    fn optimal(&self, mut objective: Objective) -> Result<Optimal<L, A>, DecisionError> {
        for (state, end) in
            objective.ends.iter_mut().enumerate().filter(|_| objective.measure == Measure::Cost)
        {
            match self.roles[state] {
                Role::Avoided if self.discount == 1.0 => *end = f64::INFINITY,
                role if role.is_in_play() && self.open(state).is_empty() && self.discount < 1.0 => {
                    *end = objective.idling / (1.0 - self.discount)
                }
                _ => {}
            }
        }
        let solution = solve(&objective).map_err(|error| self.name_state(error))?;
        Ok(Optimal::new(self.clone(), objective, solution))
    }

    fn chance(&self, aim: Aim) -> Objective {
        self.objective(aim, Measure::Chance, Vec::new(), 0.0)
    }

    fn time(&self, aim: Aim) -> Result<Objective, DecisionError> {
        self.cost(aim, 1.0, |state, _| f64::from(!self.process.is_instant(state)))
    }

    fn cost(
        &self,
        aim: Aim,
        idling: f64,
        mut reward: impl FnMut(usize, A) -> f64,
    ) -> Result<Objective, DecisionError> {
        let mut rewards = vec![0.0; self.process.choices.arena.choice_count()];
        for state in 0..self.state_count() {
            for (choice, number) in self.open(state).enumerate() {
                for (action, share) in self.mixture(state, number) {
                    rewards[number] += match reward(state, action) {
                        reward if (0.0..f64::INFINITY).contains(&reward) => share * reward,
                        reward => {
                            return Err(
                                self.name_state(Fault::BadReward { choice, reward }.at(state))
                            );
                        }
                    };
                }
            }
        }
        Ok(self.objective(aim, Measure::Cost, rewards, idling))
    }

    fn objective(&self, aim: Aim, measure: Measure, rewards: Vec<f64>, idling: f64) -> Objective {
        let end = |role: &Role| match *role {
            Role::Goal(worth) if measure == Measure::Chance => worth,
            Role::Goal(_) | Role::Avoided => 0.0,
            Role::Player | Role::Opponent => f64::NAN,
        };
        let maximisers =
            self.roles.iter().map(|&role| (role == Role::Opponent) != (aim == Aim::Most)).collect();
        Objective {
            process: self.process.clone(),
            measure,
            ends: self.roles.iter().map(end).collect(),
            rewards,
            idling,
            maximisers,
            discount: self.discount,
        }
    }
}
