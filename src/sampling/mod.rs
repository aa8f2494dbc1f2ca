//! Random boards: any measure of any [`Population`], and for arrow boards also distributions, fast
//! surveys, exact censuses and limits. The [guide](crate::guide::sampling) shows each.
//!
//! ```
//! use boardmath::prelude::*;
//! use boardmath::sampling::theory;
//!
//! let tally = survey::<CubeBoard>(1_000_001, 100_000, 42)?;
//! assert!(tally.solvable_share().contains(theory::flat_limit(3)?.solvable.to_f64()));
//! # Ok::<(), boardmath::Error>(())
//! ```

mod boards;
mod census;
mod error;
mod histogram;
mod measurement;
mod population;
mod sampler;
#[cfg(feature = "serde")]
mod saved;
mod summary;
mod survey;
mod tally;
pub mod theory;
mod workers;

pub use boards::{Boards, RandomBoard};
pub use census::{Census, MAX_CENSUS_SIZE, census};
pub use error::{Cause, SamplingError};
pub use measurement::Measurement;
pub use population::Population;
pub use sampler::{MAX_SAMPLES, Progress, Sampler};
pub use summary::Summary;
pub use survey::{MAX_SURVEY_CELLS, Survey, survey};
pub use tally::Tally;

pub use crate::numeric::estimate::Estimate;
