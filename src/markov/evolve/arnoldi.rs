//! A Krylov space of `K = (I + γA)⁻¹`, and the path of a distribution within it.
//!
//! Arnoldi's process gives `K·V = V·H + h·v·eₘᵀ + F`, where `F` holds the errors of the solves. We
//! look for a polynomial `y(s)` such that `V·y(s)` follows the distribution. With `g = γ·y′ − y`, the
//! defect of that path, times `γK`, is `V·(H·g + y) + h·v·gₘ + F·g`. Call that `d(s)`.
//!
//! Time does not enlarge an error, so summing by parts bounds the path's error by
//! `Σ|d|/γ + |d(0)| + |d(end)| + Σ|d′|`. Each Chebyshev term of `d` is at most 1 and varies by twice
//! its degree. So the bound holds however `y` was found, and at every moment of the interval.

use ndarray::{Array1, Array2, Axis};

use crate::numeric::{ROUNDOFF, add_multiple, chebyshev, dot, solve_banded};

/// The terms of a path's polynomials. The last is always 0.
const TERMS: usize = 24;

#[derive(Debug)]
pub(super) struct Arnoldi {
    /// Orthonormal, but for rounding. There is one more than `columns`, unless the space is complete.
    pub(super) basis: Vec<Vec<f64>>,
    /// The size of each, in the norm in which errors are bounded.
    sizes: Vec<f64>,
    /// The columns of `H`, each with the entry below the diagonal last.
    columns: Vec<Vec<f64>>,
    /// The size of each column of `F`.
    errors: Vec<f64>,
}

/// The coordinates of a distribution over an interval of time.
#[derive(Debug)]
pub(super) struct Path {
    /// A Chebyshev series for each vector of the basis.
    pub(super) series: Array2<f64>,
    /// Bounds on its error: the part that a larger space would lower, and the rest.
    pub(super) truncation: f64,
    pub(super) rounding: f64,
}

impl Path {
    pub(super) fn at(&self, share: f64) -> Vec<f64> {
        self.series
            .outer_iter()
            .map(|series| chebyshev::value(series.as_slice().unwrap_or_default(), share))
            .collect()
    }
}

impl Arnoldi {
    /// The space of `vector`, with its coordinate there.
    pub(super) fn new(mut vector: Vec<f64>, size: impl Fn(&[f64]) -> f64) -> (Self, f64) {
        let length = normalise(&mut vector);
        (
            Self {
                sizes: vec![size(&vector)],
                basis: vec![vector],
                columns: Vec::new(),
                errors: Vec::new(),
            },
            length,
        )
    }

    pub(super) fn dimension(&self) -> usize {
        self.columns.len()
    }

    /// The vector that `K` is applied to next, with its size, unless the space is complete.
    pub(super) fn next_vector(&self) -> Option<(&[f64], f64)> {
        Some((self.basis.get(self.dimension())?, self.sizes[self.dimension()]))
    }

    /// Takes in `K` times that vector, which is off by `error`.
    pub(super) fn extend(
        &mut self,
        mut image: Vec<f64>,
        mut error: f64,
        size: impl Fn(&[f64]) -> f64,
    ) {
        error += 4.0 * ROUNDOFF * size(&image);
        let mut column = vec![0.0; self.basis.len()];
        // One pass leaves the basis far from orthogonal once the space has all but converged.
        for _ in 0..2 {
            let mut largest = size(&image);
            for ((vector, vector_size), entry) in
                self.basis.iter().zip(&self.sizes).zip(&mut column).rev()
            {
                let along = (*entry + dot(vector, &image)) - *entry;
                add_multiple(-along, vector, &mut image);
                let change = along.abs() * vector_size;
                largest += change;
                error += 2.0 * ROUNDOFF * change + change.min(ROUNDOFF * largest);
                *entry += along;
            }
        }
        let left = size(&image);
        // What is left may be no more than noise.
        if left > error {
            column.push(normalise(&mut image));
            self.sizes.push(size(&image));
            self.basis.push(image);
        } else {
            error += left;
        }
        self.columns.push(column);
        self.errors.push(error + ROUNDOFF * left);
    }

    /// The path from the coordinates `start`, where `change` takes a series to its rate of change over
    /// an interval of `length`. It meets the equations but for their last term (Lanczos's tau method).
    pub(super) fn path(
        &self,
        start: &[f64],
        shift: f64,
        length: f64,
        change: &Array2<f64>,
    ) -> Path {
        let size = self.dimension();
        let entry =
            |row: usize, column: usize| self.columns[column].get(row).copied().unwrap_or(0.0);
        let to_g = change * shift - Array2::<f64>::eye(TERMS);
        let (mut matrix, mut rhs) =
            (Array2::zeros((size * TERMS, size * TERMS)), vec![0.0; size * TERMS]);
        for (index, mut equation) in matrix.outer_iter_mut().enumerate() {
            let (row, term) = (index / TERMS, index % TERMS);
            if term == TERMS - 1 {
                (0..TERMS).for_each(|other| {
                    equation[row * TERMS + other] = if other % 2 == 0 { 1.0 } else { -1.0 }
                });
                rhs[index] = start.get(row).copied().unwrap_or(0.0);
                continue;
            }
            for column in row.saturating_sub(1)..size {
                (term..TERMS).for_each(|other| {
                    equation[column * TERMS + other] = entry(row, column) * to_g[[term, other]]
                });
            }
            equation[index] += 1.0;
        }
        let solution = solve_banded(&matrix, 2 * TERMS, &rhs);
        // The last term holds whatever dies away too fast for a polynomial to follow.
        let series = Array2::from_shape_fn((size, TERMS), |(row, term)| {
            if term < TERMS - 1 { solution[row * TERMS + term] } else { 0.0 }
        });

        let g = series.dot(&to_g.t());
        let mut defects =
            Array2::from_shape_fn((self.basis.len(), size), |(row, column)| entry(row, column))
                .dot(&g);
        defects.slice_axis_mut(Axis(0), (0..size).into()).scaled_add(1.0, &series);
        let reach: Array1<f64> =
            (0..TERMS).map(|term| length / shift + 2.0 + 2.0 * term as f64).collect();
        let total =
            |rows: &Array2<f64>, sizes: &[f64]| dot(&rows.abs().dot(&reach).to_vec(), sizes);
        let mut path = Path {
            truncation: total(&defects, &self.sizes),
            rounding: total(&g, &self.errors),
            series,
        };
        path.rounding += 2.0 * ROUNDOFF * total(&path.series, &self.sizes);
        let missed = path
            .at(0.0)
            .into_iter()
            .enumerate()
            .map(|(row, value)| (value - rhs[(row + 1) * TERMS - 1]).abs());
        path.truncation += dot(&missed.collect::<Vec<_>>(), &self.sizes);
        path
    }

    /// The vector with these coordinates, and a bound on its rounding.
    pub(super) fn combine(&self, coordinates: &[f64]) -> (Vec<f64>, f64) {
        let (mut sum, mut size, mut rounding) = (vec![0.0; self.basis[0].len()], 0.0, 0.0);
        // The smallest first.
        for ((&coordinate, vector), vector_size) in
            coordinates.iter().zip(&self.basis).zip(&self.sizes).rev()
        {
            add_multiple(coordinate, vector, &mut sum);
            size += coordinate.abs() * vector_size;
            rounding += 2.0 * ROUNDOFF * size;
        }
        (sum, rounding)
    }

    pub(super) fn change_matrix(length: f64, in_steps: bool) -> Array2<f64> {
        chebyshev::change_matrix(TERMS, length, in_steps)
    }
}

/// Scales a vector to length 1, and returns the length that it had.
fn normalise(vector: &mut [f64]) -> f64 {
    let largest = crate::numeric::largest(vector.iter().copied());
    let length = largest * vector.iter().map(|entry| (entry / largest).powi(2)).sum::<f64>().sqrt();
    vector.iter_mut().for_each(|entry| *entry /= length);
    length
}
