//! When two boards are the same game: reflection, trivial changes and isomorphism.

mod classes;
mod isomorphism;
mod maps;
mod partition;
mod trivial;

pub use classes::{ClassCounts, classes_of_size_three};
pub(super) use isomorphism::board_isomorphism;
pub use maps::BoardMap;
