//! A moment on either clock, and how continuous time is made of steps.
//!
//! A chain of rates is *uniformised*: every state gets a move to itself that brings its total rate up
//! to one common value. Time is then counted in units of that rate, and the number of steps taken by
//! time `t` has a Poisson law of mean `t`.

use super::scaled::{CERTAIN, NEGLIGIBLE};
use crate::markov::error::MarkovError;
use crate::numeric::{ROUNDOFF, sum};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Time {
    Step(u64),
    /// In units of the common rate.
    Real(f64),
}

impl Time {
    /// A time in the unit of the rates.
    pub(crate) fn real(time: f64, rate: f64) -> Result<Self, MarkovError> {
        Ok(Self::Real((checked_time(time)? * rate).min(f64::MAX)))
    }

    pub(crate) fn to_f64(self) -> f64 {
        match self {
            Self::Step(step) => step as f64,
            Self::Real(time) => time,
        }
    }

    /// About how many steps it takes to get here.
    pub(crate) fn steps(self) -> u64 {
        match self {
            Self::Step(step) => step,
            Self::Real(time) => (time + 8.0 * time.sqrt() + 16.0) as u64,
        }
    }
}

pub(crate) fn checked_time(time: f64) -> Result<f64, MarkovError> {
    if (0.0..f64::INFINITY).contains(&time) {
        Ok(time.abs())
    } else {
        Err(MarkovError::BadTime { time })
    }
}

/// The chances of the numbers of steps that are not negligible.
#[derive(Debug)]
pub(crate) struct Poisson {
    pub(crate) first: u64,
    /// Scaled.
    pub(crate) chances: Vec<f64>,
    /// Their relative error.
    pub(crate) error: f64,
}

impl Poisson {
    /// Takes time in proportion to the square root of `mean`.
    pub(crate) fn new(mean: f64) -> Self {
        let mode = mean as u64;
        let outward = |ratios: &mut dyn Iterator<Item = f64>| -> Vec<f64> {
            let chances = ratios.scan(CERTAIN, |chance, ratio| {
                *chance *= ratio;
                Some(*chance)
            });
            chances.take_while(|&chance| chance >= NEGLIGIBLE).collect()
        };
        let mut chances = outward(&mut (1..=mode).rev().map(|k| k as f64 / mean));
        let first = mode - chances.len() as u64;
        chances.reverse();
        chances.push(CERTAIN);
        chances.extend(outward(&mut (mode + 1..).map(|k| mean / k as f64)));
        let scale = CERTAIN / sum(&chances);
        chances.iter_mut().for_each(|chance| *chance *= scale);
        // Two roundings for each ratio, and one in the mean that each of those repeats.
        Self { first, error: (3 * chances.len() + 32) as f64 * ROUNDOFF, chances }
    }
}
