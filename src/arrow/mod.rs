//! Arrow boards: every cell holds an arrow, a move goes to any cell that the arrow points at, and
//! the aim is to get from the corner to the centre.
//!
//! ```
//! use boardmath::prelude::*;
//!
//! let board: ArrowBoard = "E SE E\nE E SW\nN E W".parse()?;
//! assert_eq!(board.length(), Some(7));
//! # Ok::<(), boardmath::Error>(())
//! ```
//!
//! [`Board`] holds the questions, and [`Grid`] is the built-in board for every [`Geometry`].

mod board;
mod direction;
mod error;
mod f9;
mod game;
mod geometry;
mod graph;
mod grid;
pub(crate) mod hash;
mod long;
mod random_player;
mod search;
mod shape;
mod symmetry;
mod text;
mod whole_lines;

pub use board::{Board, Cell};
pub use direction::{Direction, Heading};
pub use error::ArrowError;
pub use f9::{F9, F9Board, MAX_PRODUCT_SIZE};
pub use game::{Between, Outcome};
pub use geometry::{Arrow, Coordinates, Flat, Geometry, MAX_DIMENSION, Plane, Torus};
pub use graph::{BoardGraph, MAX_COMPONENT_RAYS, MAX_GRAPH_SIZE, RootedGraph, StrongComponents};
pub use grid::{ArrowBoard, CubeBoard, FlatBoard, Grid, TorusBoard};
pub use long::{MAX_LONGEST_PLANE, MAX_SEARCH_BUDGET, MAX_SEARCH_RAYS, ShortestGames};
pub use search::Distances;
pub use shape::{MAX_CELLS, Shape};
pub use symmetry::{BoardMap, ClassCounts, classes_of_size_three};
