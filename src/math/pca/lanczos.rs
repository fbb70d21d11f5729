//! The leading eigenvectors of a symmetric matrix with no negative eigenvalue.
//!
//! Each is found by Lanczos's method, at right angles to those before it and from a start of its own, so an
//! eigenvalue that repeats is found as often as it occurs. A step costs one product with the matrix.

use ndarray::{Array1, Array2, ArrayView2};
use rayon::prelude::*;

/// Eigenvalues below this share of the first have too few correct digits.
const LEAST_SHARE: f64 = 1e-6;

/// Of a residual, as a share of the first eigenvalue.
const TOLERANCE: f64 = 1e-15;

/// At least one and at most `most`, a row each, by falling eigenvalue.
pub(super) fn leading_eigenvectors(matrix: ArrayView2<f64>, most: usize) -> Array2<f64> {
    let (size, mut found, mut first) = (matrix.nrows(), Vec::new(), 0.0f64);
    while found.len() < most.min(size) {
        let (value, vector) = greatest_apart_from(matrix, &found, first);
        if !found.is_empty() && value <= LEAST_SHARE * first {
            break;
        }
        first = first.max(value);
        found.push(vector);
    }
    Array2::from_shape_fn((found.len(), size), |(row, column)| found[row][column])
}

fn greatest_apart_from(matrix: ArrayView2<f64>, found: &[Array1<f64>], first: f64) -> (f64, Array1<f64>) {
    let size = matrix.nrows();
    let times = |vector: &Array1<f64>| {
        let rows = (0..size).into_par_iter().with_min_len((1 << 16) / size + 1);
        Array1::from_vec(rows.map(|row| matrix.row(row).dot(vector)).collect())
    };
    // No table is likely to be in step with the sines of the squares.
    let mut next = Array1::from_shape_fn(size, |at| ((at + 1 + size * found.len()) as f64).powi(2).sin());
    make_orthonormal(&mut next, found.iter());
    let (mut basis, mut diagonal, mut beside) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        let product = times(&next);
        diagonal.push(product.dot(&next));
        basis.push(std::mem::replace(&mut next, product));
        let length = make_orthonormal(&mut next, found.iter().chain(&basis));
        let (value, weights) = greatest_of_tridiagonal(&diagonal, &beside);
        let residual = length * weights[weights.len() - 1].abs();
        if residual > TOLERANCE * first.max(value) && found.len() + basis.len() < size {
            beside.push(length);
            continue;
        }
        let mut vector = Array1::zeros(size);
        basis.iter().zip(&weights).for_each(|(step, &weight)| vector.scaled_add(weight, step));
        // One more product gives the tiny weights of columns in small units all their digits.
        vector = times(&vector);
        make_orthonormal(&mut vector, found.iter());
        return (value, vector);
    }
}

/// Returns the length of the part that the orthonormal `others` do not span.
fn make_orthonormal<'a>(
    vector: &mut Array1<f64>,
    others: impl Iterator<Item = &'a Array1<f64>> + Clone,
) -> f64 {
    // The second time takes out the rounding of the first.
    for other in others.clone().chain(others) {
        let along = other.dot(vector);
        vector.scaled_add(-along, other);
    }
    let length = vector.dot(vector).sqrt();
    *vector /= length.max(f64::MIN_POSITIVE);
    length
}

/// The greatest eigenvalue and its unit eigenvector, by bisection and inverse iteration. A shift lies above
/// every eigenvalue exactly if the shift less the matrix has only positive pivots.
fn greatest_of_tridiagonal(diagonal: &[f64], beside: &[f64]) -> (f64, Array1<f64>) {
    let size = diagonal.len();
    let scale = diagonal.iter().chain(beside).fold(f64::MIN_POSITIVE, |most, entry| entry.abs().max(most));
    let [diagonal, beside] =
        [diagonal, beside].map(|list| Vec::from_iter(list.iter().map(|entry| entry / scale)));
    let pivots = |shift: f64| {
        let mut pivots = vec![shift - diagonal[0]];
        (1..size).for_each(|at| pivots.push(shift - diagonal[at] - beside[at - 1].powi(2) / pivots[at - 1]));
        pivots
    };
    let (mut low, mut high) = (-4.0, 4.0);
    while high - low > 4.0 * f64::EPSILON {
        let middle = 0.5 * (low + high);
        *if pivots(middle).iter().all(|&pivot| pivot > 0.0) { &mut high } else { &mut low } = middle;
    }
    let (pivots, mut vector) = (pivots(high), Array1::ones(size));
    for _ in 0..3 {
        (1..size).for_each(|at| vector[at] += beside[at - 1] / pivots[at - 1] * vector[at - 1]);
        vector[size - 1] /= pivots[size - 1];
        (0..size - 1)
            .rev()
            .for_each(|at| vector[at] = (vector[at] + beside[at] * vector[at + 1]) / pivots[at]);
        make_orthonormal(&mut vector, [].iter());
    }
    (high * scale, vector)
}
