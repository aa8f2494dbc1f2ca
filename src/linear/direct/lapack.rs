//! The closed form, by LAPACK. Its LU subtracts, so it answers only through a certificate.

use std::fmt;

use ndarray::{Array1, Array2, OwnedRepr};
use ndarray_linalg::{FactorizeInto, LUFactorized, Solve};

use crate::linear::block::{Block, Side};

pub(crate) struct DenseLu(LUFactorized<OwnedRepr<f64>>);

impl DenseLu {
    pub(crate) fn new(block: &Block) -> Option<Self> {
        let mut matrix = Array2::eye(block.len());
        for state in block.free_states() {
            matrix[[state, state]] = block.pivot(state);
            for (to, weight) in block.moves(state).filter(|&(to, _)| !block.pinned[to]) {
                matrix[[state, to]] -= weight;
            }
        }
        matrix.factorize_into().ok().map(Self)
    }

    pub(crate) fn solve(&self, side: Side, rhs: &[f64]) -> Option<Vec<f64>> {
        let rhs = Array1::from(rhs.to_vec());
        let solution = match side {
            Side::Plain => self.0.solve_into(rhs),
            Side::Transposed => self.0.solve_t_into(rhs),
        };
        Some(solution.ok()?.to_vec())
    }
}

impl fmt::Debug for DenseLu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DenseLu").finish_non_exhaustive()
    }
}
