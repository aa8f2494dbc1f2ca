//! Which kinds of model a call takes.

use crate::io::Entries;
use crate::io::error::Problem;

/// What a file is read for.
#[derive(Clone, Copy)]
pub(in crate::io) enum Wanted {
    /// With what the caller takes its numbers for.
    Chain(Option<Entries>),
    Process,
}

impl Wanted {
    /// Refuses a model that is for the other call, as soon as its header is read.
    pub(super) fn check(self, has_choices: bool, entries: Entries) -> Result<(), Problem> {
        match self {
            Self::Chain(_) if has_choices => Err(Problem::HasChoices),
            Self::Process if entries == Entries::Rates => Err(Problem::HasRates),
            _ => Ok(()),
        }
    }
}

/// The kinds of model that both formats hold and this crate does not solve.
pub(super) mod unsolved {
    pub const AUTOMATON: &str = "a Markov automaton";
    pub const CHOICES_AND_RATES: &str = "a model with both choices and rates (CTMDP)";
    pub const INTERVALS: &str = "a model with intervals";
    pub const NO_PROBABILITIES: &str = "a model without probabilities (LTS)";
    pub const OBSERVATIONS: &str = "a partially observable model (POMDP)";
}
