//! Exact solutions: the same row elimination, modulo one large number after another.
//!
//! With whole weights, the determinant and the determinant times the solution are whole numbers.
//! Each is put together from its complements, so no step but the last handles a big number.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use num_modular::{ModularCoreOps, ModularPow, ModularUnaryOps};

use super::ordering::order_for_rows;
use super::rows::{Equations, Fill, Log, eliminate};
use crate::linear::block::positions;
use crate::linear::sparse::SparseRows;
use crate::numeric::Arithmetic;

/// The most multiplications of machine words that an exact answer may take: about half a minute.
pub(crate) const MAX_EXACT_WORK: usize = 3_000_000_000;

const MODULUS_BITS: usize = 62;

/// One equation in whole numbers.
pub(crate) struct WholeRow {
    /// In the order of the matrix's row.
    pub(crate) weights: Vec<UBig>,
    pub(crate) rhs: UBig,
}

/// Fractions over one denominator, not reduced.
pub(crate) struct WholeSolution {
    pub(crate) numerators: Vec<UBig>,
    pub(crate) denominator: UBig,
}

/// Solves for the transient states `unknowns`, and returns the entries of the states `wanted`,
/// unless that takes more than [`MAX_EXACT_WORK`].
pub(crate) fn solve_exactly(
    matrix: &SparseRows,
    unknowns: &[u32],
    whole_row: impl Fn(usize) -> WholeRow,
    wanted: &[usize],
) -> Option<WholeSolution> {
    let (order, per_modulus) =
        order_for_rows(matrix, unknowns).unwrap_or((Vec::new(), f64::INFINITY));
    let check_work = |bits: usize, words: usize| {
        let moduli = (bits / MODULUS_BITS + 1) as f64;
        let each = per_modulus + (30 * order.len() + words) as f64 + wanted.len() as f64 * moduli;
        (moduli * each <= MAX_EXACT_WORK as f64).then_some(())
    };
    check_work(0, 0)?;

    // By the matrix-tree theorem, the determinant and its cofactors are at most the product of
    // the row sums. So the numerators are at most that times the sum of the right-hand side.
    let (mut bits, mut words, mut total_rhs) = (1, 0, UBig::ONE);
    let mut rows = Vec::with_capacity(order.len());
    for &state in &order {
        let row = whole_row(state as usize);
        let total: UBig = row.weights.iter().sum();
        words += row.weights.len() * total.as_words().len();
        bits += (total - UBig::ONE).bit_len();
        total_rhs += &row.rhs;
        check_work(bits, words)?;
        rows.push(row);
    }
    bits += total_rhs.bit_len();

    let position = positions(&order, matrix.len());
    let mut product = UBig::ONE;
    let mut wholes = vec![UBig::ZERO; wanted.len() + 1];
    for modulus in moduli() {
        if product.bit_len() > bits {
            break;
        }
        let numbers = Residues(modulus);
        let equations =
            Reduced { matrix, order: &order, position: &position, rows: &rows, modulus };
        let mut inverse_determinant = PivotProduct { modulus, product: 1 };
        // A modulus that shares a factor with a pivot, or with an earlier modulus, is passed over.
        let Some(values) = eliminate(&numbers, &equations, Fill::ANY, &mut inverse_determinant)
        else {
            continue;
        };
        let Some(determinant) = numbers.inverse(inverse_determinant.product) else { continue };
        let Some(step) = numbers.inverse(&product % modulus) else { continue };
        let numerators = wanted.iter().map(|&state| {
            values.get(position[state] as usize).map_or(0, |&value| numbers.mul(value, determinant))
        });
        for (whole, remainder) in wholes.iter_mut().zip(numerators.chain([determinant])) {
            let missing = remainder.subm(&*whole % modulus, &modulus);
            *whole += &product * numbers.mul(missing, step);
        }
        product *= modulus;
    }
    let denominator = wholes.pop().unwrap_or(UBig::ONE);
    Some(WholeSolution { numerators: wholes, denominator })
}

/// Probable primes. The result does not depend on their being prime, only the speed.
fn moduli() -> impl Iterator<Item = u64> {
    let candidates = ((1 << MODULUS_BITS) + 1..).step_by(2);
    let is_rough = |n: &u64| [3, 5, 7, 11, 13, 17, 19, 23].iter().all(|&p| !n.is_multiple_of(p));
    candidates.filter(is_rough).filter(|n| 3.powm(n - 1, n) == 1)
}

struct Residues(u64);

impl Arithmetic for Residues {
    type Value = u64;

    fn zero(&self) -> u64 {
        0
    }
    fn one(&self) -> u64 {
        1
    }
    #[inline]
    fn add(&self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.0))
    }
    #[inline]
    fn mul(&self, a: u64, b: u64) -> u64 {
        a.mulm(b, &self.0)
    }
    fn inverse(&self, a: u64) -> Option<u64> {
        a.invm(&self.0)
    }
}

/// The equations in their order of elimination, then one pinned state for all the others.
struct Reduced<'a> {
    matrix: &'a SparseRows,
    order: &'a [u32],
    position: &'a [u32],
    rows: &'a [WholeRow],
    modulus: u64,
}

impl Equations<u64> for Reduced<'_> {
    fn len(&self) -> usize {
        self.order.len() + 1
    }

    fn is_pinned(&self, place: usize) -> bool {
        place == self.order.len()
    }

    fn moves(&self, place: usize) -> impl IntoIterator<Item = (usize, u64)> {
        let targets = self.matrix.row(self.order[place] as usize).0.iter();
        let places = targets.map(|&to| self.order.len().min(self.position[to as usize] as usize));
        places.zip(self.rows[place].weights.iter().map(|weight| weight % self.modulus))
    }

    fn rhs(&self, place: usize, _total: u64) -> u64 {
        &self.rows[place].rhs % self.modulus
    }
}

struct PivotProduct {
    modulus: u64,
    product: u64,
}

impl Log<u64> for PivotProduct {
    fn reduced(&mut self, inverse_pivot: u64, _shares: &[(u32, u64)]) {
        // Only a pinned state has none.
        if inverse_pivot != 0 {
            self.product = self.product.mulm(inverse_pivot, &self.modulus);
        }
    }
}
