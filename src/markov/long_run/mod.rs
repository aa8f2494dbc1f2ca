//! What a chain does in the long run.

mod from_start;
mod passage;
mod shares;
mod stationary;

pub use passage::{mean_passage_times, mean_return_times};
pub use stationary::stationary_distributions;
