//! A chain together with what its file calls the states.

use super::names::Names;
use crate::io::checker::{Annotations, only_state};
use crate::io::{FileError, Reading};
use crate::markov::{Chain, LabelledChain, TransitionMatrix, forward_chain};

/// A chain from [`read_chain`](super::read_chain), with its file's state names, labels and rewards.
///
/// States count from 0, also where Matrix Market counts from 1. Named states are numbered in the
/// order in which the file brings them up or, in an edge list whose names are all whole numbers,
/// in the order of those.
///
/// ```
/// use boardmath::{io::read_chain, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("weather.csv");
/// std::fs::write(&path, "from,to,probability\nsun,sun,0.75\nsun,rain,0.25\n")?;
/// let weather = read_chain(&path)?;
/// assert_eq!((weather.state("rain")?, weather.name(0).as_str()), (1, "sun"));
/// assert_eq!(hitting_time(&weather.into_matrix().walk(0, [1])?)?, 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct ChainFile {
    pub(super) matrix: TransitionMatrix,
    /// Empty if the states are only numbered.
    pub(super) names: Names,
    pub(in crate::io) annotations: Annotations,
    pub(super) reading: Reading,
    pub(super) without_row: Vec<usize>,
}

impl ChainFile {
    pub(in crate::io) fn new(
        matrix: TransitionMatrix,
        reading: Reading,
        without_row: Vec<usize>,
    ) -> Self {
        let (names, annotations) = Default::default();
        Self { matrix, names, annotations, reading, without_row }
    }

    /// The states that go by a name: those that a label marks, the state so named or, in a file
    /// without state names, the state of that number. A model's initial states are `init`.
    ///
    /// # Errors
    /// If the name is none of these.
    pub fn states(&self, name: &str) -> Result<Vec<usize>, FileError> {
        let state = match self.names.len() {
            0 => name.parse().ok().filter(|&state| state < self.state_count()),
            _ => self.names.find(name),
        };
        self.annotations.states(name, state)
    }

    /// The one state that goes by a name.
    ///
    /// # Errors
    /// As [`states`](Self::states), and if a label marks no state or several.
    pub fn state(&self, name: &str) -> Result<usize, FileError> {
        only_state(name, &self.states(name)?)
    }

    /// A state's name, or else its number.
    pub fn name(&self, state: usize) -> String {
        self.names.get(state).map_or_else(|| state.to_string(), str::to_owned)
    }

    /// The labels of a UMB or `.lab` file, in alphabetical order.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.annotations.labels.keys().map(String::as_str)
    }

    /// The names of the model's rewards, in alphabetical order.
    pub fn rewards(&self) -> impl Iterator<Item = &str> {
        self.annotations.rewards.keys().map(String::as_str)
    }

    /// What a reward pays in each state, on average, for a step or a unit of time. That is the
    /// state's own reward and those of its moves, each at its chance or rate, a move to itself too.
    ///
    /// ```
    /// use boardmath::{io::read_chain, prelude::*};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("part.tra");
    /// // A part is checked 6 times a year, at a cost of 5, and fails at rate 2.
    /// std::fs::write(&path, "ctmc\n0 0 6\n0 1 2\n")?;
    /// std::fs::write(path.with_extension("trew"), "# Reward structure \"cost\"\n0 0 5\n")?;
    /// let part = read_chain(&path)?;
    /// let cost = Analysis::new(&part.walk(0, [1])?)?.state_reward(part.reward("cost")?)?;
    /// assert_eq!(cost.total()?, 15.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the model has no such reward, or its `.srew` or `.trew` file is malformed.
    pub fn reward(&self, name: &str) -> Result<impl Fn(usize) -> f64 + Copy + use<'_>, FileError> {
        let reward = self.annotations.reward(name)?;
        Ok(move |state| reward(state, 0))
    }

    /// Like [`reward`](Self::reward), without what the moves pay. It is what PRISM and Storm count
    /// [at a time](crate::markov::Reward::at).
    ///
    /// # Errors
    /// As [`reward`](Self::reward).
    pub fn reward_in_states(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> f64 + Copy + use<'_>, FileError> {
        let payments = self.annotations.payments(name)?;
        Ok(|state| payments.in_state(state))
    }

    /// How the file's numbers were read. [`Reading`] has an example.
    pub fn reading(&self) -> Reading {
        self.reading
    }

    /// The states whose row is missing or all 0, in ascending order. They stay put, which is right
    /// for an end and a slip otherwise.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("part.csv");
    /// std::fs::write(&path, ",good,failed\ngood,0.9,0.1\n")?;
    /// let part = boardmath::io::read_chain(&path)?;
    /// assert_eq!(part.states_without_row(), [part.state("failed")?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn states_without_row(&self) -> &[usize] {
        &self.without_row
    }

    /// The chain with each state's [`name`](Self::name) as its label.
    pub fn into_labelled(self) -> LabelledChain<String> {
        let names: Vec<String> = (0..self.state_count()).map(|state| self.name(state)).collect();
        LabelledChain::new(self.matrix, names).expect("each state has a name of its own")
    }

    /// The chain without its names.
    pub fn into_matrix(self) -> TransitionMatrix {
        self.matrix
    }
}

impl Chain for ChainFile {
    forward_chain!(|file| file.matrix);
}
