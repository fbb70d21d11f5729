//! The twin of `heaviest` in `shared/color.wgsl`, for what is drawn as polygons of one class each.

/// The convex parts of a triangle in which each of its corners' classes weighs most, with the number of such a
/// corner. `mean` finds the point amid some corners. Only sides between two classes are divided, halfway, so
/// neighbours still meet corner to corner.
pub(crate) fn class_regions<T: Copy, Class: PartialEq>(
    corners: [T; 3],
    classes: [Class; 3],
    mean: impl Fn(&[T]) -> T,
    mut take: impl FnMut(&[T], usize),
) {
    let turned = |first: usize| [0, 1, 2].map(|corner| corners[(first + corner) % 3]);
    match (0..3).find(|&corner| classes[(corner + 1) % 3] == classes[(corner + 2) % 3]) {
        Some(odd) if classes[odd] == classes[(odd + 1) % 3] => take(&corners, odd),
        Some(odd) => {
            let [a, b, c] = turned(odd);
            let (ab, ac) = (mean(&[a, b]), mean(&[a, c]));
            take(&[a, ab, ac], odd);
            take(&[ab, b, c, ac], (odd + 1) % 3);
        }
        None => {
            for first in 0..3 {
                let [a, b, c] = turned(first);
                take(&[a, mean(&[a, b]), mean(&corners), mean(&[a, c])], first);
            }
        }
    }
}
