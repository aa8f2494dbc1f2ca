//! Random arrow boards: distributions, surveys, exact censuses and limits.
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
mod estimate;
mod histogram;
#[cfg(feature = "serde")]
mod saved;
mod survey;
mod tally;
pub mod theory;

pub use boards::{Boards, RandomBoard};
pub use census::{Census, MAX_CENSUS_SIZE, census};
pub use error::SamplingError;
pub use estimate::Estimate;
pub use survey::{MAX_SAMPLES, MAX_SURVEY_CELLS, Progress, Survey, survey};
pub use tally::Tally;
