//! The files of the model checkers PRISM and Storm: UMB, and `.tra` with the files beside it.
//!
//! Each is parsed into a `Model`, which then becomes a chain or a game with choices.

mod annotations;
mod labels;
mod model;
mod open;
mod process;
mod rewards;
mod tra;
mod umb;
mod wanted;

pub(super) use annotations::{Annotations, only_state};
pub use process::{ProcessFile, read_process};

pub(super) use open::read;
pub(super) use wanted::Wanted;
