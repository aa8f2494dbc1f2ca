//! A small dense system that has few entries below its diagonal.

use ndarray::{Array2, aview1};

use super::vector::{add_multiple, dot, vectorised};

/// Solves `matrix · x = rhs` by elimination with pivoting and one round of refinement. No entry may
/// lie more than `band` places below the diagonal. A singular matrix gives entries that are not finite.
pub(crate) fn solve_banded(matrix: &Array2<f64>, band: usize, rhs: &[f64]) -> Vec<f64> {
    let size = rhs.len();
    let mut rows: Vec<Vec<f64>> = matrix.outer_iter().map(|row| row.to_vec()).collect();
    let mut steps = Vec::with_capacity(size);
    vectorised(
        #[inline(always)]
        || {
            for k in 0..size {
                let end = size.min(k + band + 1);
                let largest = (k..end)
                    .max_by(|&a, &b| rows[a][k].abs().total_cmp(&rows[b][k].abs()))
                    .unwrap_or(k);
                rows.swap(k, largest);
                let (above, below) = rows[..end].split_at_mut(k + 1);
                let (pivot, mut factors) = (&above[k][k..], Vec::with_capacity(band));
                for row in below {
                    let factor = -row[k] / pivot[0];
                    if factor != 0.0 {
                        add_multiple(factor, pivot, &mut row[k..]);
                    }
                    factors.push(factor);
                }
                steps.push((largest, factors));
            }
        },
    );
    let substitute = |mut x: Vec<f64>| {
        for (k, (swapped, factors)) in steps.iter().enumerate() {
            x.swap(k, *swapped);
            add_multiple(x[k], factors, &mut x[k + 1..]);
        }
        for (k, row) in rows.iter().enumerate().rev() {
            x[k] = (x[k] - dot(&row[k + 1..], &x[k + 1..])) / row[k];
        }
        x
    };
    let mut x = substitute(rhs.to_vec());
    let residual = (&aview1(rhs) - matrix.dot(&aview1(&x))).to_vec();
    add_multiple(1.0, &substitute(residual), &mut x);
    x
}
