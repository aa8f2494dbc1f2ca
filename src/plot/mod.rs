//! Boards and charts as SVG, legible on light and dark pages. The
//! [guide](crate::guide::pictures) shows each picture.
//!
//! ```
//! use boardmath::{plot, prelude::*};
//!
//! let picture = plot::hitting_law(&SnakesBoard::classic(), "turns")?;
//! let svg = picture.with_title("The classic board").to_string(); // or `save` it
//! assert!(svg.starts_with("<svg"));
//! # Ok::<(), boardmath::Error>(())
//! ```

mod arrows;
mod chart;
mod curve;
mod draw;
mod error;
mod law;
mod legend;
mod page;
mod picture;
mod race;
mod survey;

pub use arrows::{arrow_board, arrow_puzzle, arrow_solution};
pub use curve::Length;
pub use draw::MAX_PICTURED_CELLS;
pub use error::PlotError;
pub use law::hitting_law;
pub use page::{Page, Paper};
pub use picture::Picture;
pub use race::{Shading, race_board, race_board_in_columns};
pub use survey::survey_estimates;
