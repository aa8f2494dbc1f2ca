use std::error::Error;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::arrow::ArrowError;

/// Why a distribution, a survey, an estimate or a census was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SamplingError {
    /// A size or a cell is not one that a board can have.
    #[error(transparent)]
    Arrow(#[from] ArrowError),
    /// A direction's weight is negative, infinite or NaN.
    #[error(
        "direction {direction} has weight {weight}, which is not a finite number of at least 0"
    )]
    BadWeight {
        /// The direction's name.
        direction: String,
        /// The weight found.
        weight: f64,
    },
    /// Every direction has weight 0.
    #[error("no direction has a positive weight")]
    NoWeight,
    /// A survey was asked for no boards.
    #[error("a survey needs at least one board")]
    NoSamples,
    /// A survey was asked for too many boards.
    #[error("{samples} boards are too many for one run: the limit is {limit}")]
    TooManySamples {
        /// How many were asked for.
        samples: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// A precision is not a positive number, or would take too many boards.
    #[error("a precision of {precision:e} cannot be reached within {limit} boards")]
    BadPrecision {
        /// The precision asked for.
        precision: f64,
        /// How many boards one run may draw.
        limit: u64,
    },
    /// A board could not be drawn, or its measure returned an error.
    #[error("board number {number} failed: {cause}")]
    BoardFailed {
        /// The first such board. [`Sampler::board`](super::Sampler::board) draws it again.
        number: u64,
        /// The error of the population or the measure.
        cause: Cause,
    },
    /// A measure returned NaN.
    #[error("the measure of board number {number} is NaN: return `None` to leave a board out")]
    NotANumber {
        /// The first such board.
        number: u64,
    },
    /// An estimate has no values to rest on.
    #[error("no board had a value for this estimate")]
    NoValues,
    /// A mean was asked of values that include both infinities.
    #[error("values that include both infinities have no mean")]
    OppositeInfinities,
    /// A quantile's level is not a share.
    #[error("a quantile's level must be from 0 to 1, not {level}")]
    BadLevel {
        /// The level asked for.
        level: f64,
    },
    /// Two tallies or summaries come from different surveys.
    #[error("the results cannot be merged: they differ in their {what}")]
    DifferentSurveys {
        /// What differs: the size, geometry, distribution, population, seed or measure.
        what: &'static str,
    },
    /// Two tallies or summaries count the same board.
    #[error("the results cannot be merged: both count board number {number}")]
    Overlap {
        /// The first board that both count.
        number: u64,
    },
    /// A census was asked for a size that is out of reach.
    #[error("a census of size {size} is out of reach: the limit is {limit}, so use a survey")]
    CensusTooLarge {
        /// The size asked for.
        size: usize,
        /// The largest size allowed.
        limit: usize,
    },
    /// A dimension is 0 or too high.
    #[error("there are no boards in {dimension} dimensions: the range is 1 to {limit}")]
    BadDimension {
        /// The dimension asked for.
        dimension: usize,
        /// The highest allowed.
        limit: usize,
    },
}

/// The error of a population or a measure. Any error or message converts into it, as by `?`.
///
/// Two are equal if their messages are.
#[derive(Debug, Clone)]
pub struct Cause(Arc<dyn Error + Send + Sync>);

// The error is only ever read, so a `SamplingError` may cross `catch_unwind`.
impl UnwindSafe for Cause {}
impl RefUnwindSafe for Cause {}

impl Cause {
    /// The error itself, if it has this type.
    pub fn downcast_ref<E: Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for Cause {
    fn from(error: E) -> Self {
        Self(error.into().into())
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}
