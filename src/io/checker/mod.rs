//! The files of the model checkers PRISM and Storm: UMB, and `.tra` with the files beside it.
//!
//! Each is parsed into a [`Model`], which then becomes a chain or a game with choices.

mod annotations;
mod labels;
mod model;
mod process;
mod rewards;
mod tra;
mod umb;

use std::path::Path;

use super::Entries;
use super::error::{Fault, FileError, Problem};
use super::text::extension;
use model::Model;

pub(super) use annotations::{Annotations, only_state};
pub use process::{ProcessFile, read_process};

/// What a file is read for.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    /// With what the caller takes its numbers for.
    Chain(Option<Entries>),
    Process,
}

impl Wanted {
    /// Refuses a model that is for the other call, as soon as its header is read.
    fn check(self, has_choices: bool, entries: Entries) -> Result<(), Problem> {
        match self {
            Self::Chain(_) if has_choices => Err(Problem::HasChoices),
            Self::Process if entries == Entries::Rates => Err(Problem::HasRates),
            _ => Ok(()),
        }
    }
}

/// The kinds of model that both formats hold and this crate does not solve.
mod unsolved {
    pub const AUTOMATON: &str = "a Markov automaton";
    pub const CHOICES_AND_RATES: &str = "a model with both choices and rates (CTMDP)";
    pub const INTERVALS: &str = "a model with intervals";
    pub const NO_PROBABILITIES: &str = "a model without probabilities (LTS)";
    pub const OBSERVATIONS: &str = "a partially observable model (POMDP)";
}

pub(super) fn read(path: &Path, wanted: Wanted) -> Result<Model, FileError> {
    match extension(path).as_str() {
        "umb" => umb::read(path, wanted),
        "tra" => tra::read(path, wanted),
        _ => {
            let expected = ".umb or .tra (`read_chain` reads a plain chain in other formats)";
            Err(Fault::from(Problem::UnknownExtension { expected }).in_file(path))
        }
    }
}
