//! Casts rays along +x at facets: triangles in the space w = 0, or tetrahedra in four dimensions.

use std::ops::Range;

use glam::{DMat3, DVec4, Vec4Swizzles};

use crate::math::cross;

/// The facets that a leaf of the tree holds, at most.
const LEAF: usize = 8;

/// The edges from a facet's first corner. A triangle's third is −W, so one formula serves both kinds.
fn edges<const N: usize>(facet: &[DVec4; N]) -> [DVec4; 3] {
    [1, 2, 3].map(|corner| facet.get(corner).map_or(DVec4::NEG_W, |&end| end - facet[0]))
}

/// Points to a facet's front, and grows with its size.
pub(super) fn normal<const N: usize>(facet: &[DVec4; N]) -> DVec4 {
    let [a, b, c] = edges(facet);
    cross(a, b, c)
}

/// A point inside the hull of `corners` that lies on none of its planes of symmetry, so that a ray from
/// it meets no edge exactly.
pub(super) fn generic_point(corners: impl IntoIterator<Item = DVec4>) -> DVec4 {
    let weights = (1..).map(|n: u32| 2.0 + f64::from(n).powi(2).sin());
    let add = |(sum, total), (corner, weight): (DVec4, f64)| (sum + corner * weight, total + weight);
    let (sum, total) = corners.into_iter().zip(weights).fold((DVec4::ZERO, 0.0), add);
    sum / total
}

/// The least and greatest coordinates of some points.
pub(super) fn bounding_box(points: impl IntoIterator<Item = DVec4>) -> [DVec4; 2] {
    let empty = [DVec4::INFINITY, DVec4::NEG_INFINITY];
    points.into_iter().fold(empty, |[min, max], point| [min.min(point), max.max(point)])
}

/// A tree of boxes over facets, stored depth first.
pub(super) struct Target<const N: usize> {
    facets: Vec<([DVec4; N], usize)>,
    nodes: Vec<Node>,
}

struct Node {
    bounds: [DVec4; 2],
    /// Empty except in a leaf.
    facets: Range<usize>,
    /// The first node that is not below this one.
    skip: usize,
}

impl<const N: usize> Target<N> {
    pub fn new(facets: impl Iterator<Item = [DVec4; N]>) -> Self {
        let mut target = Self { facets: facets.zip(0..).collect(), nodes: Vec::new() };
        target.split(0..target.facets.len());
        target
    }

    fn split(&mut self, range: Range<usize>) {
        let facets = &mut self.facets[range.clone()];
        let bounds = bounding_box(facets.iter().flat_map(|facet| facet.0));
        let node = self.nodes.len();
        self.nodes.push(Node { bounds, facets: 0..0, skip: 0 });
        if facets.len() <= LEAF {
            self.nodes[node].facets = range;
        } else {
            let axis = 1 + (bounds[1] - bounds[0]).yzw().max_position();
            let along = |facet: &[DVec4; N]| facet.iter().map(|corner| corner[axis]).sum::<f64>();
            let half = facets.len() / 2;
            facets.select_nth_unstable_by(half, |a, b| along(&a.0).total_cmp(&along(&b.0)));
            self.split(range.start..range.start + half);
            self.split(range.start + half..range.end);
        }
        self.nodes[node].skip = self.nodes.len();
    }

    /// Calls back with each facet that the ray meets, and 1 if it leaves by the front or else −1.
    pub fn cast(&self, origin: DVec4, mut hit: impl FnMut(usize, i32)) {
        let mut next = 0;
        while let Some(Node { bounds: [min, max], facets, skip }) = self.nodes.get(next) {
            if !(origin.cmple(*max).all() && origin.yzw().cmpge(min.yzw()).all()) {
                next = *skip;
                continue;
            }
            for (facet, number) in &self.facets[facets.clone()] {
                let [a, b, c] = edges(facet);
                let shadow = DMat3::from_cols(a.yzw(), b.yzw(), c.yzw());
                let Some(inverse) = shadow.try_inverse() else { continue };
                let share = inverse * (origin - facet[0]).yzw();
                let x = facet[0].x + a.x * share.x + b.x * share.y + c.x * share.z;
                if share.min_element() >= 0.0 && share.element_sum() <= 1.0 && x > origin.x {
                    hit(*number, if shadow.determinant() < 0.0 { 1 } else { -1 });
                }
            }
            next += 1;
        }
    }

    /// How often the facets wind round a point: 1 inside a surface that faces outward.
    pub fn winding(&self, point: DVec4) -> i32 {
        let mut winding = 0;
        self.cast(point, |_, sign| winding += sign);
        winding
    }
}
