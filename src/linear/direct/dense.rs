//! Dense elimination without subtraction, blocked so that it runs on the matrix product.
//!
//! A front is a row-major table of weights with one column more than it has rows. That last column
//! is the weight that leaves for pinned states. Eliminating state `k` turns its row, right of the
//! diagonal, into shares that sum to 1, and leaves the inverse pivot on the diagonal. What gathers
//! on the diagonal before that is never read.

use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use crate::numeric::{Number, sum, vectorised};
use crate::threads;

/// With fewer pivots than this, plain loops beat the matrix product.
const PRODUCT_PIVOTS: usize = 24;

/// A product of fewer multiplications than this is not worth a thread.
const PARALLEL_WORK: usize = 1 << 20;

/// Eliminates the first `pivots` states of a front, unless a pivot vanishes.
pub(super) fn eliminate_front(front: &mut [f64], width: usize, pivots: usize) -> Option<()> {
    threads::within_pool(front.len() * pivots > 16 * PARALLEL_WORK, || {
        let (top, bottom) = front.split_at_mut(pivots * width);
        reduce(top, width, 0)?;
        substitute_into(bottom, top, width, 0);
        Some(())
    })
}

/// The inverse of the matrix that a wholly eliminated front of `size` states stands for.
pub(super) fn invert(factors: &[f64], size: usize) -> Vec<f64> {
    let width = size + 1;
    let mut rows = vec![0.0; size * width];
    rows.iter_mut().step_by(width + 1).for_each(|diagonal| *diagonal = 1.0);
    substitute_into(&mut rows, factors, width, 0);

    // Read from its far corner, the lower factor is an upper one, so the same routine applies it.
    let inverse_pivot = |state: usize| factors[state * (width + 1)];
    let mut mirrored = vec![0.0; size * width];
    for (state, row) in mirrored.chunks_exact_mut(width).rev().enumerate() {
        let multiples = &factors[state * width..][..state];
        row[..size]
            .iter_mut()
            .rev()
            .zip(multiples)
            .for_each(|(to, from)| *to = from * inverse_pivot(state));
    }
    rows.chunks_exact_mut(width).for_each(|row| row[..size].reverse());
    substitute_into(&mut rows, &mirrored, width, 0);

    let unmirrored = rows.chunks_exact(width).flat_map(|row| row[..size].iter().rev().enumerate());
    mirrored.clear();
    mirrored.extend(unmirrored.map(|(state, entry)| entry * inverse_pivot(state)));
    mirrored
}

/// Reduces `rows`, those of the states from `first` on, which hold no earlier state any more.
fn reduce(rows: &mut [f64], width: usize, first: usize) -> Option<()> {
    let count = rows.len() / width;
    if count <= PRODUCT_PIVOTS {
        return vectorised(
            #[inline(always)]
            || reduce_plainly(rows, width, first),
        );
    }
    let half = (count / 2).next_multiple_of(4);
    let (top, bottom) = rows.split_at_mut(half * width);
    reduce(top, width, first)?;
    substitute_into(bottom, top, width, first);
    reduce(bottom, width, first + half)
}

#[inline(always)]
fn reduce_plainly(rows: &mut [f64], width: usize, first: usize) -> Option<()> {
    for done in 0..rows.len() / width {
        let (reduced, rest) = rows.split_at_mut(done * width);
        let row = &mut rest[..width];
        substitute_plainly(row, reduced, width, first);
        let (diagonal, shares) = row[first + done..].split_first_mut()?;
        let inverse_pivot = sum(shares).inverse()?;
        shares.iter_mut().for_each(|share| *share *= inverse_pivot);
        *diagonal = inverse_pivot;
    }
    Some(())
}

/// Substitutes the `reduced` rows, of the states from `first` on, into `rows`.
fn substitute_into(rows: &mut [f64], reduced: &[f64], width: usize, first: usize) {
    let count = rows.len() / width;
    let pieces =
        threads::pieces(rows.len() * (reduced.len() / width), PARALLEL_WORK).min(count / 16);
    let substitute = |rows: &mut [f64]| substitute_up_to(width, rows, reduced, width, first);
    if pieces > 1 {
        threads::map(rows.chunks_mut(count.div_ceil(pieces) * width), substitute);
    } else if count > 0 {
        substitute(rows);
    }
}

/// Like [`substitute_into`], for the columns before `end` alone.
fn substitute_up_to(end: usize, rows: &mut [f64], reduced: &[f64], width: usize, first: usize) {
    let pivots = reduced.len() / width;
    let next = first + pivots;
    if pivots < PRODUCT_PIVOTS {
        return vectorised(
            #[inline(always)]
            || {
                for row in rows.chunks_exact_mut(width) {
                    substitute_plainly(&mut row[..end], reduced, width, first);
                }
            },
        );
    }
    let half = (pivots / 2).next_multiple_of(4);
    let (top, bottom) = reduced.split_at(half * width);
    substitute_up_to(next, rows, top, width, first);
    substitute_up_to(next, rows, bottom, width, first + half);
    add_product(rows, reduced, width, first, end);
}

/// Adds to the columns up to `end` the rows' multiples of `reduced`, which they hold from `first`.
fn add_product(rows: &mut [f64], reduced: &[f64], width: usize, first: usize, end: usize) {
    let reduced = ArrayView2::from_shape((reduced.len() / width, width), reduced);
    let rows = ArrayViewMut2::from_shape((rows.len() / width, width), rows);
    let (reduced, rows) = (reduced.expect("whole rows"), rows.expect("whole rows"));
    let next = first + reduced.nrows();
    let (multiples, mut sums) =
        rows.slice_axis_move(Axis(1), (first..end).into()).split_at(Axis(1), next - first);
    let shares = reduced.slice_axis(Axis(1), (next..end).into());
    general_mat_mul(1.0, &multiples, &shares, 1.0, &mut sums);
}

#[inline(always)]
fn substitute_plainly(row: &mut [f64], reduced: &[f64], width: usize, first: usize) {
    let fours = reduced.chunks_exact(4 * width);
    let ones = fours.remainder().chunks_exact(width);
    let mut state = first;
    for four in fours {
        substitute_together::<4>(row, four, width, state);
        state += 4;
    }
    for one in ones {
        substitute_together::<1>(row, one, width, state);
        state += 1;
    }
}

/// Substitutes `N` rows in one pass over `row`.
#[inline(always)]
fn substitute_together<const N: usize>(
    row: &mut [f64],
    reduced: &[f64],
    width: usize,
    first: usize,
) {
    let (own, rest) = row[first..].split_at_mut(N);
    let mut multiples = [0.0; N];
    for k in 0..N {
        multiples[k] =
            (0..k).fold(own[k], |sum, j| sum + multiples[j] * reduced[j * width + first + k]);
    }
    own.copy_from_slice(&multiples);
    let shares: [&[f64]; N] =
        std::array::from_fn(|k| &reduced[k * width + first + N..][..rest.len()]);
    for (column, entry) in rest.iter_mut().enumerate() {
        *entry = (0..N).fold(*entry, |sum, k| sum + multiples[k] * shares[k][column]);
    }
}
