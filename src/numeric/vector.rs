//! Loops over long vectors, written in lanes so that they vectorise.

use std::array::from_fn;

use super::sum::short_sum;

/// Rows from this length on are worth a [`gather`].
pub(crate) const LONG_ROW: usize = 24;

/// Runs `work`, compiled for the widest vectors that this processor has. Only what is inlined into
/// it gains.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

#[inline(always)]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, last_a), (b, last_b)) = (a.as_chunks::<8>(), b[..a.len()].as_chunks::<8>());
    let lanes = a.iter().zip(b).fold([0.0; 8], |lanes, (a, b)| from_fn(|k| lanes[k] + a[k] * b[k]));
    last_a.iter().zip(last_b).fold(short_sum(lanes), |sum, (a, b)| sum + a * b)
}

/// `x += factor * row`.
#[inline(always)]
pub(crate) fn add_multiple(factor: f64, row: &[f64], x: &mut [f64]) {
    x.iter_mut().zip(row).for_each(|(x, entry)| *x += factor * entry);
}

/// The largest absolute value, or NaN if there is one.
#[inline(always)]
pub(crate) fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    // The bits of non-negative floats sort as they do, with NaN on top.
    f64::from_bits(values.into_iter().fold(0, |most, value| most.max(value.abs().to_bits())))
}

/// `Σ weight·x[target]` over a long row, with the same sum of absolute values, after `shift` is
/// taken from each `x`.
#[inline(always)]
pub(crate) fn gather(targets: &[u32], weights: &[f64], x: &[f64], shift: f64) -> (f64, f64) {
    let term = |to: u32, weight: f64| weight * (x[to as usize] - shift);
    let ((targets, last_targets), (weights, last_weights)) =
        (targets.as_chunks::<8>(), weights.as_chunks::<8>());
    let (mut sums, mut sizes) = ([0.0; 8], [0.0; 8]);
    for (targets, weights) in targets.iter().zip(weights) {
        // Neighbouring targets, as a dense row has, are read as one vector.
        let first = targets[0] as usize;
        let terms: [f64; 8] = match x.get(first..first + 8) {
            Some(x) if *targets == from_fn(|k| targets[0] + k as u32) => {
                from_fn(|k| weights[k] * (x[k] - shift))
            }
            _ => from_fn(|k| term(targets[k], weights[k])),
        };
        sums = from_fn(|k| sums[k] + terms[k]);
        sizes = from_fn(|k| sizes[k] + terms[k].abs());
    }
    let last = last_targets.iter().zip(last_weights).map(|(&to, &weight)| term(to, weight));
    last.fold((short_sum(sums), short_sum(sizes)), |(sum, size), term| {
        (sum + term, size + term.abs())
    })
}
