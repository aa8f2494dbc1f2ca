//! BiCGSTAB, for any linear operator.

use std::iter::Flatten;
use std::ops::Range;
use std::vec;

use crate::numeric::{add_multiple, dot, largest, sum, vectorised};
use crate::threads::{self, cut};

/// One run can shrink a residual by about this much before rounding takes over.
const BEST_REDUCTION: f64 = 1e-13;

/// An iterate this much larger than the right-hand side has no correct digit.
const STIFFEST: f64 = 1e15;

/// The fewest uses of the operator in which a run must gain its first digit.
const PLATEAU: usize = 20;

/// Long vectors go a stretch at a time, so that each is fetched once for several uses.
const STRETCH: usize = 1024;

/// Looks for `x` with `|r - operator(x)| <= 1` in every entry, and takes each use of the operator
/// out of `budget`. It may return a worse `x` if the method breaks down: the caller checks. It gives
/// up if it has gained no digit after `patience` uses.
pub(super) fn bicgstab(
    mut operator: impl FnMut(&[f64], &mut [f64]),
    mut r: Vec<f64>,
    patience: usize,
    budget: &mut usize,
) -> Option<Vec<f64>> {
    let length = r.len();
    let [mut x, mut v, mut t] = std::array::from_fn(|_| vec![0.0; length]);
    let unit = norm(&r);
    if unit <= 1.0 {
        return Some(x);
    }
    let target = (1.0 / unit).max(BEST_REDUCTION);
    // Nearly constant, like the slowest mode, but a little irregular, so that symmetry cannot cause a breakdown.
    let scatter = |k: usize| f64::from((k as u32).wrapping_mul(0x9e37_79b9).wrapping_pow(3));
    let shadow: Vec<f64> = (0..length).map(|k| 1.0 + scatter(k) / 1e11).collect();
    r.iter_mut().for_each(|r| *r /= unit);
    let mut p = r.clone();
    let mut rho = dot(&shadow, &r);
    let (deadline, mut best) = (budget.saturating_sub(PLATEAU.max(patience)), f64::INFINITY);
    loop {
        *budget = budget.checked_sub(2)?;
        operator(&p, &mut v);
        let along = stretches(
            length,
            [],
            #[inline(always)]
            |at, []| dot(&shadow[at.clone()], &v[at]),
        );
        let alpha = rho / along.sum::<f64>();
        if !alpha.is_normal() {
            break;
        }
        let left = stretches(
            length,
            [&mut r],
            #[inline(always)]
            |at, [r]| {
                add_multiple(-alpha, &v[at], r);
                norm(r)
            },
        );
        if largest(left) <= target {
            add_multiple(alpha, &p, &mut x);
            break;
        }

        operator(&r, &mut t);
        let dots = stretches(
            length,
            [],
            #[inline(always)]
            |at, []| {
                let t = &t[at.clone()];
                (dot(t, &r[at]), dot(t, t))
            },
        );
        let (along, square) =
            dots.fold((0.0, 0.0), |sums, dots| (sums.0 + dots.0, sums.1 + dots.1));
        let omega = Some(along / square).filter(|omega| omega.is_normal()).unwrap_or(0.0);
        let updates = stretches(
            length,
            [&mut x, &mut r],
            #[inline(always)]
            |at, [x, r]| {
                add_multiple(alpha, &p[at.clone()], x);
                add_multiple(omega, r, x);
                add_multiple(-omega, &t[at.clone()], r);
                (dot(&shadow[at], r), norm(r), norm(x))
            },
        );
        let (next_rho, left, size) = updates.fold((0.0, 0.0, 0.0), |all, part| {
            (all.0 + part.0, largest([all.1, part.1]), largest([all.2, part.2]))
        });
        best = best.min(left);
        if left <= target || omega == 0.0 {
            break;
        }
        if size > STIFFEST || *budget <= deadline && best > 0.1 {
            return None;
        }
        let beta = next_rho / std::mem::replace(&mut rho, next_rho) * alpha / omega;
        let _ = stretches(
            length,
            [&mut p],
            #[inline(always)]
            |at, [p]| {
                let entries = p.iter_mut().zip(&r[at.clone()]).zip(&v[at]);
                entries.for_each(|((p, r), v)| *p = r + beta * (*p - omega * v));
            },
        );
    }
    x.iter_mut().for_each(|x| *x *= unit);
    let size = norm(&x);
    (size > 0.0 && size.is_finite()).then_some(x)
}

/// Like [`bicgstab`], for an operator that nearly annihilates the positive vector `slow_mode`.
///
/// BiCGSTAB would spend a third of its steps on that one mode. So the solution is sought as `y` plus
/// a multiple of `slow_mode`, which follows from the sum of `y`, and that makes the mode an ordinary one.
pub(super) fn deflated_bicgstab(
    mut operator: impl FnMut(&[f64], &mut [f64]),
    r: Vec<f64>,
    slow_mode: &[f64],
    budget: &mut usize,
) -> Option<Vec<f64>> {
    let mut image = vec![0.0; r.len()];
    operator(slow_mode, &mut image);
    let total_image = sum(&image);
    if total_image * STIFFEST < sum(slow_mode) {
        return None;
    }
    let amplitude = |y: &[f64]| {
        stretches(
            y.len(),
            [],
            #[inline(always)]
            |at, []| sum(&y[at]),
        )
        .sum::<f64>()
            / total_image
    };
    let deflated = |y: &[f64], result: &mut [f64]| {
        let amplitude = amplitude(y);
        operator(y, result);
        let _ = stretches(
            y.len(),
            [result],
            #[inline(always)]
            |at, [result]| add_multiple(amplitude, &image[at], result),
        );
    };
    let mut x = bicgstab(deflated, r, *budget / 3, budget)?;
    add_multiple(amplitude(&x), slow_mode, &mut x);
    Some(x)
}

/// Does `work` on every stretch of vectors of this `length`, with its part of each of `outputs`.
#[inline(always)]
fn stretches<const N: usize, R: Send>(
    length: usize,
    mut outputs: [&mut [f64]; N],
    work: impl Fn(Range<usize>, [&mut [f64]; N]) -> R + Sync,
) -> Flatten<vec::IntoIter<Vec<R>>> {
    let share = length.div_ceil(threads::pieces(length, 16 * STRETCH));
    let pieces = cut(0..length, share).map(|piece| (split_off(&mut outputs, piece.len()), piece));
    let results = threads::map(pieces, |(mut outputs, piece)| {
        let mut results = Vec::with_capacity(piece.len().div_ceil(STRETCH));
        vectorised(
            #[inline(always)]
            || {
                for at in cut(piece, STRETCH) {
                    let outputs = split_off(&mut outputs, at.len());
                    results.push(work(at, outputs));
                }
            },
        );
        results
    });
    results.into_iter().flatten()
}

#[inline(always)]
fn split_off<'a, const N: usize>(
    slices: &mut [&'a mut [f64]; N],
    length: usize,
) -> [&'a mut [f64]; N] {
    slices.each_mut().map(|slice| slice.split_off_mut(..length).unwrap_or_default())
}

#[inline(always)]
fn norm(vector: &[f64]) -> f64 {
    largest(vector.iter().copied())
}
