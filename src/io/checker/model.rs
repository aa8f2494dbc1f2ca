//! A model as the checkers lay it out: states have choices, and choices have branches.

use std::ops::Range;

use super::annotations::{Annotations, Offsets};
use crate::decision::Decisions;
use crate::io::error::{Fault, Problem};
use crate::io::reading::{EXACT, shown_sum};
use crate::io::{ChainFile, Entries, Reading};
use crate::markov::{Duration, Durations, TransitionMatrix};

/// In a chain, no state has more than one choice.
pub(in crate::io) struct Model {
    pub(super) states: usize,
    pub(super) choices: usize,
    pub(super) has_choices: bool,
    /// The branches of each choice.
    pub(super) branches: Offsets,
    pub(super) targets: Vec<u32>,
    pub(super) weights: Vec<f64>,
    /// What the weights are.
    pub(super) entries: Entries,
    /// The states in which the second player chooses.
    pub(super) opponent: Vec<usize>,
    pub(super) annotations: Annotations,
}

impl Model {
    /// The first fault of the weights, with the branch that shows it.
    pub(super) fn check_weights(&self) -> Result<(), (usize, Problem)> {
        for state in 0..self.states {
            for (choice, number) in self.annotations.choices.of(state).enumerate() {
                let branches = self.branches.of(number);
                let weights = &self.weights[branches.clone()];
                if let Some(place) = weights.iter().position(|&weight| weight < 0.0) {
                    let (branch, entry) = (branches.start + place, weights[place]);
                    let (from, to) = (state.to_string(), self.targets[branch].to_string());
                    return Err((branch, Problem::NegativeEntry { from, to, entry }));
                }
                let sum: f64 = weights.iter().sum();
                let fits = (sum - 1.0).abs() <= EXACT || weights.is_empty() && !self.has_choices;
                if self.entries == Entries::Probabilities && !fits {
                    let sum = shown_sum(sum);
                    return Err((branches.start, Problem::ChoiceSum { state, choice, sum }));
                }
            }
        }
        Ok(())
    }

    /// What each choice pays for a step or a unit of time, from what it and its branches pay each
    /// time that they are taken. Each list is empty if it is 0 throughout.
    pub(super) fn mean_payments(
        &self,
        mut on_choices: Vec<f64>,
        on_branches: &[f64],
    ) -> Result<Vec<f64>, Problem> {
        if !on_branches.is_empty() {
            crate::memory::check(self.choices, size_of::<f64>())?;
            on_choices.resize(self.choices, 0.0);
        }
        for (choice, paid) in on_choices.iter_mut().enumerate() {
            let weights = &self.weights[self.branches.of(choice)];
            let rewards = on_branches.get(self.branches.of(choice)).unwrap_or_default();
            let total: f64 = weights.iter().sum();
            let (times, scale) =
                if self.entries == Entries::Rates { (total, 1.0) } else { (1.0, total) };
            let taken = weights.iter().zip(rewards).filter(|(weight, _)| **weight > 0.0);
            *paid =
                taken.fold(*paid * times, |sum, (weight, reward)| sum + weight / scale * reward);
        }
        Ok(on_choices)
    }

    pub fn into_chain(self) -> Result<ChainFile, Fault> {
        let is_rates = self.entries == Entries::Rates;
        let duration = if is_rates { Duration::Exponential } else { Duration::Step };
        let matrix = TransitionMatrix::from_rows(self.states, Durations::All(duration), |state| {
            let moves = self.moves_along(self.branches_of(state, 0));
            moves.filter(move |&(to, _)| !is_rates || to != state)
        })?;
        let without_row = (0..self.states).filter(|&state| self.branches_of(state, 0).is_empty());
        let mut chain = ChainFile::new(matrix, Reading::list(self.entries), without_row.collect());
        chain.annotations = self.annotations;
        Ok(chain)
    }

    /// The branches of one of a state's choices: none if it has no such choice.
    #[inline]
    pub(super) fn branches_of(&self, state: usize, choice: usize) -> Range<usize> {
        let number = self.annotations.choices.of(state).nth(choice);
        number.map_or(0..0, |number| self.branches.of(number))
    }

    #[inline]
    fn moves_along(&self, branches: Range<usize>) -> impl Iterator<Item = (usize, f64)> {
        let targets = self.targets[branches.clone()].iter().map(|&to| to as usize);
        targets.zip(self.weights[branches].iter().copied())
    }
}

/// A state with no moves gets one to itself, as in the checkers, and so goes on paying its reward.
impl Decisions for Model {
    fn state_count(&self) -> usize {
        self.states
    }

    fn choice_count(&self, state: usize) -> usize {
        self.annotations.choices.of(state).len().max(1)
    }

    #[inline]
    fn moves(&self, state: usize, choice: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let branches = self.branches_of(state, choice);
        let stay = branches.is_empty().then_some((state, 1.0));
        self.moves_along(branches).chain(stay)
    }
}
