//! Bad input, broken contracts, and chains aimed at the weak spots of the numerical methods.

mod contracts;
mod extremes;
mod numbers;
mod stiff;
#[cfg(feature = "parallel")]
mod threads;
mod unbounded;

/// How many generated cases to run: `BOARDMATH_CASES`, or else `usual`.
fn cases(usual: u64) -> u64 {
    std::env::var("BOARDMATH_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

/// Whether `found` keeps the promise: a relative 1e-9, or an absolute 1e-300.
fn is_close(found: f64, truth: f64) -> bool {
    found == truth || truth.is_finite() && (found - truth).abs() <= (1e-9 * truth.abs()).max(1e-300)
}

#[track_caller]
fn assert_close(found: f64, truth: f64) {
    assert!(is_close(found, truth), "found {found:e}, but the truth is {truth:e}");
}

/// Checks that a call is refused, with a message that holds `cause`.
#[track_caller]
fn assert_refused<T>(result: Result<T, impl std::fmt::Display>, cause: &str) {
    let Err(error) = result else { panic!("accepted, in spite of: {cause}") };
    assert!(error.to_string().contains(cause), "\"{error}\" does not say \"{cause}\"");
}
