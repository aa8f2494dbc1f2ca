//! How long does a game take?
#![cfg_attr(docsrs, feature(doc_cfg))]

mod error;
mod random;
mod threads;

pub mod arrow;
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
