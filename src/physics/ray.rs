//! Where a ray first meets a shape.

use glam::DVec4;

use super::convex::{Convex, Solid};
use super::shape::Shape;
use crate::error::Result;
use crate::math::{check_vector, unit};

/// Where a ray enters a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// From the ray's origin; 0 if that is inside.
    pub distance: f64,
    /// The point itself.
    pub point: DVec4,
    /// Outward, of unit length. From inside, it points back along the ray.
    pub normal: DVec4,
    /// Which part of a compound.
    pub part: usize,
}

impl Shape {
    /// The first point of the shape on a ray. Fails if the direction, which may have any length, is zero.
    pub fn cast_ray(&self, origin: DVec4, direction: DVec4) -> Result<Option<RayHit>> {
        check_vector("a ray's origin", origin)?;
        let direction = unit("a ray's direction", direction)?;
        let hits = self.convex_parts().enumerate().filter_map(|(part, convex)| {
            let (distance, normal) = convex.cast_ray(origin, direction)?;
            Some(RayHit { distance, point: origin + direction * distance, normal, part })
        });
        Ok(hits.min_by(|a, b| a.distance.total_cmp(&b.distance)))
    }
}

impl Convex<'_> {
    /// The distance and the normal, for a direction of unit length.
    pub(super) fn cast_ray(&self, origin: DVec4, direction: DVec4) -> Option<(f64, DVec4)> {
        let (from, along) = (self.pose.local_point(origin), self.pose.unturned(direction));
        let (distance, normal) = match self.solid {
            Solid::Sphere => enter_ball(from, along, 1.0)?,
            Solid::HalfSpace(normal) => enter_all(from, along, [(*normal, 0.0)].into_iter())?,
            Solid::Polytope(polytope) => {
                enter_ball(from, along, 1.001 * polytope.radius)?;
                enter_all(from, along, polytope.cells.iter().map(|cell| (cell.normal, cell.offset)))?
            }
        };
        Some((distance * self.pose.scale, self.pose.rotation * normal))
    }
}

fn enter_ball(from: DVec4, along: DVec4, radius: f64) -> Option<(f64, DVec4)> {
    if from.length() < radius {
        return Some((0.0, -along));
    }
    let to_nearest = -from.dot(along);
    let nearest = from + along * to_nearest;
    let half_chord = (radius * radius - nearest.length_squared()).sqrt();
    (to_nearest >= 0.0 && half_chord >= 0.0)
        .then(|| ((to_nearest - half_chord).max(0.0), (nearest - along * half_chord) / radius))
}

/// Enters the intersection of half-spaces, each a normal and an offset.
fn enter_all(from: DVec4, along: DVec4, sides: impl Iterator<Item = (DVec4, f64)>) -> Option<(f64, DVec4)> {
    let (mut entry, mut exit) = ((0.0, -along), f64::INFINITY);
    for (normal, offset) in sides {
        let (height, rate) = (normal.dot(from) - offset, normal.dot(along));
        if rate < 0.0 && height / -rate >= entry.0 {
            entry = (height / -rate, normal);
        } else if rate > 0.0 {
            exit = exit.min(height / -rate);
        } else if rate == 0.0 && height > 0.0 {
            return None;
        }
    }
    (entry.0 <= exit).then_some(entry)
}
