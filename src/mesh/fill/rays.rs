//! Casts rays along +x at facets: triangles in the space w = 0, or tetrahedra in four dimensions.

use std::ops::Range;

use glam::{DMat3, DVec3, DVec4, Vec4Swizzles};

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
    let weights = (1..).map(|n: u32| 1.0 + f64::from((n * n).wrapping_mul(0x9e37_79b1).rotate_left(n)) / 2e9);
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
pub(super) struct Target {
    /// Facets that lie along the rays have none.
    shadows: Vec<Shadow>,
    nodes: Vec<Node>,
}

struct Node {
    bounds: [DVec4; 2],
    /// Empty except in a leaf.
    shadows: Range<usize>,
    /// The first node that is not below this one.
    skip: usize,
}

/// A facet as seen along x.
struct Shadow {
    facet: usize,
    corner: DVec4,
    /// From a y, z and w measured from `corner` to a share of each edge.
    shares_from_offset: DMat3,
    /// The x of each edge.
    depths: DVec3,
    sign: i32,
}

impl Shadow {
    fn of<const N: usize>(corners: &[DVec4; N], facet: usize) -> Option<Self> {
        let [a, b, c] = edges(corners);
        Some(Self {
            facet,
            corner: corners[0],
            shares_from_offset: DMat3::from_cols(a.yzw(), b.yzw(), c.yzw()).try_inverse()?,
            depths: DVec3::new(a.x, b.x, c.x),
            sign: if normal(corners).x > 0.0 { 1 } else { -1 },
        })
    }

    fn is_hit_from(&self, origin: DVec4) -> bool {
        let offset = origin - self.corner;
        let shares = self.shares_from_offset * offset.yzw();
        shares.cmpge(DVec3::ZERO).all() & (shares.element_sum() <= 1.0) & (self.depths.dot(shares) > offset.x)
    }
}

impl Target {
    pub fn new<const N: usize>(facets: impl Iterator<Item = [DVec4; N]>) -> Self {
        let mut target = Self { shadows: Vec::new(), nodes: Vec::new() };
        target.add(&mut facets.zip(0..).collect::<Vec<_>>());
        target
    }

    fn add<const N: usize>(&mut self, facets: &mut [([DVec4; N], usize)]) {
        let bounds = bounding_box(facets.iter().flat_map(|facet| facet.0));
        let (node, first) = (self.nodes.len(), self.shadows.len());
        self.nodes.push(Node { bounds, shadows: 0..0, skip: 0 });
        if facets.len() <= LEAF {
            self.shadows.extend(facets.iter().filter_map(|(corners, facet)| Shadow::of(corners, *facet)));
            self.nodes[node].shadows = first..self.shadows.len();
        } else {
            let axis = 1 + (bounds[1] - bounds[0]).yzw().max_position();
            let along = |facet: &[DVec4; N]| facet.iter().map(|corner| corner[axis]).sum::<f64>();
            let half = facets.len() / 2;
            facets.select_nth_unstable_by(half, |a, b| along(&a.0).total_cmp(&along(&b.0)));
            self.add(&mut facets[..half]);
            self.add(&mut facets[half..]);
        }
        self.nodes[node].skip = self.nodes.len();
    }

    /// Calls back with each facet that the ray meets, with 1 if it leaves by the front or else −1.
    pub fn cast(&self, origin: DVec4, mut hit: impl FnMut(usize, i32)) {
        let mut next = 0;
        while let Some(Node { bounds: [min, max], shadows, skip }) = self.nodes.get(next) {
            let reached = origin.cmple(*max).all() && origin.yzw().cmpge(min.yzw()).all();
            if reached {
                let met = self.shadows[shadows.clone()].iter().filter(|shadow| shadow.is_hit_from(origin));
                met.for_each(|shadow| hit(shadow.facet, shadow.sign));
            }
            next = if reached { next + 1 } else { *skip };
        }
    }

    /// How often the facets wind round a point: 1 inside a surface that faces outward.
    pub fn winding(&self, point: DVec4) -> i32 {
        let mut winding = 0;
        self.cast(point, |_, sign| winding += sign);
        winding
    }
}
