//! BiCGSTAB, for any linear operator.

use ndarray::{Array1, Zip, azip};

use super::arithmetic::largest;

/// One run can shrink a residual by about this much before rounding takes over.
const BEST_REDUCTION: f64 = 1e-13;

/// An iterate this much larger than the right-hand side has no correct digit.
const STIFFEST: f64 = 1e15;

/// Looks for `x` with `|b - operator(x)| <= 1` in every entry, and takes each use of the operator
/// out of `budget`. It may return a worse `x` if the method breaks down: the caller checks.
pub(super) fn bicgstab(
    mut operator: impl FnMut(&Array1<f64>, &mut Array1<f64>),
    b: Array1<f64>,
    budget: &mut usize,
) -> Option<Array1<f64>> {
    let norm = |vector: &Array1<f64>| largest(vector.as_slice().into_iter().flatten().copied());
    let zeros = || Array1::zeros(b.len());
    let (mut x, mut v, mut t) = (zeros(), zeros(), zeros());
    let unit = norm(&b);
    if unit <= 1.0 {
        return Some(x);
    }
    let target = (1.0 / unit).max(BEST_REDUCTION);
    // Positive, like the slowest mode, and irregular, so that symmetry cannot cause a breakdown.
    let shadow = Array1::from_shape_fn(b.len(), |k| {
        1.0 + f64::from((k as u32).wrapping_mul(0x9e37_79b9).wrapping_pow(3)) / 2e9
    });
    let mut r = b / unit;
    let mut p = r.clone();
    let mut rho = shadow.dot(&r);
    loop {
        *budget = budget.checked_sub(2)?;
        operator(&p, &mut v);
        let alpha = rho / shadow.dot(&v);
        if !alpha.is_normal() {
            break;
        }
        r.scaled_add(-alpha, &v);
        if norm(&r) <= target {
            x.scaled_add(alpha, &p);
            break;
        }
        operator(&r, &mut t);
        let omega = t.dot(&r) / t.dot(&t);
        if !omega.is_normal() {
            break;
        }
        azip!((x in &mut x, r in &mut r, &p in &p, &t in &t) {
            *x += alpha * p + omega * *r;
            *r -= omega * t;
        });
        if norm(&r) <= target {
            break;
        }
        if norm(&x) > STIFFEST {
            return None;
        }
        let previous = std::mem::replace(&mut rho, shadow.dot(&r));
        let beta = rho / previous * alpha / omega;
        Zip::from(&mut p).and(&r).and(&v).for_each(|p, r, v| *p = r + beta * (*p - omega * v));
    }
    x *= unit;
    (norm(&x) > 0.0 && norm(&x).is_finite()).then_some(x)
}
