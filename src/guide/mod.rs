//! The manual, one topic a page.

#[doc = include_str!("accuracy.md")]
pub mod accuracy {}

#[doc = include_str!("race_games.md")]
pub mod race_games {}

#[cfg(feature = "files")]
#[doc = include_str!("files.md")]
pub mod files {}

#[cfg(feature = "plot")]
#[doc = include_str!("pictures.md")]
#[doc = include_str!("pictures/classic-board.svg")]
#[doc = include_str!("pictures/classic-length.svg")]
#[doc = include_str!("pictures/arrow-board.svg")]
#[doc = include_str!("pictures/survey.svg")]
pub mod pictures {}

#[doc = include_str!("graphs.md")]
pub mod graphs {}

#[doc = include_str!("long_boards.md")]
#[doc = include_str!("pictures/staircases.svg")]
pub mod long_boards {}

#[doc = include_str!("arrow_boards.md")]
pub mod arrow_boards {}

#[doc = include_str!("sampling.md")]
pub mod sampling {}

#[doc = include_str!("paper.md")]
pub mod paper {}

#[doc = include_str!("markov_chains.md")]
pub mod markov_chains {}

#[doc = include_str!("your_own_types.md")]
pub mod your_own_types {}

#[doc = include_str!("architecture.md")]
pub mod architecture {}
