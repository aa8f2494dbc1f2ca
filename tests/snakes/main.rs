//! Race boards against reference values, exact fractions and a plain model of play.

mod building;
mod design;
mod dice;
mod meetings;
mod model;
mod races;
mod reference;
mod rules;
#[cfg(feature = "serde")]
mod saving;
mod simulation;
mod tuner;

use boardmath::prelude::*;

/// Holds `found` to the promise: a relative 1e-9, or an absolute 1e-300.
#[track_caller]
fn assert_close(found: f64, expected: f64, what: impl std::fmt::Debug) {
    let is_close =
        expected.is_finite() && (found - expected).abs() <= 1e-9 * expected.abs() + 1e-300;
    assert!(found == expected || is_close, "found {found:e}, expected {expected:e}: {what:?}");
}

fn blank(cells: usize) -> SnakesBoard {
    SnakesBoard::builder(cells, Overshoot::Stay).build().unwrap()
}

/// Three cells in four, past the first few, lead back to cell 1.
fn snake_pit(cells: usize) -> SnakesBoard {
    let snakes = (5..cells).filter(|cell| cell % 4 != 0).map(|cell| (cell, 1));
    SnakesBoard::builder(cells, Overshoot::Win).jumps(snakes).build().unwrap()
}
