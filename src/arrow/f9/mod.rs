//! The field of nine elements, and boards as matrices over it.

mod field;
mod matrix;

pub use field::F9;
pub use matrix::{F9Board, MAX_PRODUCT_SIZE};
