//! The closed form, by LAPACK. Its LU subtracts, so it answers only through a certificate.

use std::fmt;

use ndarray::{Array1, Array2, OwnedRepr};
use ndarray_linalg::{FactorizeInto, LUFactorized, Solve};

use super::block::{Block, Side};
use super::certificate::{Certified, certify};
use super::cost;

pub(super) struct DenseLu(LUFactorized<OwnedRepr<f64>>);

impl DenseLu {
    pub(super) fn new(block: &Block) -> Option<Self> {
        if cost::dense_elimination(block).is_infinite() {
            return None;
        }
        let mut matrix = Array2::eye(block.len());
        for state in block.free_states() {
            matrix[[state, state]] = block.pivot(state);
            for (to, weight) in block.moves(state).filter(|&(to, _)| !block.pinned[to]) {
                matrix[[state, to]] -= weight;
            }
        }
        matrix.factorize_into().ok().map(Self)
    }

    pub(super) fn solve(
        &self,
        block: &Block,
        side: Side,
        load: &[f64],
        tolerance: f64,
    ) -> Option<Certified> {
        certify(block, side, load, tolerance, |load, _| {
            let load = Array1::from(load.to_vec());
            let solution = match side {
                Side::Ahead => self.0.solve_into(load),
                Side::Inflow => self.0.solve_t_into(load),
            };
            Some(solution.ok()?.to_vec())
        })
    }
}

impl fmt::Debug for DenseLu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DenseLu").finish_non_exhaustive()
    }
}
