//! One face as triangles.

use glam::DVec4;

use super::{AddedVertex, Frame, Region, Rule, simplex};
use crate::error::Result;
use crate::math::polygon::{fan, sides};
use crate::mesh::Mesh4;

/// The inside of a face.
pub(super) enum FilledFace {
    Triangle([u32; 3]),
    Polygon(Box<Polygon>),
}

pub(super) struct Polygon {
    triangles: Vec<[u32; 3]>,
    added: Vec<AddedVertex>,
    simple: bool,
    warp: f64,
}

impl FilledFace {
    /// A convex face is fanned from its lowest vertex, which the cones of its cells rely on.
    pub fn of(mesh: &Mesh4, face: usize) -> Result<Self> {
        Ok(match simplex::triangle(mesh, face) {
            Some(corners) => Self::Triangle(corners),
            None => Self::Polygon(Polygon::of(mesh, face)?.into()),
        })
    }

    /// They turn the way the face winds. Corners past the mesh's vertices number [`Self::added`].
    pub fn triangles(&self) -> &[[u32; 3]] {
        match self {
            Self::Triangle(corners) => std::slice::from_ref(corners),
            Self::Polygon(polygon) => &polygon.triangles,
        }
    }

    pub fn added(&self) -> &[AddedVertex] {
        if let Self::Polygon(polygon) = self { &polygon.added } else { &[] }
    }

    /// Whether the face neither crosses nor overlaps itself.
    pub fn is_simple(&self) -> bool {
        if let Self::Polygon(polygon) = self { polygon.simple } else { true }
    }

    /// How far the face is from flat, in the mesh's units.
    pub fn warp(&self) -> f64 {
        if let Self::Polygon(polygon) = self { polygon.warp } else { 0.0 }
    }

    /// The corners of each triangle, in the mesh's units.
    pub fn positions(&self, mesh: &Mesh4) -> impl Iterator<Item = [DVec4; 3]> {
        self.triangles().iter().map(|triangle| triangle.map(|corner| position(mesh, self.added(), corner)))
    }
}

impl Polygon {
    fn of(mesh: &Mesh4, face: usize) -> Result<Self> {
        let ring = &mesh.data().faces[face];
        let mut vertices = ring.to_vec();
        vertices.sort_unstable();
        vertices.dedup();
        let points: Vec<DVec4> = vertices.iter().map(|&vertex| mesh.in_units(vertex)).collect();
        let local = |vertex: u32| vertices.partition_point(|&other| other < vertex) as u32;
        let outline: Vec<_> = sides(ring).filter(|[a, b]| a != b).map(|side| side.map(local)).collect();

        let frame = Frame::of(&points);
        let region = Region::of(&points, &frame, &outline, Rule::NonZero, format_args!("face {face}"))?;
        let global = |corner: u32| match vertices.get(corner as usize) {
            Some(&vertex) => vertex,
            None => (mesh.vertices().len() + corner as usize - vertices.len()) as u32,
        };
        let added = region.crossings.iter().map(|crossing| {
            let [from, to] = crossing.side.map(global);
            let weights = DVec4::new(1.0 - crossing.share, crossing.share, 0.0, 0.0);
            AddedVertex { vertices: [from, to, from, from], weights }
        });
        Ok(Self {
            triangles: region.polygons.iter().flat_map(fan).map(|triangle| triangle.map(global)).collect(),
            added: added.collect(),
            simple: region.crossings.is_empty() && !region.overlaps,
            warp: frame.extents[2],
        })
    }
}

/// Where a corner lies, in the mesh's units: at one of its vertices, or past those at one of `added`.
pub(super) fn position(mesh: &Mesh4, added: &[AddedVertex], corner: u32) -> DVec4 {
    AddedVertex::locate(added, mesh.vertices().len(), corner, |vertex| mesh.in_units(vertex))
}
