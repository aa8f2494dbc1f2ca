//! What is to be optimised, and the answer.

use crate::decision::process::{DecisionProcess, Decisions};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::decision) enum Measure {
    /// The worth of the end that play comes to, from 0 to 1. Endless play is worth 0.
    Chance,
    /// The total of the rewards. Endless play costs infinitely much.
    Cost,
}

#[derive(Debug, Clone)]
pub(in crate::decision) struct Objective {
    pub(in crate::decision) process: DecisionProcess,
    pub(in crate::decision) measure: Measure,
    /// The value of each state in which play ends, and NaN for the others.
    pub(in crate::decision) ends: Vec<f64>,
    /// For each choice, unless all are 0.
    pub(in crate::decision) rewards: Vec<f64>,
    /// The reward for a step in a state that has no choice.
    pub(in crate::decision) idling: f64,
    /// For each state, whether the greater value is wanted there.
    pub(in crate::decision) maximisers: Vec<bool>,
    /// The chance that play goes on after a step. If it does not, it is worth nothing more.
    pub(in crate::decision) discount: f64,
}

/// For each state, bounds on its value and the number of a choice that keeps within them.
#[derive(Debug, Clone)]
pub(in crate::decision) struct Solution {
    pub(in crate::decision) bounds: Vec<[f64; 2]>,
    pub(in crate::decision) choices: Vec<u32>,
}

impl Objective {
    #[inline]
    pub(in crate::decision) fn ends_in(&self, state: usize) -> bool {
        !self.ends[state].is_nan()
    }

    #[inline]
    pub(in crate::decision) fn reward(&self, choice: usize) -> f64 {
        self.rewards.get(choice).copied().unwrap_or(0.0)
    }

    /// What a choice is worth if the next states have these values.
    #[inline]
    pub(in crate::decision) fn worth(
        &self,
        (state, choice): (usize, usize),
        value: impl Fn(usize) -> f64,
    ) -> f64 {
        let discount = if self.process.is_instant(state) { 1.0 } else { self.discount };
        self.reward(choice)
            + discount
                * self
                    .process
                    .choices
                    .chances(choice)
                    .map(|(to, chance)| chance * value(to))
                    .sum::<f64>()
    }
}

impl Solution {
    pub(in crate::decision) fn value(&self, state: usize) -> f64 {
        self.bounds[state][0].midpoint(self.bounds[state][1])
    }
}
