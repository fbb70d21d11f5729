//! A mesh placed against a hyperplane.

use glam::{DMat4, DVec3, DVec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::blend::Blend;
use super::level::{Doubt, Level};
use crate::error::{Result, ensure};
use crate::math::polygon::sides;
use crate::math::{Crossing, Hyperplane, MAX_COORDINATE, Ties, Transform4, in_range, place_key};
use crate::mesh::Mesh4;
use crate::mesh::corners::edges_of;

/// The vertices or elements in one piece of parallel work.
const RUN: usize = 1 << 14;

/// A point of the section, named by the ends of its edge in rising order. A vertex on the hyperplane is
/// named twice, so that all its edges meet in one point.
pub(super) type Cut = [u32; 2];

/// Works about the centre of the mesh's bulk, so that no offset and no outlier costs it digits.
pub(super) struct Posed<'a> {
    pub mesh: &'a Mesh4,
    /// The view x, y and z of that centre.
    pub origin: DVec3,
    /// Whether the pose turns the mesh inside out.
    pub is_mirrored: bool,
    view_from_object: DMat4,
    center: DVec4,
    center_height: f64,
    band: f64,
    above: Vec<bool>,
    /// The vertex that stands for each end of an edge of no length.
    twins: FxHashMap<u32, u32>,
}

impl<'a> Posed<'a> {
    pub fn new(mesh: &'a Mesh4, transform: &Transform4, hyperplane: &Hyperplane) -> Result<Self> {
        transform.validate()?;
        let at = hyperplane.at;
        ensure!(
            in_range(DVec4::splat(at)),
            Invalid,
            "the hyperplane is at {at}; that must be finite and within ±{MAX_COORDINATE:e}"
        );
        let (bounds, world_from_object) = (mesh.bounds(), transform.to_affine());
        let center = bounds.bulk.center;
        let located = hyperplane.locate(world_from_object.transform_point(center));
        let view_from_object = hyperplane.camera.basis() * world_from_object.matrix;
        let upward = view_from_object.row(3);
        let height = |point: &DVec4| upward.dot(point - center) + located.w;
        let doubt = Doubt::new(&bounds.bulk, transform, hyperplane, upward, located.w);

        let mut above = vec![false; mesh.vertices().len()];
        // Returns whether any vertex is close to the hyperplane.
        let mut find_sides = |level: Level| {
            let threshold =
                level.height + Ties::new(level.band, height(&bounds.mean) - level.height).threshold;
            let runs = above.par_chunks_mut(RUN).zip(mesh.vertices().par_chunks(RUN));
            let runs = runs.map(|(above, vertices)| {
                above.iter_mut().zip(vertices.iter().map(height)).fold(false, |any_close, (above, height)| {
                    *above = height > threshold;
                    any_close | (height.abs() <= doubt.widest())
                })
            });
            runs.reduce(|| false, |a, b| a | b)
        };
        let mut level = doubt.unmoved();
        if find_sides(level) {
            level = doubt.resolve(mesh.used(mesh.vertices()).par_iter().with_min_len(RUN).map(height));
            find_sides(level);
        }
        Ok(Self {
            mesh,
            origin: located.truncate(),
            is_mirrored: transform.mirrors(),
            view_from_object,
            center,
            center_height: located.w - level.height,
            band: level.band,
            above,
            twins: FxHashMap::default(),
        })
    }

    /// The same mesh, with the hyperplane moved toward its middle by a hair, and no vertex on it.
    pub fn beside(&self) -> Self {
        const HAIR: f64 = 1e-9;
        let (bounds, upward) = (self.mesh.bounds(), self.view_from_object.row(3));
        let side_of_ties =
            Ties::new(self.band, upward.dot(bounds.mean - self.center) + self.center_height).threshold;
        let shift = (HAIR * bounds.bulk.reach(upward) + 2.0 * self.band).copysign(-side_of_ties);
        let (center_height, band) = (self.center_height + shift, f64::NEG_INFINITY);
        let mut moved = Self { center_height, band, above: Vec::new(), twins: FxHashMap::default(), ..*self };
        moved.above =
            (0..self.above.len() as u32).into_par_iter().map(|vertex| moved.locate(vertex).w > 0.0).collect();
        moved
    }

    /// Makes one vertex of the ends of each edge that has no length, or its faces would have no area.
    /// Vertices that merely coincide stay apart, as the parts of a compound need.
    pub fn merge_twins(&mut self) {
        let data = self.mesh.data();
        let position = |vertex: u32| data.vertices[vertex as usize];
        let is_point = |&[a, b]: &[u32; 2]| a != b && position(a) == position(b);
        let of_tetrahedra =
            self.straddling(&data.tetrahedra, |_, corners| edges_of(corners).into_iter().filter(is_point));
        let of_faces: Vec<_> = data.faces.par_iter().flat_map_iter(sides).filter(is_point).collect();
        let mut first_at = FxHashMap::default();
        for vertex in of_faces.into_iter().chain(of_tetrahedra.into_iter().flatten()).flatten() {
            let place = place_key(position(vertex).to_array());
            self.twins.insert(vertex, *first_at.entry(place).or_insert(vertex));
        }
    }

    /// A vertex's position from [`origin`](Self::origin), with its height above the hyperplane as w.
    fn locate(&self, vertex: u32) -> DVec4 {
        self.view_from_object * (self.mesh.vertices()[vertex as usize] - self.center)
            + DVec4::W * self.center_height
    }

    /// Which side a vertex counts on.
    pub fn is_above(&self, vertex: u32) -> bool {
        self.above[vertex as usize]
    }

    /// Whether a vertex is on the hyperplane.
    pub fn is_tied(&self, vertex: u32) -> bool {
        self.locate(vertex).w.abs() <= self.band
    }

    /// How far along its edge a point lies.
    pub fn share(&self, cut: Cut) -> f64 {
        let [from, to] = cut.map(|end| self.locate(end).w);
        share_between(from, to)
    }

    /// Whether the vertices are on both sides.
    #[inline]
    pub fn straddles(&self, vertices: &[u32]) -> bool {
        let above = vertices.iter().filter(|&&vertex| self.is_above(vertex)).count();
        above > 0 && above < vertices.len()
    }

    /// The point on an edge that straddles the hyperplane or ends on it.
    pub fn cut(&self, edge: [u32; 2]) -> Cut {
        let [a, b] = edge.map(|end| self.twins.get(&end).copied().unwrap_or(end));
        [a, b].into_iter().find(|&end| self.is_tied(end)).map_or([a.min(b), a.max(b)], |tied| [tied; 2])
    }

    /// Where a point is, measured from [`origin`](Self::origin), and where it lies on its edge.
    pub fn sample(&self, cut: Cut) -> (DVec3, Blend) {
        // From the end that is nearer the hyperplane, since the other may be an outlier.
        let [a, b] = cut.map(|end| self.locate(end));
        let ([from, to], ends) =
            if a.w.abs() <= b.w.abs() { ([a, b], cut) } else { ([b, a], [cut[1], cut[0]]) };
        let share = share_between(from.w, to.w);
        ((from + (to - from) * share).truncate(), Blend { ends, share })
    }

    /// The result of `visit` for each element that straddles the hyperplane, and its number, in order.
    pub fn straddling<const N: usize, T: Send>(
        &self,
        elements: &[[u32; N]],
        visit: impl Fn(usize, [u32; N]) -> T + Sync,
    ) -> Vec<T> {
        let runs = elements.par_chunks(RUN).enumerate().flat_map_iter(|(run, elements)| {
            let cut = (run * RUN..).zip(elements).filter(|(_, corners)| self.straddles(*corners));
            cut.map(|(number, &corners)| visit(number, corners)).collect::<Vec<_>>()
        });
        runs.collect()
    }

    /// The number of each edge that is cut in the way that is kept, and the sign of its rise, in order.
    pub fn cut_edges(&self, crossing: Crossing) -> Result<Vec<(u32, i8)>> {
        let mut edges = self.straddling(self.mesh.try_edges()?, |number, [_, end]| {
            (number as u32, if self.is_above(end) { 1 } else { -1 })
        });
        edges.retain(|(_, rise)| rise * crossing.sign() >= 0);
        Ok(edges)
    }

    /// The point on an edge of this number.
    pub fn cut_edge(&self, edge: u32) -> Cut {
        self.cut(self.mesh.edges()[edge as usize])
    }
}

/// How far from one height to another zero lies.
fn share_between(from: f64, to: f64) -> f64 {
    if from == to { 0.0 } else { from / (from - to) }
}
