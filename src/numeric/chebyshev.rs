//! Polynomials on an interval `0..=length`, as sums of Chebyshev polynomials.

use std::f64::consts::PI;
use std::ops::Range;

use ndarray::Array2;

/// The nodes of a [`summation`] rule.
const NODES: usize = 128;

/// Shorter intervals are summed term by term.
const SHORTEST_FOR_NODES: f64 = (2 * NODES * NODES) as f64;

/// `B(2j) / (2j)!`, the coefficients of Euler and Maclaurin.
const BERNOULLI: [f64; 6] = [
    1.0 / 12.0,
    -1.0 / 720.0,
    1.0 / 30_240.0,
    -1.0 / 1_209_600.0,
    1.0 / 47_900_160.0,
    -691.0 / 1_307_674_368_000.0,
];

/// The value at `share` of the way through the interval, by Clenshaw's recurrence.
pub(crate) fn value<'a>(
    series: impl IntoIterator<Item = &'a f64, IntoIter: DoubleEndedIterator>,
    share: f64,
) -> f64 {
    let x = 2.0 * share - 1.0;
    let (first, second) =
        series.into_iter().rev().fold((0.0, 0.0), |(b1, b2), a| (a + 2.0 * x * b1 - b2, b1));
    first - x * second
}

/// The matrix that takes a series of `terms` to its derivative or, `in_steps`, its forward difference.
pub(crate) fn change_matrix(terms: usize, length: f64, in_steps: bool) -> Array2<f64> {
    let derivative = Array2::from_shape_fn((terms, terms), |(row, column)| {
        let is_present = column > row && (column - row) % 2 == 1;
        if is_present { (if row == 0 { 2.0 } else { 4.0 }) * column as f64 / length } else { 0.0 }
    });
    // Taylor's series ends, for a polynomial.
    let (mut change, mut term) = (derivative.clone(), derivative.clone());
    for order in (2..terms).filter(|_| in_steps) {
        term = term.dot(&derivative) / order as f64;
        change += &term;
    }
    change
}

/// The series that starts at 0 and whose change is `series`, of which the last term must be 0.
pub(crate) fn accumulated(series: &[f64], change: &Array2<f64>) -> Vec<f64> {
    let mut total = vec![0.0; series.len()];
    for row in (0..series.len() - 1).rev() {
        let known: f64 =
            (row + 2..series.len()).map(|column| change[[row, column]] * total[column]).sum();
        total[row + 1] = (series[row] - known) / change[[row, row + 1]];
    }
    total[0] = -value(&total, 0.0);
    total
}

/// Points with weights, which give the sum of a function over the whole numbers in `0..length`.
///
/// On a long interval the sum is exact for polynomials of degree below 128. If a function stays below
/// `M` on the ellipse of radius `ρ` around the interval, it is off by [`summation_error`].
pub(crate) fn summation(length: f64) -> Vec<(f64, f64)> {
    if length < SHORTEST_FOR_NODES {
        return (0..length as usize).map(|point| (point as f64, 1.0)).collect();
    }
    let spacing = 2.0 / length;
    let sum_of_term = |degree: usize| {
        let square = (degree * degree) as f64;
        if degree % 2 == 1 {
            return -1.0;
        }
        // The derivatives at the end of the interval, in units of the spacing.
        let derivative = |order| {
            (0..order)
                .map(|i: i32| (square - f64::from(i * i)) * spacing / f64::from(2 * i + 1))
                .product::<f64>()
        };
        let corrections =
            BERNOULLI.iter().zip((1..).step_by(2)).map(|(b, order)| 2.0 * b * derivative(order));
        length / (1.0 - square) + corrections.sum::<f64>()
    };
    let sums: Vec<f64> = (0..NODES).map(sum_of_term).collect();
    let node = |index: usize| {
        let angle = |degree: usize| {
            PI * ((2 * index + 1) * degree % (4 * NODES)) as f64 / (2 * NODES) as f64
        };
        let terms = sums
            .iter()
            .enumerate()
            .skip(1)
            .rev()
            .map(|(degree, sum)| 2.0 * sum * angle(degree).cos());
        (length * (1.0 + angle(1).cos()) / 2.0, (terms.sum::<f64>() + sums[0]) / NODES as f64)
    };
    (0..NODES).rev().map(node).collect()
}

/// The radius of the ellipse on which [`summation_error`] needs a bound.
const RADIUS: f64 = 1.6;

/// A bound on a series on that ellipse around a `part` of its interval, given as shares of it.
pub(crate) fn bound_on_ellipse(series: &[f64], part: &Range<f64>) -> f64 {
    let terms = series.len();
    let angle =
        |node: usize, degree: usize| PI * (node as f64 + 0.5) * degree as f64 / terms as f64;
    let sample = |node| {
        value(series, part.start + (part.end - part.start) * (1.0 + angle(node, 1).cos()) / 2.0)
    };
    let samples: Vec<f64> = (0..terms).map(sample).collect();
    let term = |degree: usize| {
        let total: f64 = samples
            .iter()
            .enumerate()
            .map(|(node, sample)| sample * angle(node, degree).cos())
            .sum();
        total * if degree == 0 { 1.0 } else { 2.0 } / terms as f64
    };
    (0..terms).rev().fold(0.0, |bound, degree| bound * RADIUS + term(degree).abs())
}

/// How far a [`summation`] can be off, as a share of a function's bound on the ellipse.
pub(crate) fn summation_error(length: f64) -> f64 {
    if length < SHORTEST_FOR_NODES {
        0.0
    } else {
        length * 4.0 * RADIUS.powi(1 - NODES as i32) / (RADIUS - 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_geometric_series_is_summed() {
        for (length, decay) in [(100.0, 3.0), (4e4, 50.0), (1e9, 0.1), (1e30, 20.0)] {
            let rate: f64 = decay / length;
            let found: f64 =
                summation(length).iter().map(|(at, weight)| weight * (-rate * at).exp()).sum();
            let truth = f64::exp_m1(-decay) / (-rate).exp_m1();
            assert!((found / truth - 1.0).abs() < 1e-13, "{found} is not {truth}");
        }
    }

    #[test]
    fn accumulating_undoes_a_difference() {
        let (series, length) = ([0.3, -1.0, 0.25, 2.0, 0.0], 50.0);
        let total = accumulated(&series, &change_matrix(series.len(), length, true));
        let truth: f64 = (0..20).map(|step| value(&series, f64::from(step) / length)).sum();
        assert!((value(&total, 20.0 / length) - truth).abs() < 1e-12);
    }
}
