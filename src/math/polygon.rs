//! Polygons as lists of corners, whatever a corner is.

use glam::DVec3;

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

/// Whether a flat polygon turns one way at every corner.
pub(crate) fn is_convex(points: &[DVec3]) -> bool {
    let normal = fan(points).map(|[a, b, c]| (b - a).cross(c - a)).sum::<DVec3>().normalize_or_zero();
    let point = |place: usize| points[place % points.len()];
    let side = |place: usize| (point(place + 1) - point(place)).normalize_or_zero();
    (0..points.len()).all(|place| side(place).cross(side(place + 1)).dot(normal) > -1e-9)
}
