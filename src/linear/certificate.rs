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
    pub(crate) shape: &'a [f64],
    pub(crate) factor: f64,
    /// About how large each entry of the solution is, if they may differ widely.
    pub(crate) sizes: Option<&'a [f64]>,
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
    mut approximate: impl FnMut(&[f64], Allowed) -> Option<Vec<f64>>,
) -> Option<Certified> {
    let Equation { block, side, rhs, tolerance, guess } = equation;
    let begin = || {
        let mut refinement = Refinement::new(block, side, rhs);
        if let Some(guess) = guess {
            refinement
                .add(guess.to_vec(), Allowed { shape: rhs, factor: tolerance / 2.0, sizes: None });
        }
        refinement
    };
    let is_even = |entry: &dyn Fn(usize) -> f64| {
        let entries = || block.free_states().map(entry);
        entries().fold(f64::INFINITY, f64::min)
            >= (1e-12 * largest(entries())).max(SMALLEST_CERTIFIED)
    };
    if is_even(&|state| rhs[state]) {
        let certified = begin().finish(&mut approximate, rhs, None, |_| 1.0, tolerance);
        // Beside a state that holds walks for very long, the residual would need too many digits.
        if certified.is_some() || is_even(&|state| rhs[state] / block.pivot(state)) {
            return certified;
        }
    }
    let mut refinement = begin();
    let (witness, supply, sizes) = refinement.find_witness(&mut approximate)?;
    let gain = |x: &[f64]| largest(block.free_states().map(|s| witness[s] / certified_size(x[s])));
    refinement.finish(&mut approximate, &supply, Some(&sizes), gain, tolerance)
}

fn certified_size(value: f64) -> f64 {
    value.abs().max(SMALLEST_CERTIFIED)
}

type Approximate<'a> = &'a mut dyn FnMut(&[f64], Allowed) -> Option<Vec<f64>>;

/// A solution that is improved step by step, with its residual.
pub(super) struct Refinement<'a> {
    block: &'a Block<'a>,
    side: Side,
    rhs: &'a [f64],
    /// The solution so far, in doubled precision from the second round on.
    pub(super) high: Vec<f64>,
    low: Vec<f64>,
    pub(super) residual: Residual,
    rounds: usize,
}

impl<'a> Refinement<'a> {
    pub(super) fn new(block: &'a Block<'a>, side: Side, rhs: &'a [f64]) -> Self {
        Self {
            block,
            side,
            rhs,
            high: Vec::new(),
            low: Vec::new(),
            residual: Residual::new(rhs),
            rounds: 0,
        }
    }

    fn improve(&mut self, approximate: Approximate, allowed: Allowed) -> Option<()> {
        if self.rounds >= ROUNDS {
            return None;
        }
        let step = approximate(&self.residual.values, allowed)?;
        self.add(step, allowed);
        Some(())
    }

    pub(super) fn add(&mut self, step: Vec<f64>, allowed: Allowed) {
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
    /// its right-hand side. Returns it with a positive lower bound on `A z`, and the sizes.
    fn find_witness(&mut self, approximate: Approximate) -> Option<(Vec<f64>, Vec<f64>, Vec<f64>)> {
        let block = self.block;
        let pivots: Vec<f64> = (0..block.len()).map(|state| block.pivot(state)).collect();
        let first_guess = largest(block.free_states().map(|state| self.rhs[state] / pivots[state]));
        let measure = |x: &[f64]| -> (Vec<f64>, Vec<f64>) {
            let sizes =
                (0..block.len()).map(|state| certified_size(*x.get(state).unwrap_or(&first_guess)));
            sizes.zip(&pivots).map(|(size, pivot)| (size, size * pivot)).unzip()
        };
        let (mut sizes, mut flows) = measure(&self.high);
        while self.rounds == 0 || !(..1e-6).contains(&self.residual_over(&flows)) {
            self.improve(
                approximate,
                Allowed { shape: &flows, factor: 1e-13, sizes: Some(&sizes) },
            )?;
            (sizes, flows) = measure(&self.high);
        }
        let allowed = Allowed { shape: &flows, factor: 1.0 / 16.0, sizes: Some(&sizes) };
        let witness = approximate(&flows, allowed)?;
        let mut missed = Residual::new(&flows);
        missed.subtract(block, self.side, &witness, |state| flows[state] / 16.0);
        let supply: Vec<f64> = (0..block.len()).map(|s| flows[s] - missed.bound(s)).collect();
        let is_positive = block.free_states().all(|state| supply[state] > flows[state] / 16.0);
        is_positive.then_some((witness, supply, sizes))
    }

    /// Refines until the residual over `supply`, times the witness's `gain`, is within `tolerance`.
    fn finish(
        mut self,
        approximate: Approximate,
        supply: &[f64],
        sizes: Option<&[f64]>,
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
            self.improve(
                approximate,
                Allowed { shape: supply, factor: aim / gain(&self.high), sizes },
            )?;
        }
        None
    }
}
