//! The manual, one topic a page.
//!
//! | For | Read |
//! |---|---|
//! | any Markov chain | [`markov_chains`], then [`accuracy`] |
//! | games with choices | [`choices`] |
//! | Snakes & Ladders | [`race_games`] |
//! | arrow boards | [`arrow_boards`], then [`graphs`], [`sampling`] and [`long_boards`] |
//! | random boards of any kind | [`sampling`] |
//! | files and pictures | `files` and `pictures`, which come with the features `files` and `plot` |
//! | a game of your own | [`your_own_types`] |
//! | the mathematics behind the crate | [`sources`], [`paper`] and [`proofs`] |
//! | how large a job may be | [`limits`] |
//! | changing the crate | [`architecture`] |

#[doc = include_str!("markov_chains.md")]
pub mod markov_chains {}

#[doc = include_str!("accuracy.md")]
pub mod accuracy {}

#[doc = include_str!("choices.md")]
pub mod choices {}

#[doc = include_str!("race_games.md")]
pub mod race_games {}

#[doc = include_str!("arrow_boards.md")]
pub mod arrow_boards {}

#[doc = include_str!("graphs.md")]
pub mod graphs {}

#[doc = include_str!("sampling.md")]
pub mod sampling {}

#[doc = include_str!("long_boards.md")]
#[doc = include_str!("pictures/staircases.svg")]
pub mod long_boards {}

#[cfg(feature = "files")]
#[doc = include_str!("files.md")]
pub mod files {}

#[cfg(feature = "plot")]
#[doc = include_str!("pictures.md")]
#[doc = include_str!("pictures/classic-board.svg")]
#[doc = include_str!("pictures/classic-length.svg")]
#[doc = include_str!("pictures/arrow-board.svg")]
#[doc = include_str!("pictures/arrow-puzzle.svg")]
#[doc = include_str!("pictures/arrow-solution.svg")]
#[doc = include_str!("pictures/survey.svg")]
pub mod pictures {}

#[doc = include_str!("your_own_types.md")]
pub mod your_own_types {}

#[doc = include_str!("paper.md")]
pub mod paper {}

#[doc = include_str!("proofs.md")]
pub mod proofs {}

#[doc = include_str!("sources.md")]
pub mod sources {}

#[doc = include_str!("limits.md")]
pub mod limits {}

#[doc = include_str!("architecture.md")]
pub mod architecture {}
