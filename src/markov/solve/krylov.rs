//! BiCGSTAB, for any linear operator.

use super::vector::{add_multiple, dot, largest, vectorised};

/// One run can shrink a residual by about this much before rounding takes over.
const BEST_REDUCTION: f64 = 1e-13;

/// An iterate this much larger than the right-hand side has no correct digit.
const STIFFEST: f64 = 1e15;

/// A run that has not gained a digit after a third of its budget, and this many steps, is given up.
const PLATEAU: usize = 20;

/// Looks for `x` with `|b - operator(x)| <= 1` in every entry, and takes each use of the operator
/// out of `budget`. It may return a worse `x` if the method breaks down: the caller checks.
pub(super) fn bicgstab(
    operator: &mut dyn FnMut(&[f64], &mut [f64]),
    b: Vec<f64>,
    budget: &mut usize,
) -> Option<Vec<f64>> {
    vectorised(
        #[inline(always)]
        || iterate(operator, b, budget),
    )
}

#[inline(always)]
fn iterate(
    operator: &mut dyn FnMut(&[f64], &mut [f64]),
    mut r: Vec<f64>,
    budget: &mut usize,
) -> Option<Vec<f64>> {
    let [mut x, mut v, mut t] = std::array::from_fn(|_| vec![0.0; r.len()]);
    let unit = norm(&r);
    if unit <= 1.0 {
        return Some(x);
    }
    let target = (1.0 / unit).max(BEST_REDUCTION);
    // Positive, like the slowest mode, and irregular, so that symmetry cannot cause a breakdown.
    let scatter = |k: usize| f64::from((k as u32).wrapping_mul(0x9e37_79b9).wrapping_pow(3));
    let shadow: Vec<f64> = (0..r.len()).map(|k| 1.0 + scatter(k) / 2e9).collect();
    r.iter_mut().for_each(|r| *r /= unit);
    let mut p = r.clone();
    let mut rho = dot(&shadow, &r);
    let (deadline, mut best) = (budget.saturating_sub(PLATEAU.max(*budget / 3)), f64::INFINITY);
    loop {
        *budget = budget.checked_sub(2)?;
        operator(&p, &mut v);
        let alpha = rho / dot(&shadow, &v);
        if !alpha.is_normal() {
            break;
        }
        add_multiple(alpha, &p, &mut x);
        add_multiple(-alpha, &v, &mut r);
        if norm(&r) <= target {
            break;
        }
        operator(&r, &mut t);
        let omega = dot(&t, &r) / dot(&t, &t);
        if !omega.is_normal() {
            break;
        }
        add_multiple(omega, &r, &mut x);
        add_multiple(-omega, &t, &mut r);
        best = best.min(norm(&r));
        if best <= target {
            break;
        }
        if norm(&x) > STIFFEST || *budget <= deadline && best > 0.1 {
            return None;
        }
        let previous = std::mem::replace(&mut rho, dot(&shadow, &r));
        let beta = rho / previous * alpha / omega;
        p.iter_mut().zip(&r).zip(&v).for_each(|((p, r), v)| *p = r + beta * (*p - omega * v));
    }
    x.iter_mut().for_each(|x| *x *= unit);
    (norm(&x) > 0.0 && norm(&x).is_finite()).then_some(x)
}

#[inline(always)]
fn norm(vector: &[f64]) -> f64 {
    largest(vector.iter().copied())
}
