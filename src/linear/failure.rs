//! Why equations went unsolved.

use std::fmt;

use super::report::Method;

/// A method that was tried in vain, in a [`MarkovError::Unsolved`](crate::markov::MarkovError).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempt {
    /// What was tried.
    pub method: Method,
    /// Why it failed.
    pub cause: Cause,
}

/// Why a method gave no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// Its factors would fill in past the limits of work and memory.
    TooMuchFill,
    /// The system would not provide the memory.
    OutOfMemory,
    /// It reached no certificate within its budget of work.
    NoConvergence,
    /// Some chances or times leave the range of `f64`.
    OutOfRange,
    /// Its rounding errors could pass 1e-9.
    Rounding,
}

impl fmt::Display for Attempt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            Cause::TooMuchFill => "would fill in too much",
            Cause::OutOfMemory => "ran out of memory",
            Cause::NoConvergence => "did not converge",
            Cause::OutOfRange => "met numbers beyond the range of f64",
            Cause::Rounding => "could have lost too many digits to rounding",
        };
        write!(formatter, "{} {cause}", self.method)
    }
}

/// What was tried on a set of unknowns.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Failure {
    pub(crate) states: usize,
    pub(crate) attempts: Vec<Attempt>,
}

impl Failure {
    /// Every one of `methods` failed for the same cause.
    pub(crate) fn new(
        states: usize,
        methods: impl IntoIterator<Item = Method>,
        cause: Cause,
    ) -> Self {
        Self {
            states,
            attempts: methods.into_iter().map(|method| Attempt { method, cause }).collect(),
        }
    }

    /// Adds an attempt, in place of any earlier one with the same method.
    pub(super) fn add(&mut self, attempt: Attempt) {
        self.attempts.retain(|earlier| earlier.method != attempt.method);
        self.attempts.push(attempt);
    }
}
