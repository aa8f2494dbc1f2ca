//! A chain together with what its file calls the states.

use std::collections::BTreeMap;

use super::{Reading, names::Names};
use crate::io::FileError;
use crate::markov::{Chain, LabelledChain, TransitionMatrix, forward_chain};

/// The states that each label marks, in ascending order.
pub(super) type Labels = BTreeMap<String, Vec<usize>>;

/// A chain from [`read_chain`](super::read_chain), with its file's state names and labels.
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
    pub(super) labels: Labels,
    pub(super) reading: Reading,
    pub(super) without_row: Vec<usize>,
}

impl ChainFile {
    /// The states that go by a name: those that a label marks, the state so named or, in a file
    /// without state names, the state of that number.
    ///
    /// # Errors
    /// If the name is none of these.
    pub fn states(&self, name: &str) -> Result<Vec<usize>, FileError> {
        if let Some(states) = self.labels.get(name) {
            return Ok(states.clone());
        }
        let state = match self.names.len() {
            0 => name.parse().ok().filter(|&state| state < self.state_count()),
            _ => self.names.find(name),
        };
        state.map(|state| vec![state]).ok_or_else(|| FileError::NoSuchName { name: name.into() })
    }

    /// The one state that goes by a name.
    ///
    /// # Errors
    /// As [`states`](Self::states), and if a label marks no state or several.
    pub fn state(&self, name: &str) -> Result<usize, FileError> {
        match self.states(name)?.as_slice() {
            &[state] => Ok(state),
            states => Err(FileError::NotOneState { name: name.into(), states: states.len() }),
        }
    }

    /// A state's name, or else its number.
    pub fn name(&self, state: usize) -> String {
        self.names.get(state).map_or_else(|| state.to_string(), str::to_owned)
    }

    /// The labels of a `.lab` file, in alphabetical order.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.labels.keys().map(String::as_str)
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
