//! The shortest way out of a Minkowski difference that holds the origin, by van den Bergen's expanding polytope.
//!
//! A hull of tetrahedra grows inside the difference, always beyond its facet that is nearest to the origin. That
//! facet bounds the depth from below, and the difference's reach along any normal bounds it from above.

use glam::DVec4;

use super::gjk::Difference;
use crate::math::{cross, reject};

/// The bounds have met when they differ by this share of the solids' size.
const TOLERANCE: f64 = 1e-10;
/// Nearly concentric round solids end here, with the best direction so far.
const MOST_FACETS: usize = 1 << 13;
const MOST_POINTS: usize = 1 << 11;

struct Facet {
    /// In rising order.
    corners: [u16; 4],
    normal: DVec4,
    offset: f64,
}

/// An outward direction and the difference's reach along it. `start` is a simplex that touches the origin.
/// There is no answer for two points.
pub(super) fn way_out(difference: &Difference, start: &[[u32; 2]]) -> Option<(DVec4, f64)> {
    let mut pairs = start.to_vec();
    let mut points: Vec<_> = pairs.iter().map(|&pair| difference.point(pair)).collect();
    while points.len() < 5 {
        let across = across(&points);
        let ends = [across, -across].map(|direction| difference.support(direction, pairs[0]));
        let heights = ends.map(|pair| across.dot(difference.point(pair) - points[0]).abs());
        if heights == [0.0; 2] {
            return None;
        }
        let pair = ends[usize::from(heights[1] > heights[0])];
        pairs.push(pair);
        points.push(difference.point(pair));
    }
    let inside = points.iter().sum::<DVec4>() / 5.0;
    let facet = |points: &[DVec4], corners: [u16; 4]| {
        let [a, b, c, d] = corners.map(|corner| points[usize::from(corner)]);
        let normal = cross(b - a, c - a, d - a);
        let normal = (normal * normal.dot(a - inside).signum()).try_normalize()?;
        Some(Facet { corners, normal, offset: normal.dot(a) })
    };
    let first = [[1, 2, 3, 4], [0, 2, 3, 4], [0, 1, 3, 4], [0, 1, 2, 4], [0, 1, 2, 3]];
    let mut facets: Vec<_> = first.into_iter().filter_map(|corners| facet(&points, corners)).collect();

    let (tolerance, mut best, mut horizon) = (TOLERANCE * difference.size(), None, Vec::new());
    while facets.len() < MOST_FACETS
        && points.len() < MOST_POINTS
        && let Some(nearest) = facets.iter().min_by(|a, b| a.offset.total_cmp(&b.offset))
    {
        let pair = difference.support(nearest.normal, pairs[usize::from(nearest.corners[3])]);
        let point = difference.point(pair);
        let reach = nearest.normal.dot(point);
        let (_, least) =
            *best.insert(best.filter(|&(_, least)| least <= reach).unwrap_or((nearest.normal, reach)));
        if least - nearest.offset <= tolerance {
            break;
        }
        horizon.clear();
        for seen in facets.extract_if(.., |facet| facet.normal.dot(point) - facet.offset > 0.01 * tolerance) {
            let [a, b, c, d] = seen.corners.map(u64::from);
            horizon
                .extend([[a, b, c], [a, b, d], [a, c, d], [b, c, d]].map(|[a, b, c]| a << 32 | b << 16 | c));
        }
        horizon.sort_unstable();
        let apex = points.len() as u16;
        pairs.push(pair);
        points.push(point);
        let rim = horizon.chunk_by(|a, b| a == b).filter(|copies| copies.len() == 1).map(|copies| copies[0]);
        facets.extend(
            rim.filter_map(|key| facet(&points, [(key >> 32) as u16, (key >> 16) as u16, key as u16, apex])),
        );
    }
    best
}

/// A unit vector at right angles to the affine hull of up to four points.
fn across(points: &[DVec4]) -> DVec4 {
    let mut axes: Vec<DVec4> = Vec::new();
    for &point in &points[1..] {
        axes.push(reject(point - points[0], &axes).normalize_or_zero());
    }
    let longer = |a: DVec4, b: DVec4| if b.length_squared() > a.length_squared() { b } else { a };
    DVec4::AXES.into_iter().map(|axis| reject(axis, &axes)).fold(DVec4::ZERO, longer).normalize()
}
