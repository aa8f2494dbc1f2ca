//! A game with choices, together with what its file says of it.

use std::path::Path;

use super::Wanted;
use super::annotations::{Annotations, only_state};
use crate::decision::{DecisionError, DecisionProcess, Decisions, Play};
use crate::io::error::{Fault, FileError};

/// Reads a game with choices from a `.umb` or `.tra` file of PRISM or Storm: a Markov decision
/// process or, in UMB, a game of two players who move in turn. A chain of steps is read as a process
/// with one choice in each state. The [guide](crate::guide::files) has the formats.
///
/// ```
/// use boardmath::{decision::Aim, io::read_process};
///
/// let route = read_process("examples/data/commute.tra")?;
/// let play = route.walk(route.state("init")?, route.states("office")?)?;
/// let best = play.optimal_reward(Aim::Least, route.reward("minutes")?)?;
/// assert!((best.value() - 27.0).abs() < 1e-7);
/// assert_eq!(best.choice(0).and_then(|choice| route.action(0, choice)), Some("bus"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the file cannot be read or is malformed, the probabilities of a choice do not sum to 1 within
/// 1e-6, or the model is of another kind, which the error names.
#[doc(alias("read_mdp", "UMB"))]
pub fn read_process(path: impl AsRef<Path>) -> Result<ProcessFile, FileError> {
    let path = path.as_ref();
    let model = super::read(path, Wanted::Process)?;
    let process = DecisionProcess::new(&model).map_err(|error| Fault::from(error).in_file(path))?;
    Ok(ProcessFile { process, opponent: model.opponent, annotations: model.annotations })
}

/// A game with choices from [`read_process`], with its file's labels, rewards and actions.
///
/// States and choices are numbered as in the file. A state with no choice there has one here, which
/// stays put.
#[derive(Debug, Clone)]
pub struct ProcessFile {
    process: DecisionProcess,
    opponent: Vec<usize>,
    annotations: Annotations,
}

impl ProcessFile {
    /// The play that begins in `start` and is won in any of `goals`. In a game of two, an aim is the
    /// first player's, and the second is the [opponent](Play::opponent).
    ///
    /// # Errors
    /// If the start or a goal is not a state of the process.
    pub fn walk(
        &self,
        start: usize,
        goals: impl IntoIterator<Item = usize>,
    ) -> Result<Play, DecisionError> {
        self.process.walk(start, goals)?.opponent(self.opponent.iter().copied())
    }

    /// The states that a label marks, or the state of that number. The initial states are `init`.
    ///
    /// # Errors
    /// If the name is neither.
    pub fn states(&self, name: &str) -> Result<Vec<usize>, FileError> {
        let numbered = name.parse().ok().filter(|&state| state < self.process.state_count());
        self.annotations.states(name, numbered)
    }

    /// The one state that goes by a name.
    ///
    /// # Errors
    /// As [`states`](Self::states), and if a label marks no state or several.
    pub fn state(&self, name: &str) -> Result<usize, FileError> {
        only_state(name, &self.states(name)?)
    }

    /// The labels, in alphabetical order.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.annotations.labels.keys().map(String::as_str)
    }

    /// The names of the rewards, in alphabetical order.
    pub fn rewards(&self) -> impl Iterator<Item = &str> {
        self.annotations.rewards.keys().map(String::as_str)
    }

    /// What a reward pays for each `(state, choice)`, on average: the state's own reward, the
    /// choice's, and those of its moves. [`read_process`] has an example.
    ///
    /// # Errors
    /// If the model has no such reward, or its `.srew` or `.trew` file is malformed.
    pub fn reward(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize, usize) -> f64 + Copy + use<'_>, FileError> {
        self.annotations.reward(name)
    }

    /// What the file calls a choice, if anything.
    pub fn action(&self, state: usize, choice: usize) -> Option<&str> {
        self.annotations.action(state, choice)
    }

    /// The states in which the second player chooses, in ascending order.
    pub fn opponent_states(&self) -> &[usize] {
        &self.opponent
    }

    /// The states, choices and moves alone, with no players.
    pub fn process(&self) -> &DecisionProcess {
        &self.process
    }
}
