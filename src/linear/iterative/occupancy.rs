//! A positive estimate of how often each state is visited, good to a small factor in every entry.
//!
//! Each cycle aggregates the states by the flows of the estimate so far, and multiplies it by the
//! solution of the coarse chain (Horton and Leutenegger). It crosses hundreds of decades in a few
//! cycles, where an additive correction gains thirteen at a time.

use super::flows::{ALONE, Flows};
use super::hierarchy::COARSEST;
use crate::linear::block::Side;
use crate::numeric::largest;

const FIRST_SWEEPS: usize = 8;
const SWEEPS_PER_LEVEL: usize = 3;
const MOST_CYCLES: usize = 24;

/// The estimate is good enough once a cycle changes no entry by this factor.
const SETTLED: f64 = 10.0;

/// The visits of walks that begin at positive `sources`, unless they leave the range of `f64`.
pub(super) fn cycled(chances: &Flows, sources: &[f64]) -> Option<Vec<f64>> {
    let mut visits = vec![0.0; chances.len()];
    chances.balance(sources, &mut visits, FIRST_SWEEPS);
    for _ in 0..MOST_CYCLES {
        let mut flows = chances.clone();
        flows.scale(&visits);
        let factors = cycle(flows, sources)?;
        visits.iter_mut().zip(&factors).for_each(|(visits, factor)| *visits *= factor);
        let change = largest(factors.iter().flat_map(|&factor| [factor, 1.0 / factor]));
        if !change.is_finite() {
            return None;
        } else if change < SETTLED {
            break;
        }
    }
    Some(visits)
}

/// The factors that bring these flows closer to balance.
fn cycle(mut flows: Flows, sources: &[f64]) -> Option<Vec<f64>> {
    if flows.len() <= COARSEST {
        let mut factors = [sources, &[0.0]].concat();
        flows.factorised()?.solve(Side::Transposed, &mut factors);
        factors.pop();
        return Some(factors);
    }
    let mut smoothed = vec![1.0; flows.len()];
    flows.balance(sources, &mut smoothed, SWEEPS_PER_LEVEL);
    flows.scale(&smoothed);
    let (coarse, aggregates) = flows.coarsened();
    let mut coarse_sources = vec![0.0; coarse.len()];
    for (&aggregate, source) in aggregates.iter().zip(sources).filter(|(a, _)| **a != ALONE) {
        coarse_sources[aggregate as usize] += source;
    }
    let coarse_factors = cycle(coarse, &coarse_sources)?;
    let factor = |&aggregate: &u32| coarse_factors.get(aggregate as usize).copied().unwrap_or(1.0);
    let mut factors: Vec<f64> = aggregates.iter().map(factor).collect();
    flows.balance(sources, &mut factors, SWEEPS_PER_LEVEL);
    factors.iter_mut().zip(smoothed).for_each(|(factor, smoothed)| *factor *= smoothed);
    Some(factors)
}
