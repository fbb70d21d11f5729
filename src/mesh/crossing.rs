//! Whether a surface passes through itself.

use std::f64::consts::PI;

use glam::DVec3;
use rayon::prelude::*;

use super::Mesh3;
use crate::math::polygon::{fan, sides};
use crate::math::solid_angle;

/// Triangles that reach into each other by less than this share of the mesh's extent only touch.
const SLACK: f64 = 1e-6;
/// The triangles in a leaf of the tree, at most.
const LEAF: usize = 4;

type Triangle = [DVec3; 3];

impl Mesh3 {
    /// Whether any faces pass through each other, or overlap in one plane and face the same way. Such a surface
    /// bounds no plain solid. Faces that only touch, as those of stacked boxes do, do not count.
    pub fn crosses_itself(&self) -> bool {
        let [low, high] =
            bounds(self.faces.as_flattened().iter().map(|&corner| self.vertices[corner as usize]));
        let (middle, extent) = (low.midpoint(high), (high - low).max(DVec3::splat(f64::MIN_POSITIVE)));
        let place = |corner: u32| (self.vertices[corner as usize] - middle) / extent;
        let mut triangles: Vec<Triangle> =
            self.faces.par_iter().flat_map_iter(fan).map(|corners| corners.map(place)).collect();
        !is_seen_once_from_within(&triangles) && Tree::new(&mut triangles).crosses_itself()
    }
}

/// Settles a convex surface in one pass: it has one face in each direction from its middle.
fn is_seen_once_from_within(triangles: &[Triangle]) -> bool {
    let eye = triangles.par_iter().flatten().sum::<DVec3>() / (3 * triangles.len()) as f64;
    let angle = |triangle: &Triangle| {
        Some(solid_angle(triangle.map(|corner| corner - eye))).filter(|&it| it > -1e-12)
    };
    triangles.par_iter().map(angle).sum::<Option<f64>>().is_some_and(|sum| (sum - 4.0 * PI).abs() < 1e-7)
}

fn bounds(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::MAX, DVec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// Boxes around triangles, halved at the median.
struct Tree<'a> {
    bounds: [DVec3; 2],
    /// Of a leaf.
    triangles: &'a [Triangle],
    halves: Option<Box<(Self, Self)>>,
}

impl<'a> Tree<'a> {
    fn new(triangles: &'a mut [Triangle]) -> Self {
        let bounds = bounds(triangles.as_flattened().iter().copied());
        if triangles.len() <= LEAF {
            return Self { bounds, triangles, halves: None };
        }
        let (axis, half) = ((bounds[1] - bounds[0]).max_position(), triangles.len() / 2);
        let along = |[a, b, c]: &Triangle| a[axis] + b[axis] + c[axis];
        triangles.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
        let (low, high) = triangles.split_at_mut(half);
        Self {
            bounds,
            triangles: &[],
            halves: Some(rayon::join(|| Self::new(low), || Self::new(high)).into()),
        }
    }

    fn crosses_itself(&self) -> bool {
        let Some((low, high)) = self.halves.as_deref() else {
            let all = self.triangles;
            return (1..all.len()).any(|last| all[..last].iter().any(|other| cross(other, &all[last])));
        };
        low.crosses(high) || rayon::join(|| low.crosses_itself(), || high.crosses_itself()) != (false, false)
    }

    fn crosses(&self, other: &Self) -> bool {
        let gap = (self.bounds[0] - other.bounds[1]).max(other.bounds[0] - self.bounds[1]);
        let size =
            |tree: &Self| tree.halves.as_ref().map(|_| tree.bounds[0].distance_squared(tree.bounds[1]));
        let (larger, smaller) = if size(self) > size(other) { (self, other) } else { (other, self) };
        gap.max_element() <= SLACK
            && match larger.halves.as_deref() {
                Some((low, high)) => low.crosses(smaller) || high.crosses(smaller),
                None => self.triangles.iter().any(|a| other.triangles.iter().any(|b| cross(a, b))),
            }
    }
}

fn cross(a: &Triangle, b: &Triangle) -> bool {
    let normal = |[a, b, c]: &Triangle| {
        let (area, longest) = ((b - a).cross(c - a), (b - a).length_squared().max((c - a).length_squared()));
        (area.length_squared() > SLACK * SLACK * longest).then(|| area.normalize())
    };
    let (Some(normal_a), Some(normal_b)) = (normal(a), normal(b)) else { return false };
    let heights_a = a.map(|corner| normal_b.dot(corner - b[0]));
    if heights_a.iter().all(|height| height.abs() <= SLACK) {
        let parts = |own: &Triangle, other: &Triangle, normal: DVec3| {
            sides(own).any(|[from, to]| {
                let inward = normal.cross(to - from).normalize_or_zero();
                other.iter().all(|&corner| inward.dot(corner - from) <= SLACK)
            })
        };
        return normal_a.dot(normal_b) > 0.0 && !parts(a, b, normal_a) && !parts(b, a, normal_b);
    }
    // Each meets the other's plane in a stretch of one line.
    let stretch = |triangle: &Triangle, heights: [f64; 3]| {
        let [low, high] = [f64::min, f64::max].map(|pick| pick(pick(heights[0], heights[1]), heights[2]));
        (low < -SLACK && high > SLACK).then(|| {
            let line = normal_a.cross(normal_b).normalize_or_zero();
            let cut = [[0, 1], [1, 2], [2, 0]]
                .into_iter()
                .filter(|&[i, j]| (heights[i] > 0.0) != (heights[j] > 0.0));
            let places = cut.map(|[i, j]| {
                line.dot(triangle[i].lerp(triangle[j], heights[i] / (heights[i] - heights[j])))
            });
            places.fold([f64::MAX, f64::MIN], |[from, to], place| [from.min(place), to.max(place)])
        })
    };
    let Some([from_a, to_a]) = stretch(a, heights_a) else { return false };
    let of_b = stretch(b, b.map(|corner| normal_a.dot(corner - a[0])));
    of_b.is_some_and(|[from_b, to_b]| to_a.min(to_b) - from_a.max(from_b) > SLACK)
}
