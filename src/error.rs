use crate::arrow::ArrowError;
use crate::decision::DecisionError;
use crate::markov::MarkovError;
use crate::sampling::SamplingError;
use crate::snakes::SnakesError;

/// Any error of this crate. Each module's own error converts into it, so `?` works across them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A chain is malformed, or a question about it has no trustworthy answer.
    #[error(transparent)]
    Markov(#[from] MarkovError),
    /// A game with choices is malformed, or a question about it has no trustworthy answer.
    #[error(transparent)]
    Decision(#[from] DecisionError),
    /// An arrow board, or a question about one, is malformed.
    #[error(transparent)]
    Arrow(#[from] ArrowError),
    /// A distribution, a survey or a census of arrow boards was refused.
    #[error(transparent)]
    Sampling(#[from] SamplingError),
    /// A race board or a die is malformed, or a question about it has no trustworthy answer.
    #[error(transparent)]
    Snakes(#[from] SnakesError),
    /// A file cannot be read or written.
    #[cfg(feature = "files")]
    #[error(transparent)]
    File(#[from] crate::io::FileError),
    /// A picture cannot be drawn or saved.
    #[cfg(feature = "plot")]
    #[error(transparent)]
    Plot(#[from] crate::plot::PlotError),
}
