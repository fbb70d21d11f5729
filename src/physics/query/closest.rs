//! The signed distance between two convex solids.

use glam::DVec4;

use super::epa::way_out;
use super::gjk::{Difference, Simplex};
use crate::physics::convex::Convex;

/// Solids that touch or overlap are parted by this share of their size, to find their normal and nearest features.
const CLEARANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(in crate::physics) struct Closest {
    /// From the first solid toward the second.
    pub normal: DVec4,
    /// The gap along the normal; negative for an overlap.
    pub distance: f64,
    pub points: [DVec4; 2],
}

impl Closest {
    /// With a `skin`, the normal is that between the solids when shrunk by so much. Solids that rest on each other
    /// are then apart, which is far cheaper to measure, and the distance is a close lower bound.
    pub fn between(solids: [Convex; 2], skin: f64, simplex: &mut Simplex) -> Self {
        let [a, b] = &solids;
        let normal = match (a.boundary_normal(), b.boundary_normal()) {
            (Some(up), Some(down)) => {
                let gap = up.dot(b.pose.center - a.pose.center);
                let distance = if up.abs_diff_eq(-down, 1e-14) { gap } else { f64::NEG_INFINITY };
                return Self { normal: up, distance, points: [a.pose.center, a.pose.center + up * gap] };
            }
            (Some(up), None) => {
                simplex.climb(1, b, -up);
                up
            }
            (None, Some(up)) => {
                simplex.climb(0, a, -up);
                -up
            }
            (None, None) => separating_normal(Difference([a.shrunk(skin), b.shrunk(skin)]), simplex),
        };
        let on_a = simplex.point_on(0, a) + normal * a.rounding();
        let on_b = simplex.point_on(1, b) - normal * b.rounding();
        let distance = normal.dot(on_b - on_a);
        let points = match a.boundary_normal() {
            Some(_) => [on_b - normal * distance, on_b],
            None => [on_a, on_a + normal * distance],
        };
        Self { normal, distance, points }
    }
}

/// How far the second solid lies beyond the first along any direction: a quick lower bound of their distance.
pub(in crate::physics) fn gap_along(solids: &[Convex; 2], direction: DVec4, simplex: &Simplex) -> f64 {
    let from = simplex.pairs().first().copied().unwrap_or_default();
    let reach = |side: usize, way: DVec4| {
        let own = &solids[side];
        let farthest = own.vertex(own.support(way, own.vertex_or_any(from[side])));
        own.boundary_normal().map_or(way.dot(farthest) + own.rounding(), |_| f64::INFINITY)
    };
    -reach(0, direction) - reach(1, -direction)
}

fn separating_normal(mut difference: Difference, simplex: &mut Simplex) -> DVec4 {
    let clearance = CLEARANCE * difference.size();
    let (normal, depth) = match simplex.approach(&difference) {
        Some(nearest) if nearest.length() > clearance => return nearest.normalize(),
        Some(nearest) => (nearest.normalize(), 0.0),
        None => way_out(&difference, simplex.pairs()).map_or((DVec4::Y, 0.0), |(way, depth)| (-way, depth)),
    };
    difference.0[1] = difference.0[1].moved(normal * (depth + clearance));
    simplex.approach(&difference).map_or(normal, DVec4::normalize)
}
