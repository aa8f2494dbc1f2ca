use crate::arrow::ArrowError;

/// Why a distribution, a survey or a census was refused.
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
    /// Two tallies come from different surveys.
    #[error("the tallies cannot be merged: they differ in their {what}")]
    DifferentSurveys {
        /// What differs: the size, geometry, distribution or seed.
        what: &'static str,
    },
    /// Two tallies count the same board.
    #[error("the tallies cannot be merged: both count board number {number}")]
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
