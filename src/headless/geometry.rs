//! What the slice and project passes emit, read back.

use glam::DVec3;
use rayon::prelude::*;

use crate::mesh::Mesh3;
use crate::plan::{SectionKind, SectionVertex};

/// Primitives that share no vertices.
#[derive(Clone, Debug)]
pub struct Geometry {
    /// Says how many vertices in a row make one primitive.
    pub kind: SectionKind,
    /// What the vertices' positions are relative to, so that they stay precise far from the origin.
    pub origin: DVec3,
    /// Those of each primitive in turn.
    pub vertices: Vec<SectionVertex>,
}

impl Geometry {
    /// The vertices of each primitive.
    pub fn primitives(&self) -> impl ExactSizeIterator<Item = &[SectionVertex]> {
        self.vertices.chunks_exact(self.kind.corners() as usize)
    }

    /// Where a vertex is.
    pub fn position(&self, vertex: &SectionVertex) -> DVec3 {
        self.origin + vertex.position.as_dvec3()
    }

    /// The same primitives as a mesh that can be written, ordered by instance and source.
    pub fn to_mesh3(&self) -> Mesh3 {
        let mut primitives: Vec<_> = self.primitives().collect();
        let place = |vertex: &SectionVertex| vertex.position.to_array().map(f32::to_bits);
        let order = |primitive: &[SectionVertex]| {
            (
                primitive[0].instance,
                primitive[0].source,
                [0, primitive.len() / 2, primitive.len() - 1].map(|corner| place(&primitive[corner])),
            )
        };
        primitives.par_sort_unstable_by_key(|primitive| order(primitive));

        let vertices = primitives.iter().copied().flatten().map(|vertex| self.position(vertex)).collect();
        let firsts = (0..self.vertices.len() as u32).step_by(self.kind.corners() as usize);
        let mut mesh = Mesh3 { vertices, ..Mesh3::default() };
        match self.kind {
            SectionKind::Points => {}
            SectionKind::Segments => mesh.segments = firsts.map(|first| [first, first + 1]).collect(),
            SectionKind::Triangles => {
                mesh.faces = firsts.map(|first| first..first + 3).collect();
                mesh.face_colors = primitives
                    .iter()
                    .map(|triangle| Some(triangle[0].color).filter(|color| color.0[3] > 0))
                    .collect();
            }
        }
        mesh
    }
}
