//! What a chain and a game are, and the one prepared problem that every question starts from.

mod by_label;
mod chain;
mod duration;
mod fates;
mod forward;
mod labelled;
mod labelled_build;
mod labels;
mod limits;
mod matrix;
mod problem;
mod read;
mod walk;
mod whole_step;

pub use by_label::ByLabel;
pub(crate) use by_label::LabelSet;
pub use chain::{Chain, Game};
pub(crate) use duration::Durations;
pub use duration::{Clock, Duration};
pub(crate) use fates::{Fate, Scope};
#[cfg(feature = "files")]
pub(crate) use forward::forward_chain;
pub use labelled::LabelledChain;
pub(crate) use labelled_build::intern;
pub use labels::{Label, Labels, Numbered, Unlabelled};
pub use limits::{MAX_DENSE_STATES, MAX_STATES, MAX_TRANSITIONS};
pub(crate) use limits::{check_dense, check_limit, check_state};
pub use matrix::TransitionMatrix;
pub(crate) use problem::Problem;
pub(crate) use read::{Ending, Setup, matrix_of};
pub use walk::Walk;
pub(crate) use whole_step::whole_step;
