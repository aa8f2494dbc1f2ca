use crate::linear::Attempt;
use crate::markov::MarkovError;
use crate::memory::OutOfMemory;

/// Why a game with choices was refused, or a question about it has no trustworthy answer.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DecisionError {
    /// Something is wrong in one state.
    #[error("state {}: {fault}", label.clone().unwrap_or_else(|| state.to_string()))]
    InState {
        /// Its number.
        state: usize,
        /// Its label, if it has one.
        label: Option<String>,
        /// What is wrong.
        fault: Fault,
    },
    /// A state does not exist, a discount is out of range, or the game is too large.
    #[error(transparent)]
    Markov(#[from] MarkovError),
}

/// What is wrong in one state. Its choices count from 0, in the order in which they were given.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// This choice is missing, though a later one is there.
    #[error("choice {0} is missing: each state's choices count from 0, with no gap")]
    MissingChoice(usize),
    /// This choice has no move with a positive weight.
    #[error("choice {0} has no move with a positive weight")]
    EmptyChoice(usize),
    /// A weight is negative, infinite or NaN, or those of a choice have an infinite sum.
    #[error("choice {choice} has the weight {weight}, which is not a finite number of at least 0")]
    BadWeight {
        /// The choice.
        choice: usize,
        /// The weight, or their sum.
        weight: f64,
    },
    /// A move leads to a state that does not exist.
    #[error("choice {choice} leads to state {next}, but there are only {states} states")]
    MoveOutOfRange {
        /// The choice.
        choice: usize,
        /// Where it leads.
        next: usize,
        /// How many states there are.
        states: usize,
    },
    /// A reward is negative, infinite or NaN.
    #[error("choice {choice} has the reward {reward}, which is not a finite number of at least 0")]
    BadReward {
        /// The choice.
        choice: usize,
        /// Its reward.
        reward: f64,
    },
    /// An end is given this worth, which is not from 0 to 1.
    #[error("the worth {0} is not between 0 and 1")]
    BadWorth(f64),
    /// Exploring found this state after as many as it was allowed.
    #[error("it is past the limit of {0} states to explore")]
    PastLimit(usize),
    /// A strategy gives every choice a weight of 0.
    #[error("the strategy takes none of the choices")]
    NoChoiceTaken,
    /// A game was asked for while there is still a choice to make.
    #[error("there is still a choice to make: fix it by `following` or `against`")]
    OpenChoice,
    /// Its value could not be bounded closely enough. These methods failed on some strategy, if any did.
    #[error("its value could not be proved to a relative 1e-9: {}", reasons(.0))]
    Unproved(Vec<Attempt>),
}

fn reasons(attempts: &[Attempt]) -> String {
    if attempts.is_empty() {
        return "good play lasts too many steps, or its numbers leave the range of f64".into();
    }
    attempts.iter().map(Attempt::to_string).collect::<Vec<_>>().join("; ")
}

impl Fault {
    pub(crate) fn at(self, state: usize) -> DecisionError {
        DecisionError::InState { state, label: None, fault: self }
    }
}

impl DecisionError {
    /// The same error, with the label that `name` gives its state.
    pub(super) fn labelled(self, name: impl Fn(usize) -> Option<String>) -> Self {
        match self {
            Self::InState { state, fault, .. } => {
                Self::InState { state, label: name(state), fault }
            }
            other => other,
        }
    }
}

impl From<OutOfMemory> for DecisionError {
    fn from(error: OutOfMemory) -> Self {
        Self::Markov(error.into())
    }
}
