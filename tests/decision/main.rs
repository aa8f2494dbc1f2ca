//! Games with choices.

mod bad_input;
mod boards;
mod brute_force;
mod games;
mod generated;
mod large;
mod rules;
mod traps;

type Outcome = Result<(), boardmath::Error>;

/// The promise: a relative 1e-9, or an absolute 1e-300 for anything smaller than that.
#[track_caller]
fn assert_close(found: f64, truth: f64, what: impl std::fmt::Debug) {
    let allowed = if truth < 1e-300 { 1e-300 } else { 1e-9 * truth };
    assert!(
        found == truth || truth.is_finite() && (found - truth).abs() <= allowed,
        "{what:?}: found {found:e}, but the truth is {truth:e}"
    );
}
