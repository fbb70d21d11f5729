//! Polygons as lists of corners, whatever a corner is.

/// The triangles from a polygon's first corner.
pub(crate) fn fan<T: Copy>(polygon: &[T]) -> impl Iterator<Item = [T; 3]> {
    polygon.windows(2).skip(1).map(|side| [polygon[0], side[0], side[1]])
}

/// The sides of a polygon, in order.
pub(crate) fn sides<T: Copy>(polygon: &[T]) -> impl Iterator<Item = [T; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The part of a polygon where a linear function is not negative. A side is always cut from its inner end,
/// so polygons that share it find the same point.
pub(crate) fn clip<T: Copy>(
    polygon: &[T],
    margin: impl Fn(&T) -> f64,
    lerp: impl Fn(T, T, f64) -> T,
) -> Vec<T> {
    let mut kept = Vec::new();
    for [from, to] in sides(polygon) {
        let (a, b) = (margin(&from), margin(&to));
        kept.extend((a >= 0.0).then_some(from));
        if a.min(b) < 0.0 && a.max(b) > 0.0 {
            kept.push(if a > 0.0 { lerp(from, to, a / (a - b)) } else { lerp(to, from, b / (b - a)) });
        }
    }
    kept
}
