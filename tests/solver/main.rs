//! The linear solver, against exact fractions, closed forms and reference values.

#[cfg(feature = "exact")]
mod exact;
mod generated;
mod large;
mod limits;
mod models;
mod oracle;
mod reference;
#[cfg(feature = "lapack")]
mod spectrum;

use boardmath::markov::Solver;

const SOLVERS: &[Solver] = &[
    Solver::Auto,
    Solver::Elimination,
    Solver::Iteration,
    #[cfg(feature = "lapack")]
    Solver::Lapack,
];

/// The promise: a relative 1e-9, or an absolute 1e-300.
fn is_close(actual: f64, expected: f64) -> bool {
    actual == expected
        || expected.is_finite() && (actual - expected).abs() <= 1e-9 * expected.abs() + 1e-300
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!(is_close(actual, expected), "{actual:e} is not {expected:e}");
}
