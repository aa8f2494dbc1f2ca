//! Refines an approximate solution until it proves itself, entry by entry.
//!
//! `A⁻¹` has no negative entry. So if `A z >= s > 0` for some witness `z`, and the residual of `x`
//! is within `ε s`, then `x` is within `ε z` of the truth. For times, the right-hand side is such
//! an `s`, with the truth itself as `z`. Otherwise a rough extra solve finds a witness.

use super::block::{Block, Side};
use super::residual::Residual;
use crate::numeric::{Doubled, SUM_ERROR, largest};

/// A certificate holds smaller entries only to the error that it allows an entry of this size.
pub(crate) const SMALLEST_CERTIFIED: f64 = 1e-292;

/// Enough to gain twelve digits at a time down to [`SMALLEST_CERTIFIED`].
const ROUNDS: usize = 32;

/// A solution with a proved bound on the relative error of each entry.
#[derive(Debug)]
pub(crate) struct Certified {
    pub(crate) values: Vec<f64>,
    pub(crate) error: f64,
}

/// The residual that an approximate solve should aim for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Allowed<'a> {
    shape: &'a [f64],
    factor: f64,
}

impl Allowed<'_> {
    #[inline]
    pub(crate) fn at(self, state: usize) -> f64 {
        self.factor * self.shape[state]
    }
}

/// A block with a right-hand side that has no negative entry.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Equation<'a> {
    pub(crate) block: &'a Block<'a>,
    pub(crate) side: Side,
    pub(crate) rhs: &'a [f64],
    /// The relative error to reach in every entry.
    pub(crate) tolerance: f64,
    /// An earlier solution, to start from.
    pub(crate) guess: Option<&'a [f64]>,
}

impl<'a> Equation<'a> {
    pub(crate) fn new(block: &'a Block<'a>, side: Side, rhs: &'a [f64], tolerance: f64) -> Self {
        Self { block, side, rhs, tolerance, guess: None }
    }
}

/// Solves an equation through a solver that need not be accurate.
pub(crate) fn certify(
    equation: Equation,
    approximate: impl FnMut(&[f64], Allowed) -> Option<Vec<f64>>,
) -> Option<Certified> {
    let Equation { block, side, rhs, tolerance, guess } = equation;
    let (high, low, residual) = (Vec::new(), Vec::new(), Residual::new(rhs));
    let mut refinement =
        Refinement { block, side, rhs, approximate, high, low, residual, rounds: 0 };
    if let Some(guess) = guess {
        refinement.add(guess.to_vec(), Allowed { shape: rhs, factor: tolerance / 2.0 });
    }
    let entries = || block.free_states().map(|state| rhs[state]);
    let (most, least) = (largest(entries()), entries().fold(f64::INFINITY, f64::min));
    if least >= (1e-12 * most).max(SMALLEST_CERTIFIED) {
        return refinement.finish(rhs, |_| 1.0, tolerance);
    }
    let (witness, supply) = refinement.find_witness()?;
    let gain = |x: &[f64]| largest(block.free_states().map(|s| witness[s] / certified_size(x[s])));
    refinement.finish(&supply, gain, tolerance)
}

fn certified_size(value: f64) -> f64 {
    value.abs().max(SMALLEST_CERTIFIED)
}

struct Refinement<'a, F> {
    block: &'a Block<'a>,
    side: Side,
    rhs: &'a [f64],
    approximate: F,
    /// The solution so far, in doubled precision from the second round on.
    high: Vec<f64>,
    low: Vec<f64>,
    residual: Residual,
    rounds: usize,
}

impl<F: FnMut(&[f64], Allowed) -> Option<Vec<f64>>> Refinement<'_, F> {
    fn improve(&mut self, allowed: Allowed) -> Option<()> {
        if self.rounds >= ROUNDS {
            return None;
        }
        let step = (self.approximate)(&self.residual.values, allowed)?;
        self.add(step, allowed);
        Some(())
    }

    fn add(&mut self, step: Vec<f64>, allowed: Allowed) {
        self.rounds += 1;
        if self.rounds == 1 {
            self.high = step;
        } else {
            self.low.resize(step.len(), 0.0);
            for ((high, low), step) in self.high.iter_mut().zip(&mut self.low).zip(step) {
                Doubled { high: *high, low: *low } =
                    Doubled { high: *high, low: *low } + step.into();
            }
            self.residual = Residual::new(self.rhs);
        }
        for part in [&self.high, &self.low].into_iter().filter(|part| !part.is_empty()) {
            self.residual.subtract(self.block, self.side, part, |state| allowed.at(state) / 2.0);
        }
    }

    /// The residual as a multiple of `shape`.
    fn residual_over(&self, shape: &[f64]) -> f64 {
        largest(self.block.free_states().map(|state| self.residual.bound(state) / shape[state]))
    }

    /// Gets the size of every entry about right, then solves for a witness `z` with those sizes as
    /// its right-hand side. Returns it with a positive lower bound on `A z`.
    fn find_witness(&mut self) -> Option<(Vec<f64>, Vec<f64>)> {
        let block = self.block;
        let pivots: Vec<f64> = (0..block.len()).map(|state| block.pivot(state)).collect();
        let first_guess = largest(block.free_states().map(|state| self.rhs[state] / pivots[state]));
        let mut sizes: Vec<f64> =
            pivots.iter().map(|pivot| pivot * certified_size(first_guess)).collect();
        let mut settled = false;
        while !settled {
            self.improve(Allowed { shape: &sizes, factor: 1e-13 })?;
            sizes = pivots.iter().zip(&self.high).map(|(d, &x)| d * certified_size(x)).collect();
            settled = self.residual_over(&sizes) < 1e-6;
        }
        let witness = (self.approximate)(&sizes, Allowed { shape: &sizes, factor: 1.0 / 16.0 })?;
        let mut missed = Residual::new(&sizes);
        missed.subtract(block, self.side, &witness, |state| sizes[state] / 16.0);
        let supply: Vec<f64> = (0..block.len()).map(|s| sizes[s] - missed.bound(s)).collect();
        let is_positive = block.free_states().all(|state| supply[state] > sizes[state] / 16.0);
        is_positive.then_some((witness, supply))
    }

    /// Refines until the residual over `supply`, times the witness's `gain`, is within `tolerance`.
    fn finish(
        mut self,
        supply: &[f64],
        gain: impl Fn(&[f64]) -> f64,
        tolerance: f64,
    ) -> Option<Certified> {
        let (mut aim, mut best, mut stalls) = (tolerance / 2.0, f64::INFINITY, 0);
        while stalls < 3 {
            if self.rounds > 0 {
                // The margins are for rounding: in this line, in the right-hand side, and of the solution.
                let error = 1.001 * self.residual_over(supply) * gain(&self.high) + SUM_ERROR;
                if error <= tolerance {
                    return Some(Certified { values: self.high, error });
                }
                stalls += usize::from(error.is_nan() || error > best / 2.0);
                best = best.min(error);
                aim /= 4.0;
            }
            self.improve(Allowed { shape: supply, factor: aim / gain(&self.high) })?;
        }
        None
    }
}
