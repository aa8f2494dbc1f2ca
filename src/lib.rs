//! How long does a game take? Answers for Snakes & Ladders, arrow boards, and any finite Markov
//! chain: right to a relative 1e-9, or an error.
//!
//! ```
//! use boardmath::prelude::*;
//!
//! let board = SnakesBoard::classic();
//! assert_eq!(format!("{:.1}", hitting_time(&board)?), "39.2"); // turns, for one player alone
//! assert_eq!(format!("{:.1}", Race::new(&board, 2)?.rounds().mean()), "26.3");
//!
//! // Sizes are odd, and most random boards are unsolvable.
//! let length: Option<usize> = ArrowBoard::random(101).length();
//! # Ok::<(), boardmath::Error>(())
//! ```
//!
//! Start with the [`guide`]. The [`prelude`] holds the traits and the common calls.
#![cfg_attr(docsrs, feature(doc_cfg))]

mod error;
mod graph;
mod linear;
mod memory;
mod numeric;
mod random;
mod threads;
#[cfg(any(feature = "files", feature = "plot"))]
mod whole_file;

pub mod arrow;
pub mod decision;
pub mod guide;
#[cfg(feature = "files")]
pub mod io;
pub mod markov;
#[cfg(feature = "plot")]
pub mod plot;
pub mod prelude;
pub mod sampling;
pub mod snakes;

pub use error::Error;
pub use {ndarray, petgraph, rand};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
