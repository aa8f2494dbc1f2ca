//! Refines an approximate solution until it proves itself, entry by entry.
//!
//! `A⁻¹` has no negative entry. So if `A z >= s > 0` for some witness `z`, and the residual of `x`
//! is within `ε s`, then `x` is within `ε z` of the truth. For times, the right-hand side is such
//! an `s`, with the truth itself as `z`. Otherwise a rough extra solve finds a witness.

use super::arithmetic::{SUM_ERROR, two_sum};
use super::block::{Block, Side};
use super::residual::Residual;
use super::vector::largest;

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

/// Solves `block` for a `load` with no negative entry, through a solver that need not be accurate.
pub(crate) fn certify(
    block: &Block,
    side: Side,
    load: &[f64],
    tolerance: f64,
    approximate: impl FnMut(&[f64], Allowed) -> Option<Vec<f64>>,
) -> Option<Certified> {
    let mut refinement = Refinement {
        block,
        side,
        load,
        approximate,
        high: Vec::new(),
        low: Vec::new(),
        residual: Residual::new(load),
        rounds: 0,
    };
    let loads = || block.free_states().map(|state| load[state]);
    let (most, least) = (largest(loads()), loads().fold(f64::INFINITY, f64::min));
    if most == 0.0 {
        return Some(Certified { values: vec![0.0; load.len()], error: 0.0 });
    }
    if least >= 1e-12 * most {
        return refinement.finish(load, |_| 1.0, tolerance);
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
    load: &'a [f64],
    approximate: F,
    /// The solution so far, in doubled precision from the second round on.
    high: Vec<f64>,
    low: Vec<f64>,
    residual: Residual,
    rounds: usize,
}

impl<F: FnMut(&[f64], Allowed) -> Option<Vec<f64>>> Refinement<'_, F> {
    fn improve(&mut self, allowed: Allowed) -> Option<()> {
        self.rounds += 1;
        if self.rounds > ROUNDS {
            return None;
        }
        let step = (self.approximate)(&self.residual.values, allowed)?;
        if self.rounds == 1 {
            self.high = step;
        } else {
            self.low.resize(step.len(), 0.0);
            for ((high, low), step) in self.high.iter_mut().zip(&mut self.low).zip(step) {
                let (sum, lost) = two_sum(*high, step);
                (*high, *low) = two_sum(sum, *low + lost);
            }
            self.residual = Residual::new(self.load);
        }
        for part in [&self.high, &self.low].into_iter().filter(|part| !part.is_empty()) {
            self.residual.subtract(self.block, self.side, part, |state| allowed.at(state) / 2.0);
        }
        Some(())
    }

    /// The residual as a multiple of `shape`.
    fn residual_over(&self, shape: &[f64]) -> f64 {
        largest(self.block.free_states().map(|state| self.residual.bound(state) / shape[state]))
    }

    /// Gets the size of every entry about right, then solves for a witness `z` with those sizes as
    /// its load. Returns it with a positive lower bound on `A z`.
    fn find_witness(&mut self) -> Option<(Vec<f64>, Vec<f64>)> {
        let block = self.block;
        let pivots: Vec<f64> = (0..block.len()).map(|state| block.pivot(state)).collect();
        let first_guess =
            largest(block.free_states().map(|state| self.load[state] / pivots[state]));
        let mut sizes: Vec<f64> = pivots.iter().map(|pivot| pivot * first_guess).collect();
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
                // The margins are for rounding: in this line, in the load, and of the solution.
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
