//! What a model's file says of its states and choices: labels, rewards and the names of actions.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use crate::io::error::{Fault, FileError};

#[derive(Debug, Clone, Default)]
pub(in crate::io) struct Annotations {
    /// The choices of each state, numbered through all states.
    pub(super) choices: Offsets,
    pub labels: BTreeMap<String, Marked>,
    pub rewards: Rewards,
    /// For each choice, its place among `action_names`. Empty if there are none.
    pub(super) actions: Vec<u32>,
    pub(super) action_names: Vec<String>,
}

/// Each reward, or the fault in its own file, which should not keep the model from being read.
pub(in crate::io) type Rewards = BTreeMap<String, Result<Payments, (PathBuf, Fault)>>;

/// Where each item's parts begin, and where the last one's end. Empty if each item has one part.
#[derive(Debug, Clone, Default)]
pub(super) struct Offsets(pub Vec<u32>);

/// The states that a label marks.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::io) enum Marked {
    /// In ascending order.
    Listed(Vec<usize>),
    Bits(Vec<u64>),
}

/// One reward, for each step or unit of time. A part is empty if it is 0 throughout.
#[derive(Debug, Clone, Default)]
pub(in crate::io) struct Payments {
    pub(super) in_states: Vec<f64>,
    pub(super) on_choices: Vec<f64>,
}

impl Annotations {
    /// The states that a label marks, or else the state that is `so_called`.
    pub fn states(&self, name: &str, so_called: Option<usize>) -> Result<Vec<usize>, FileError> {
        let states = self.labels.get(name).map(Marked::states).or(so_called.map(|one| vec![one]));
        states.ok_or_else(|| FileError::NoSuchName { name: name.into() })
    }

    pub fn payments(&self, name: &str) -> Result<&Payments, FileError> {
        let found =
            self.rewards.get(name).ok_or_else(|| FileError::NoSuchReward { name: name.into() })?;
        found.as_ref().map_err(|(path, fault)| fault.clone().in_file(path))
    }

    /// All that a reward pays for making a choice in a state.
    pub fn reward(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize, usize) -> f64 + Copy + use<'_>, FileError> {
        let payments = self.payments(name)?;
        Ok(move |state, choice| {
            let choice = self.choices.of(state).nth(choice);
            let paid = choice.and_then(|choice| payments.on_choices.get(choice));
            payments.in_state(state) + paid.unwrap_or(&0.0)
        })
    }

    pub(super) fn action(&self, state: usize, choice: usize) -> Option<&str> {
        let action = *self.actions.get(self.choices.of(state).nth(choice)?)?;
        self.action_names.get(action as usize).map(String::as_str).filter(|name| !name.is_empty())
    }
}

impl Offsets {
    /// The parts of an item. One past the last item has none.
    #[inline]
    pub fn of(&self, item: usize) -> Range<usize> {
        match self.0.get(item..) {
            Some([first, end, ..]) => *first as usize..*end as usize,
            _ if self.0.is_empty() => item..item.saturating_add(1),
            _ => 0..0,
        }
    }
}

impl Marked {
    pub(super) fn states(&self) -> Vec<usize> {
        match self {
            Self::Listed(states) => states.clone(),
            Self::Bits(words) => {
                (0..64 * words.len()).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1).collect()
            }
        }
    }
}

impl Payments {
    #[inline]
    pub fn in_state(&self, state: usize) -> f64 {
        self.in_states.get(state).copied().unwrap_or(0.0)
    }
}

/// The one state among those that go by a name.
pub(in crate::io) fn only_state(name: &str, states: &[usize]) -> Result<usize, FileError> {
    match states {
        &[state] => Ok(state),
        _ => Err(FileError::NotOneState { name: name.into(), states: states.len() }),
    }
}
