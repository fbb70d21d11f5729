//! Arithmetic on vectors of any length.

#[inline]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[inline]
pub(crate) fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

pub(crate) fn unit_axis(axis: usize, dimension: usize) -> Vec<f64> {
    (0..dimension).map(|other| f64::from(other == axis)).collect()
}

pub(super) fn add_scaled(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, number)| *sum += factor * number);
}

/// The unit vector along what is left of `vector` once the orthonormal `axes` are taken out, or `None`
/// if they span it.
pub(crate) fn orthonormal(vector: &[f64], axes: &[Vec<f64>]) -> Option<Vec<f64>> {
    let mut rest = vector.to_vec();
    // A second round removes what cancellation left behind.
    for _ in 0..2 {
        let whole = dot(&rest, &rest).sqrt();
        for axis in axes {
            let along = dot(&rest, axis);
            add_scaled(&mut rest, -along, axis);
        }
        let length = Some(dot(&rest, &rest).sqrt()).filter(|&length| length > 1e-9 * whole)?;
        rest.iter_mut().for_each(|number| *number /= length);
    }
    Some(rest)
}

/// The generalised cross product of N − 1 vectors: the `n` with `n · v` equal to the determinant of
/// those rows with `v` put in at `place`.
pub(super) fn cross(rows: &[Vec<f64>], place: usize) -> Vec<f64> {
    let dimension = rows.len() + 1;
    let cofactor = |axis| {
        let mut matrix = rows.to_vec();
        matrix.insert(place, unit_axis(axis, dimension));
        determinant(matrix)
    };
    (0..dimension).map(cofactor).collect()
}

/// By elimination with partial pivoting, from the last column to the first.
fn determinant(mut rows: Vec<Vec<f64>>) -> f64 {
    let mut product = 1.0;
    for column in (0..rows.len()).rev() {
        let size = |row: usize| rows[row][column].abs();
        let largest = (0..column).fold(column, |best, row| if size(row) > size(best) { row } else { best });
        let pivot = rows.swap_remove(largest);
        if pivot[column] == 0.0 {
            return 0.0;
        }
        product *= if largest == column { pivot[column] } else { -pivot[column] };
        for row in &mut rows {
            let factor = -row[column] / pivot[column];
            add_scaled(row, factor, &pivot);
        }
    }
    product
}
