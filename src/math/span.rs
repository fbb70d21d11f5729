//! Gram–Schmidt, with each axis aimed at the vector that lies farthest from the earlier ones.

use glam::DVec4;

/// What is left of a vector without its parts along some orthonormal axes.
#[inline]
pub(crate) fn reject(vector: DVec4, axes: &[DVec4]) -> DVec4 {
    axes.iter().fold(vector, |rest, &axis| rest - axis * axis.dot(rest))
}

/// The axis that follows some others, the place of the vector that it is aimed at, and how far that lies off them.
#[inline]
pub(crate) fn next_axis(vectors: impl Iterator<Item = DVec4>, axes: &[DVec4]) -> (DVec4, usize, f64) {
    let (farthest, rest) = (vectors.map(|vector| reject(vector, axes)).enumerate())
        .max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))
        .unwrap_or_default();
    // A second round removes what cancellation left behind.
    (reject(rest.normalize_or_zero(), axes).normalize_or_zero(), farthest, rest.length())
}

/// Up to `most` orthonormal axes for what some vectors span, leaving out whatever is thinner than `noise`, and the
/// places of the vectors that they are aimed at.
pub(crate) fn span(
    vectors: impl Iterator<Item = DVec4> + Clone,
    most: usize,
    noise: f64,
) -> (Vec<DVec4>, Vec<usize>) {
    let (mut axes, mut aims) = (Vec::new(), Vec::new());
    while axes.len() < most {
        let (axis, aim, extent) = next_axis(vectors.clone(), &axes);
        if extent <= noise {
            break;
        }
        axes.push(axis);
        aims.push(aim);
    }
    (axes, aims)
}
