//! Sums whose rounding error grows with the logarithm of their length.

use std::ops::Range;

/// Terms added in one go, in [`LANES`] running totals.
const LEAF: usize = 64;
const LANES: usize = 8;

#[inline(always)]
pub(crate) fn sum(values: &[f64]) -> f64 {
    pairwise(
        0..values.len(),
        #[inline(always)]
        |range| {
            let (chunks, rest) = values[range].as_chunks::<LANES>();
            let mut lanes = [0.0; LANES];
            for chunk in chunks {
                for lane in 0..LANES {
                    lanes[lane] += chunk[lane];
                }
            }
            short_sum(lanes) + rest.iter().sum::<f64>()
        },
    )
}

/// The sum of `weights[k] * values[indices[k]]`.
pub(crate) fn gathered_sum(values: &[f64], indices: &[u32], weights: &[f64]) -> f64 {
    pairwise(0..indices.len(), |range| {
        let (index_chunks, last_indices) = indices[range.clone()].as_chunks::<LANES>();
        let (weight_chunks, last_weights) = weights[range].as_chunks::<LANES>();
        let mut lanes = [0.0; LANES];
        for (indices, weights) in index_chunks.iter().zip(weight_chunks) {
            for lane in 0..LANES {
                lanes[lane] += weights[lane] * values[indices[lane] as usize];
            }
        }
        let rest = last_indices.iter().zip(last_weights);
        short_sum(lanes) + rest.map(|(&at, weight)| weight * values[at as usize]).sum::<f64>()
    })
}

/// Adds even and odd terms apart, which compiles to vector instructions. No term passes through
/// more than `N / 2 + 1` additions.
#[inline(always)]
pub(crate) fn short_sum<const N: usize>(terms: [f64; N]) -> f64 {
    // Adding -0.0 changes nothing, so the compiler drops those additions.
    let mut lanes = [-0.0; 2];
    for (index, term) in terms.into_iter().enumerate() {
        lanes[index % 2] += term;
    }
    lanes[0] + lanes[1]
}

/// The most additions that round any one term of a [`sum`] or a [`gathered_sum`].
pub(crate) fn sum_depth(terms: usize) -> usize {
    let halvings = terms.div_ceil(LEAF).next_power_of_two().ilog2() as usize;
    terms.saturating_sub(1).min(LEAF / LANES + LANES / 2) + halvings
}

#[inline(always)]
fn pairwise(range: Range<usize>, leaf: impl Fn(Range<usize>) -> f64) -> f64 {
    if range.len() <= LEAF { leaf(range) } else { halves(range, &leaf) }
}

fn halves(range: Range<usize>, leaf: &impl Fn(Range<usize>) -> f64) -> f64 {
    if range.len() <= LEAF {
        return leaf(range);
    }
    let middle = range.start + range.len().div_ceil(LEAF) / 2 * LEAF;
    halves(range.start..middle, leaf) + halves(middle..range.end, leaf)
}
