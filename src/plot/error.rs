use std::path::PathBuf;

use crate::markov::MarkovError;
use crate::snakes::SnakesError;

/// Why a picture could not be drawn or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlotError {
    /// The board is past [`MAX_PICTURED_CELLS`](super::MAX_PICTURED_CELLS).
    #[error("a board of {cells} cells is too large to draw: the limit is {limit}")]
    TooLarge {
        /// How many cells it has.
        cells: usize,
        /// How many are allowed.
        limit: usize,
    },
    /// A race board was asked for in no columns.
    #[error("a board needs at least one column")]
    NoColumns,
    /// A text names no size of paper.
    #[error("{found:?} is no size of paper: choose from a4, letter")]
    UnknownPaper {
        /// The text.
        found: String,
    },
    /// The game has no law to draw.
    #[error("the goal cannot be reached, so there is no length to draw")]
    NeverEnds,
    /// There are no surveys to draw.
    #[error("there are no tallies to draw")]
    NoTallies,
    /// The plotting library failed.
    #[error("the chart could not be drawn: {0}")]
    Chart(String),
    /// The system would not write the file.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A figure of the game could not be computed.
    #[error(transparent)]
    Markov(#[from] MarkovError),
    /// A figure of the race board could not be computed.
    #[error(transparent)]
    Snakes(#[from] SnakesError),
}
